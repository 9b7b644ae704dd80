package history

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// object is the state of a conversation, a state entry, a fact, an approval or an effect. Its zero value is absent.
type object struct {
	markers string // oldest first, with spaces between
	status  string
}

func (o object) String() string { return fmt.Sprintf("%s[%s]", o.status, o.markers) }

func (o object) with(markers []string) object {
	o.markers = strings.TrimSpace(o.markers + " " + strings.Join(markers, " "))
	return o
}

// step applies op to an object, and reports whether the client was told what it should have been.
func step(o object, op Op) (bool, object) {
	held := strings.Fields(o.markers)
	switch {
	case op.Kind == Recall:
		return slices.Contains(op.Seen, op.About) == slices.Contains(held, op.About), o
	case op.Kind.Reads():
		return slices.Equal(op.Seen, held) && op.Status == o.status, o
	}
	next, allowed := write(o, held, op)
	if !allowed {
		next = o
	}
	switch op.Outcome {
	case Done:
		return allowed && (op.Kind != Append || op.Receipt == strconv.Itoa(len(held)+len(op.Markers))), next
	case Refused:
		return !allowed, o
	default:
		return true, next
	}
}

// write gives what a write would make of an object, and whether it may.
func write(o object, held []string, op Op) (next object, allowed bool) {
	written := object{}.with(op.Markers).markers
	switch op.Kind {
	case Append:
		return o.with(op.Markers), true
	case Swap:
		return object{markers: written}, o.markers == op.About
	case AddFact, Supersede:
		return object{o.with(op.Markers).markers, written}, op.Kind == AddFact || o.status == op.About
	case Request:
		return object{written, Pending}, o == object{}
	case Grant:
		return object{o.markers, Granted}, o.status == Pending
	case Claim:
		return object{o.markers, Claimed}, o.status == Granted
	case Begin:
		return object{status: Started}, o == object{}
	case Complete:
		return object{written, Completed}, o.status == Started || o.markers == written
	case Forget:
		return object{}, slices.Contains(held, op.About)
	case EraseConversation:
		return object{}, o != object{}
	case EraseUser:
		return object{}, true
	default:
		panic("no model of " + op.Kind)
	}
}
