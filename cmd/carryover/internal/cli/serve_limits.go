package cli

import (
	"github.com/spf13/pflag"

	"github.com/carryover-memory/carryover/server"
)

func limitFlags(flags *pflag.FlagSet, limits *server.Limits) {
	flags.Var(into(&limits.Calls, "int", parsePositive[int]), "max-calls", "how many reads, and how many writes, run at once (default: by the number of cores)")
	flags.Var(into(&limits.QueuedCalls, "int", parsePositive[int]), "max-queued-calls", "how many more of each may wait; the rest are told to retry (default 512)")
	flags.Var(into(&limits.RequestBytes, "int", parseMiB), "max-requests-mb", "the `MiB` of large requests in progress at once (default 128)")
}

func parseMiB(text string) (int64, error) {
	mib, err := parsePositive[int32](text)
	return int64(mib) << 20, err
}
