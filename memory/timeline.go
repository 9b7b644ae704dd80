package memory

import (
	"cmp"
	"slices"
	"time"
)

// Statement is one occasion on which a fact was asserted or ended. A lineage's
// statements are only ever added to, and its whole history follows from them.
type Statement struct {
	ID         int64 // arrival order within the scope, which breaks ties in StatedAt
	FactID     string
	Ends       Status // empty to assert the fact, else the status that it ends in
	Source     Source
	StatedAt   time.Time // the world's clock
	RecordedAt time.Time // ours
	Evidence   Evidence  // zero unless it was said in a conversation
}

// Period is a stretch of the world's time during which one version held.
type Period struct {
	FactID   string
	From, To time.Time // To is exclusive, and zero while the version holds
	Status   Status    // current, or how it ended
	Source   Source    // the most trusted source that stated it in this period
	StatedAt time.Time // its last statement in this period
}

// Holds reports whether the period covers t.
func (p Period) Holds(t time.Time) bool {
	return !t.Before(p.From) && (p.To.IsZero() || t.Before(p.To))
}

// Timeline replays one lineage's statements in the order they were made, so the
// order in which they arrived does not matter. A statement that lacks the trust
// to overturn the one in force has no effect. Periods come oldest first, and
// only the last can be current.
func Timeline(statements []Statement) []Period {
	ordered := slices.SortedFunc(slices.Values(statements), func(a, b Statement) int {
		return cmp.Or(a.StatedAt.Compare(b.StatedAt), cmp.Compare(a.ID, b.ID))
	})
	var (
		periods []Period
		inForce Source // whoever began, or ended, the last period
	)
	for _, s := range ordered {
		last := &Period{}
		if len(periods) > 0 {
			last = &periods[len(periods)-1]
		}
		open, same := last.Status == StatusCurrent, last.FactID == s.FactID
		switch {
		case open && same && s.Ends == "":
			last.StatedAt = s.StatedAt
			if s.Source.outranks(last.Source) {
				last.Source, inForce = s.Source, s.Source
			}
		case (open || same) && !s.Source.MayReplace(inForce):
		case s.Ends == "":
			if open {
				last.To, last.Status = s.StatedAt, StatusSuperseded
			}
			periods = append(periods, Period{
				FactID: s.FactID, From: s.StatedAt, Status: StatusCurrent, Source: s.Source, StatedAt: s.StatedAt,
			})
			inForce = s.Source
		case open && same:
			last.To, last.Status, inForce = s.StatedAt, s.Ends, s.Source
		}
	}
	return periods
}

// During returns the fact as it stood in one of its periods.
func (f Fact) During(p Period) Fact {
	f.Status, f.Source, f.ValidFrom, f.ValidTo, f.StatedAt = p.Status, p.Source, p.From, p.To, p.StatedAt
	return f
}
