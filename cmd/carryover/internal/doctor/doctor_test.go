package doctor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/pending"
	"github.com/carryover-memory/carryover/server"
)

// The command's own tests cover what a test can bring about. These are the states that it cannot.
func TestJudgements(t *testing.T) {
	old := pending.Measure{Items: 3, Oldest: time.Now().Add(-time.Hour)}
	sound := cluster{major: 18, encoding: "UTF8", durable: true}
	with := func(change func(*cluster)) cluster { c := sound; change(&c); return c }
	for want, findings := range map[Status][]Finding{
		OK: {
			judgeSpace(2 << 30), sound.checkServer(), sound.checkClock(),
			checkBacklog(pending.Work{Embedding: old}, false), checkBacklog(pending.Work{Digestion: pending.Measure{Items: 3, Oldest: time.Now()}}, true),
		},
		Warning: {
			judgeSpace(100 << 20), checkBacklog(pending.Work{Digestion: old}, false), checkBacklog(pending.Work{Embedding: old}, true),
			with(func(c *cluster) { c.major = 13 }).checkServer(), with(func(c *cluster) { c.durable = false }).checkServer(),
			with(func(c *cluster) { c.skew = 3 * time.Second }).checkClock(),
		},
		Failure: {
			judgeSpace(1 << 20), checkSchema(store.SchemaVersion()+1, server.Config{}),
			with(func(c *cluster) { c.readOnly = true }).checkServer(), with(func(c *cluster) { c.encoding = "LATIN1" }).checkServer(),
		},
	} {
		for _, finding := range findings {
			assert.Equal(t, want, finding.Status, finding)
		}
	}
}
