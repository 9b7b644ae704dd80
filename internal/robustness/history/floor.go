package history

// Tally counts what a run exercised: each kind of operation that was done, each fault by its name, and the following.
type Tally map[string]int

// What a tally counts besides.
const (
	Acknowledged   = "acknowledged writes"
	LostReplies    = "writes retried after a lost reply"
	Abandoned      = "writes given up on"
	LateRepeats    = "late repeats"
	WatchedEvents  = "events watched"
	Resumptions    = "watches resumed"
	ErasedMarkers  = "markers erased"
	DigestedEvents = "events digested"
)

// Floor is the least that a run must exercise, or it passes for want of trying.
type Floor = Tally

// Tally counts what the run exercised.
func (h *History) Tally() Tally {
	tally := Tally{ErasedMarkers: len(h.erasedMarkers())}
	for _, op := range h.Ops {
		switch {
		case op.Outcome == Unknown:
			if op.Doubtful && !op.Kind.Reads() {
				tally[Abandoned]++
			}
		case op.Repeats != 0:
			tally[LateRepeats]++
		case op.Outcome == Done:
			if tally[string(op.Kind)]++; !op.Kind.Reads() {
				tally[Acknowledged]++
			}
			if op.Doubtful && !op.Kind.Reads() {
				tally[LostReplies]++
			}
		}
	}
	for _, w := range h.Watches {
		tally[WatchedEvents] += len(w.Seqs)
		tally[Resumptions] += w.Resumed
	}
	for _, c := range h.Conversations {
		tally[DigestedEvents] += len(c.Judged)
	}
	for _, fault := range h.Faults {
		tally[fault.Name]++
	}
	return tally
}

func (h *History) checkFloor(floor Floor, report reporter) {
	tally := h.Tally()
	for what, least := range floor {
		if tally[what] < least {
			report("%s: %d, and at least %d are needed", what, tally[what], least)
		}
	}
}
