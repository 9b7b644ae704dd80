package admit

import "context"

type slotKey struct{}

// WithSlot returns the context of a call that holds a slot until leave is called.
func WithSlot(ctx context.Context, leave func()) context.Context {
	return context.WithValue(ctx, slotKey{}, leave)
}

// StepAside gives up the call's slot, if it has one, because most of what is left of the call is waiting.
func StepAside(ctx context.Context) {
	if leave, ok := ctx.Value(slotKey{}).(func()); ok {
		leave()
	}
}
