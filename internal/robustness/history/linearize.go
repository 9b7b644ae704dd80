package history

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
)

// forever is when a request returns that may yet act. To be put after all others is never to have happened.
const forever = time.Duration(math.MaxInt64)

const searchLimit = 2 * time.Minute

var model = porcupine.Model{
	Init:              func() any { return object{} },
	Step:              func(state, op, _ any) (bool, any) { return step(state.(object), op.(Op)) },
	DescribeOperation: func(op, _ any) string { return op.(Op).String() },
}

// byObject gives each object's operations, with the erasures of its user.
func (h *History) byObject() map[string][]porcupine.Operation {
	objects, users, erasures := map[string][]porcupine.Operation{}, map[string]string{}, map[string][]porcupine.Operation{}
	for _, op := range h.Ops {
		if name := op.User + "/" + op.Object; op.Kind == EraseUser {
			erasures[op.User] = append(erasures[op.User], operations(op)...)
		} else {
			objects[name], users[name] = append(objects[name], operations(op)...), op.User
		}
	}
	for name, user := range users {
		objects[name] = append(objects[name], erasures[user]...)
	}
	return objects
}

func operations(op Op) []porcupine.Operation {
	until := func(end time.Duration) porcupine.Operation {
		return porcupine.Operation{ClientId: op.Client, Input: op, Call: int64(op.Call), Return: int64(end)}
	}
	switch {
	case op.Repeats != 0: // it must change nothing, so what follows has to make sense without it
		return nil
	case op.Outcome == Unknown && (op.Kind.Reads() || !op.Doubtful):
		return nil
	case op.Outcome == Unknown:
		return []porcupine.Operation{until(forever)}
	case op.leavesATry():
		answered := until(op.Return)
		op.Outcome = Unknown
		return []porcupine.Operation{answered, until(forever)}
	default:
		return []porcupine.Operation{until(op.Return)}
	}
}

func (h *History) checkOrder(report reporter) {
	objects := h.byObject()
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		switch porcupine.CheckOperationsTimeout(model, objects[name], searchLimit) {
		case porcupine.Illegal:
			report("no order of the operations on %s explains their answers", name)
		case porcupine.Unknown:
			report("the search for an order of the operations on %s ran out of time", name)
		case porcupine.Ok:
		}
	}
}

// Visualize draws, as HTML, the first object whose operations have no order. It writes nothing if all have one.
func (h *History) Visualize(w io.Writer) error {
	objects := h.byObject()
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		if result, info := porcupine.CheckOperationsVerbose(model, objects[name], searchLimit); result != porcupine.Ok {
			if err := porcupine.Visualize(model, info, w); err != nil {
				return fmt.Errorf("drawing %s: %w", name, err)
			}
			break
		}
	}
	return nil
}
