package memory

// The limits on a request. A server refuses more with ErrInvalid.
const (
	MaxIDBytes        = 512
	MaxQueryBytes     = 64 << 10
	MaxFactBytes      = 8 << 10
	MaxEventTextBytes = 1 << 20
	MaxPayloadBytes   = 32 << 20
	MaxBatchEvents    = 1000
	MaxRequestBytes   = 64 << 20
)
