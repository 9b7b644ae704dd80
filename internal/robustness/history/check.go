package history

import (
	"fmt"
	"slices"
)

// Check names one thing that must hold of a history.
type Check string

// The checks.
const (
	Linearizable Check = "linearizable"
	NoneLost     Check = "none lost"
	ActsOnce     Check = "acts once"
	Gapless      Check = "gapless watch"
	StaysErased  Check = "stays erased"
	DigestedOnce Check = "digested once"
	ClearErrors  Check = "clear errors"
	Recovers     Check = "recovers"
	Exercised    Check = "exercised"
)

// Violations says, for each check that failed, what it found.
type Violations map[Check][]string

type reporter func(format string, args ...any)

// Check runs every check.
func (h *History) Check(floor Floor) Violations {
	found := Violations{}
	of := func(check Check) reporter {
		return func(format string, args ...any) { found[check] = append(found[check], fmt.Sprintf(format, args...)) }
	}
	h.checkOrder(of(Linearizable))
	h.checkNoneLost(of(NoneLost))
	h.checkActsOnce(of(ActsOnce))
	h.checkWatches(of(Gapless))
	h.checkErasures(of(StaysErased))
	h.checkDigests(of(DigestedOnce))
	h.checkFloor(floor, of(Exercised))
	for _, surprise := range h.Surprises {
		of(ClearErrors)("%s", surprise)
	}
	for _, stuck := range h.Stuck {
		of(Recovers)("%s", stuck)
	}
	return found
}

// FinalLog gives the markers that a conversation was left with.
func (h *History) FinalLog(user, name string) []string {
	if i := slices.IndexFunc(h.Conversations, func(c Conversation) bool { return c.User == user && c.Name == name }); i >= 0 {
		return h.Conversations[i].Markers
	}
	return nil
}

// checkNoneLost names the appends that went missing. The order of operations covers them and all other writes, but names none.
func (h *History) checkNoneLost(report reporter) {
	for _, op := range h.Ops {
		if op.Kind != Append || op.Outcome != Done || op.Repeats != 0 {
			continue
		}
		if !slices.Contains(h.FinalLog(op.User, op.Object), op.Markers[0]) && !h.mayBeErased(op.User, op.Object, op.Call, forever) {
			report("%v is gone", op)
		}
	}
}

func (h *History) checkActsOnce(report reporter) {
	byID := map[int]Op{}
	for _, op := range h.Ops {
		byID[op.ID] = op
	}
	for _, op := range h.Ops {
		if len(slices.Compact(slices.Sorted(slices.Values(op.Seen)))) < len(op.Seen) && op.Kind != Recall {
			report("%v saw a write twice", op)
		}
		first := op
		if op.Repeats != 0 {
			first = byID[op.Repeats]
		}
		switch gone := op.Outcome == Erased || (op.Repeats != 0 && op.Outcome == Refused); {
		case gone && !h.mayBeErased(op.User, op.Object, first.Call, op.Return):
			report("%v was turned away, though nothing had erased its first try", op)
		case op.Repeats == 0 || op.Outcome != Done:
		case op.Kind == Claim && op.Receipt != "":
			report("%v won again", op)
		case op.Kind != Claim && op.Receipt != first.Receipt:
			report("%v was not answered as %v was", op, first)
		}
	}
}

func (h *History) checkWatches(report reporter) {
	for _, w := range h.Watches {
		name := w.User + "/" + w.Conversation
		for i, seq := range w.Seqs {
			if seq != int64(i+1) {
				report("the watch on %s was sent the sequences %v", name, w.Seqs)
				break
			}
		}
		if final := h.FinalLog(w.User, w.Conversation); !w.Erased && !slices.Equal(w.Markers, final) {
			report("the watch on %s was sent %v, but the log is %v", name, w.Markers, final)
		}
		if w.Erased && !h.mayBeErased(w.User, w.Conversation, 0, forever) {
			report("the watch on %s was ended, though nothing erased it", name)
		}
		for _, op := range h.Ops {
			shared := min(len(op.Seen), len(w.Markers))
			if op.Kind == ReadLog && shared > 0 && slices.Contains(w.Markers, op.Seen[0]) && !slices.Equal(op.Seen[:shared], w.Markers[:shared]) {
				report("the watch on %s was sent %v, unlike %v", name, w.Markers, op)
				break
			}
		}
	}
}

// erasedMarkers gives, for each marker that is certain to have been erased, the operation that says so.
func (h *History) erasedMarkers() map[string]Op {
	erasures, erased := map[string][]Op{}, map[string]Op{}
	for _, op := range h.Ops {
		if op.Kind.Erases() && op.Outcome == Done {
			erasures[op.User] = append(erasures[op.User], op)
		}
	}
	for _, op := range h.Ops {
		i := slices.IndexFunc(erasures[op.User], func(e Op) bool { return e.covers(op.User, op.Object) && op.Return < e.Call })
		if i < 0 || op.Repeats != 0 || (op.Outcome != Done && op.Outcome != Erased) || op.leavesATry() {
			continue
		}
		for _, marker := range op.Markers {
			erased[marker] = erasures[op.User][i]
		}
	}
	return erased
}

func (h *History) checkErasures(report reporter) {
	erased := h.erasedMarkers()
	for marker, erasure := range erased {
		if place, stored := h.Stored[marker]; stored {
			report("%s is in %s after %v", marker, place, erasure)
		}
	}
	for _, op := range h.Ops {
		for _, marker := range op.Seen {
			if erasure, gone := erased[marker]; gone && erasure.Return < op.Call {
				report("%v saw %s after %v", op, marker, erasure)
			}
		}
	}
	for _, c := range h.Conversations {
		if i := slices.IndexFunc(c.Markers, func(marker string) bool { return h.Stored[marker] == "" }); i >= 0 {
			report("the scan missed %s, which is in %s/%s, so it proves nothing", c.Markers[i], c.User, c.Name)
		}
	}
}

// checkDigests relies on each event being one sentence, about which the write policy makes one decision.
func (h *History) checkDigests(report reporter) {
	for _, c := range h.Conversations {
		var events, digested []int64
		for i := range c.Markers {
			events = append(events, int64(i+1))
		}
		for _, d := range c.Digests {
			for seq := d.From; seq <= d.To && !d.Parked; seq++ {
				digested = append(digested, seq)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(digested)), events) {
			report("%s/%s has %d events, and the digests %v", c.User, c.Name, len(events), c.Digests)
		}
		if judged := slices.Sorted(slices.Values(c.Judged)); !slices.Equal(judged, events) {
			report("%s/%s has %d events, and decisions about %v", c.User, c.Name, len(events), judged)
		}
	}
}
