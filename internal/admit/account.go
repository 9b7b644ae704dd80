package admit

import (
	"cmp"
	"time"
)

// account is what a tenant or an owner has at a gate. It exists only while they have something.
type account struct {
	flow      Flow
	share     int64
	held      int64
	queued    int
	lastGrant uint64
	lastShed  time.Time // of a tenant
	blockedAt uint64    // when one of its loans was last found not to fit its share
}

// admits reports whether a loan fits the account's share. Once one does not, nor do later ones at the same moment.
func (a *account) admits(size int64, now uint64) bool {
	if a.held > 0 && a.held+size > a.share {
		a.blockedAt = now
	}
	return a.blockedAt != now
}

func (a *account) compare(b *account) int {
	return cmp.Or(cmp.Compare(a.held, b.held), cmp.Compare(a.lastGrant, b.lastGrant))
}
