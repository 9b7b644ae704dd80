package intercept

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/internal/admit"
	"github.com/carryover-memory/carryover/memory"
)

// A sender has PieceTime for each PieceBytes of a request, so that a stalled one does not keep its room.
const (
	PieceBytes = 1 << 20
	PieceTime  = 10 * time.Second
)

// The refusals of a request that has not been read, on any transport.
var (
	ErrSlowSender = memory.Invalidf("request", "arrived more slowly than the limit of %s for each MiB", PieceTime)
	ErrCompressed = memory.Invalidf("request", "is compressed, which the server does not accept: send it as it is")
)

var errCutShort = memory.Invalidf("request", "is cut short")

// CheckRequestSize holds a request to its limit, by the size that it declares.
func CheckRequestSize(size int64) error {
	if size > memory.MaxRequestBytes {
		return memory.Invalidf("request", "is %d bytes, over the limit of %d (64 MiB)", size, memory.MaxRequestBytes)
	}
	return nil
}

// Unread registers services whose requests are left for the interceptors to read. gRPC would read and decode each whole before any of them ran.
type Unread struct{ grpc.ServiceRegistrar }

type decoderKey struct{}

// RegisterService implements grpc.ServiceRegistrar.
func (u Unread) RegisterService(service *grpc.ServiceDesc, implementation any) {
	unread := *service
	unread.Methods = slices.Clone(service.Methods)
	for i, m := range service.Methods {
		unread.Methods[i].Handler = func(server any, ctx context.Context, decode func(any) error, chain grpc.UnaryServerInterceptor) (any, error) {
			return m.Handler(server, context.WithValue(ctx, decoderKey{}, decode), func(any) error { return nil }, chain)
		}
	}
	u.ServiceRegistrar.RegisterService(&unread, implementation)
}

type interruptKey struct{}

// interruptible lets a read be given up, which only the end of the stream's own context can do.
func interruptible(ctx context.Context, _ *tap.Info) (context.Context, error) {
	ctx, interrupt := context.WithCancelCause(ctx)
	return context.WithValue(ctx, interruptKey{}, interrupt), nil
}

// framedStream is gRPC's own stream. Its public API has no way to learn a message's size before the message is in memory.
type framedStream interface {
	ReadMessageHeader(header []byte) error
	Read(n int) (mem.BufferSlice, error)
}

// receive reads a request once there is room for it. Until then, flow control keeps all but its start with the sender.
func (p *pass) receive(ctx context.Context, req any, decode func(any) error) error {
	stream, ok := grpc.ServerTransportStreamFromContext(ctx).(framedStream)
	if !ok {
		return decode(req) // a later gRPC may differ
	}
	p.leaveRoom()
	var header [5]byte // whether it is compressed, and its size
	readHeader := func() error { return stream.ReadMessageHeader(header[:]) }
	var err error
	if p.method.uploads {
		err = readHeader()
	} else if err = promptly(ctx, readHeader); errors.Is(err, io.EOF) {
		err = memory.Invalidf("request", "is missing")
	}
	if err != nil {
		return err
	}
	if header[0] != 0 {
		return ErrCompressed
	}
	size := int64(binary.BigEndian.Uint32(header[1:]))
	if err := p.makeRoom(ctx, size); err != nil {
		return err
	}
	encoded := make([]byte, size)
	for piece := range slices.Chunk(encoded, PieceBytes) {
		if err := promptly(ctx, func() error { return readInto(piece, stream) }); err != nil {
			return err
		}
	}
	return unmarshal(encoded, req.(proto.Message))
}

func (p *pass) makeRoom(ctx context.Context, size int64) error {
	if err := CheckRequestSize(size); err != nil || size <= SmallRequestBytes {
		return err
	}
	if p.method.uploads && size <= leastCharge { // a restore that is under way cannot be asked to start again
		return nil
	}
	leave, err := p.messages.Enter(ctx, admit.Flow{Tenant: p.flow.Tenant}, roomFor(size))
	if err == nil {
		p.leaveRoom = leave
	}
	return err
}

func promptly(ctx context.Context, read func() error) error {
	interrupt := ctx.Value(interruptKey{}).(context.CancelCauseFunc)
	timer := time.AfterFunc(PieceTime, func() { interrupt(ErrSlowSender) })
	if err := read(); timer.Stop() {
		return err
	}
	return ErrSlowSender
}

func readInto(piece []byte, stream framedStream) error {
	frames, err := stream.Read(len(piece))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	frames.CopyTo(piece)
	frames.Free()
	return err
}

func unmarshal(encoded []byte, req proto.Message) error {
	if err := new(Items).countEncoded("", req.ProtoReflect().Descriptor(), encoded); err != nil {
		return err
	}
	if proto.Unmarshal(encoded, req) != nil {
		return memory.Invalidf("request", "is not a %s, or has text that is not UTF-8", proto.MessageName(req))
	}
	return nil
}
