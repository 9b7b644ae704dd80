package working

import (
	"github.com/carryover-memory/carryover/internal/store"
)

// Listing selects tasks, approvals or effects. Its zero value selects all.
type Listing struct {
	Status        string
	ExceptStatus  string
	Conversations []string
	BeforeOrdinal int64
}

// filter orders rows by when they were made, last first.
func (l Listing) filter(status string, limit int, statusArgs ...any) store.Filter {
	var f store.Filter
	f.And(l.Status != "", status+" = ?", append(statusArgs, l.Status)...)
	f.And(l.ExceptStatus != "", status+" <> ?", append(statusArgs, l.ExceptStatus)...)
	f.And(len(l.Conversations) > 0, "conversation IN ?", l.Conversations)
	f.And(l.BeforeOrdinal > 0, "ordinal < ?", l.BeforeOrdinal)
	f.Then("ORDER BY ordinal DESC LIMIT ?", limit)
	return f
}
