package retrieval

import (
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
)

// sifter leaves out each line that says nearly the same as one before it. It reads no further than it is asked to.
type sifter struct {
	unread, kept []line
	wordings     []analyze.Wording // of those kept
	dropped      int
}

// first returns the first n lines that stay, or all of them.
func (s *sifter) first(n int) []line {
	for ; len(s.kept) < n && len(s.unread) > 0; s.unread = s.unread[1:] {
		next := &s.unread[0]
		if wording := analyze.WordingOf(next.item.Text); s.holds(&next.item, wording) {
			s.dropped++
		} else {
			s.kept, s.wordings = append(s.kept, *next), append(s.wordings, wording)
		}
	}
	return s.kept[:min(n, len(s.kept))]
}

func (s *sifter) holds(item *Item, wording analyze.Wording) bool {
	for i, earlier := range s.wordings {
		// A fact is never hidden by one that says less.
		if kept := &s.kept[i].item; wording.Repeats(earlier) && voiceOf(kept) == voiceOf(item) && canStandFor(kept, item) &&
			(item.Fact == nil || wording.Len() <= earlier.Len()) {
			return true
		}
	}
	return false
}

// voiceOf says who "I" is in an item. The same words from someone else are another statement.
func voiceOf(item *Item) string {
	if item.Fact != nil {
		return item.Fact.Subject
	}
	if item.Role == memory.RoleUser {
		return item.Speaker
	}
	return string(item.Role) + "\x00" + item.Speaker
}

// canStandFor reports whether nothing but its words sets an item apart from one that is kept.
func canStandFor(kept, item *Item) bool {
	if item.Fact == nil {
		return !kept.Outdated || item.Outdated
	}
	return kept.Fact != nil && kept.Fact.Key == item.Fact.Key && kept.Fact.Data == item.Fact.Data && len(item.Fact.ConflictsWith) == 0
}
