package intercept

import (
	"context"
	"log/slog"
	"strings"

	"google.golang.org/grpc"

	"github.com/carryover-memory/carryover/internal/admit"
	"github.com/carryover-memory/carryover/internal/app"
)

const (
	// MaxOpenCalls bounds the calls in any state, and maxWaitingCalls those that may go on without a slot.
	MaxOpenCalls    = 8192
	maxWaitingCalls = 4096

	// SmallRequestBytes is how much of a request may arrive before there is room for it.
	SmallRequestBytes = 64 << 10
	// leastCharge is the room that any larger one takes, because a few bytes can decode to many.
	leastCharge = 2 << 20
	// maxLargeForms bounds the larger requests with no key. Only the console reads those, and not far.
	maxLargeForms = 16
	// maxRestores is low because each may hold a line of hundreds of megabytes.
	maxRestores = 4
)

// Limits size an Admission.
type Limits struct {
	Calls, Queued int
	RequestBytes  int64
}

// Admission decides which calls to take on. A call passes its gates in the order of these fields, so none waits in a circle.
type Admission struct {
	app *app.App
	log *slog.Logger

	forms, bodies *admit.Gate // over HTTP only
	keyChecks     *admit.Gate
	open          *admit.Gate
	restores      *admit.Gate
	messages      *admit.Gate
	waiting       *admit.Gate
	reads, writes *admit.Gate // apart, so that a slow disk or a long lock holds up no recall
}

// NewAdmission returns an Admission for all of a server's transports to share.
func NewAdmission(a *app.App, log *slog.Logger, limits Limits) *Admission {
	slots := int64(limits.Calls)
	return &Admission{
		app:       a,
		log:       log,
		forms:     admit.NewGate("large forms", maxLargeForms, limits.Queued),
		bodies:    admit.NewGate("large requests", limits.RequestBytes, limits.Queued),
		keyChecks: admit.NewGate("keys to check", slots, MaxOpenCalls/4),
		open:      admit.NewGate("open calls", MaxOpenCalls, 0),
		restores:  admit.NewGate("restores", maxRestores, limits.Queued),
		messages:  admit.NewGate("large requests", limits.RequestBytes, limits.Queued),
		waiting:   admit.NewGate("watches and other calls that wait", maxWaitingCalls, 0),
		reads:     admit.NewGate("reads", slots, limits.Queued),
		writes:    admit.NewGate("writes", slots, limits.Queued),
	}
}

// Authenticate finds who holds a key, in its turn, and counts the call against their rate limit.
func (ad *Admission) Authenticate(ctx context.Context, secret string) (app.Caller, error) {
	return ad.checkKey(ctx, secret, ad.app.Authenticate)
}

// checkKey takes turns by key, because its tenant is not known yet.
func (ad *Admission) checkKey(ctx context.Context, secret string, check func(context.Context, string) (app.Caller, error)) (app.Caller, error) {
	secret = strings.TrimSpace(secret)
	leave, err := ad.keyChecks.Enter(ctx, admit.Flow{Tenant: secret}, 1)
	if err != nil {
		return app.Caller{}, err
	}
	defer leave()
	return check(ctx, secret)
}

// AdmitBody finds room for the body of an HTTP request that is not small. Its error is a status.
// keep gives back all but the room for a body of a smaller size, and at 0 all of it.
func (ad *Admission) AdmitBody(ctx context.Context, secret string, size int64) (keep func(size int64), err error) {
	ctx, cancel := context.WithTimeout(ctx, usualDeadline)
	defer cancel()
	var (
		caller   app.Caller
		keepRoom func(int64)
	)
	if secret == "" {
		keepRoom, err = ad.forms.Borrow(ctx, admit.Flow{}, 1)
	} else if caller, err = ad.checkKey(ctx, secret, ad.app.Identify); err == nil {
		keepRoom, err = ad.bodies.Borrow(ctx, admit.Flow{Tenant: caller.Tenant}, roomFor(size))
	}
	if err != nil {
		return nil, toStatus(ctx, ad.log, "HTTP", err)
	}
	return func(size int64) { keepRoom(roomFor(size)) }, nil
}

func roomFor(size int64) int64 {
	if size <= SmallRequestBytes {
		return 0
	}
	return max(size, leastCharge)
}

type tenantKey struct{}

// pass is what one call holds.
type pass struct {
	*Admission
	method method
	flow   admit.Flow
	held   []func()
	// The room for its latest message, and its slot, may be given up before it ends.
	leaveRoom, leaveSlot func()
}

func (ad *Admission) begin(ctx context.Context, fullMethod string) (*pass, error) {
	tenant, _ := ctx.Value(tenantKey{}).(string)
	p := &pass{Admission: ad, method: methods()[fullMethod], flow: admit.Flow{Tenant: tenant}, leaveRoom: func() {}, leaveSlot: func() {}}
	return p, p.hold(ctx, ad.open)
}

func (p *pass) hold(ctx context.Context, gate *admit.Gate) error {
	leave, err := gate.Enter(ctx, p.flow, 1)
	if err == nil {
		p.held = append(p.held, leave)
	}
	return err
}

func (p *pass) end() {
	p.leaveSlot()
	p.leaveRoom()
	for _, leave := range p.held {
		leave()
	}
}

// takeTurn waits for a slot. A call that may later step aside reserves its place to wait now, while refusing it still undoes nothing.
func (p *pass) takeTurn(ctx context.Context, req any) error {
	p.flow.Owner = ownerOf(req)
	if p.method.mayWait(req) {
		if err := p.hold(ctx, p.waiting); err != nil {
			return err
		}
	}
	slots := p.writes
	if p.method.reads {
		slots = p.reads
	}
	leave, err := slots.Enter(ctx, p.flow, 1)
	if err == nil {
		p.leaveSlot = leave
	}
	return err
}

func (ad *Admission) unary(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	p, err := ad.begin(ctx, info.FullMethod)
	if err != nil {
		return nil, err
	}
	defer p.end()
	if decode, ok := ctx.Value(decoderKey{}).(func(any) error); ok {
		if err := p.receive(ctx, req, decode); err != nil {
			return nil, err
		}
	}
	if err := checkRequest(req); err != nil {
		return nil, err
	}
	if err := p.takeTurn(ctx, req); err != nil {
		return nil, err
	}
	return handler(admit.WithSlot(ctx, p.leaveSlot), req)
}

func (ad *Admission) stream(server any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	p, err := ad.begin(stream.Context(), info.FullMethod)
	if err != nil {
		return err
	}
	defer p.end()
	switch { // archives take no slot: they bound their own work, and may be silent for long
	case p.method.uploads:
		err = p.hold(stream.Context(), ad.restores)
	case p.method.archives:
		err = p.hold(stream.Context(), ad.waiting)
	}
	if err != nil {
		return err
	}
	return handler(server, admittedStream{stream, p})
}

// admittedStream has a slot until its first reply. From then on its reader sets the pace.
type admittedStream struct {
	grpc.ServerStream
	pass *pass
}

func (s admittedStream) RecvMsg(req any) error {
	if err := s.pass.receive(s.Context(), req, s.ServerStream.RecvMsg); err != nil {
		return err
	}
	if err := checkRequest(req); err != nil || s.pass.method.archives {
		return err
	}
	return s.pass.takeTurn(s.Context(), req)
}

func (s admittedStream) SendMsg(reply any) error {
	s.pass.leaveSlot()
	return s.ServerStream.SendMsg(reply)
}
