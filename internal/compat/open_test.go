package compat

import (
	"bytes"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/archive/remote"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/server"
)

func TestReleasedDatabasesOpenInTwoReplicasAtOnce(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
			config = servertest.WithModel(t, config)
			r.load(t, config)
			var replicas [2]*servertest.Server
			var starting sync.WaitGroup
			for i := range replicas {
				starting.Go(func() { replicas[i] = servertest.Start(t, config) })
			}
			starting.Wait()
			require.NotContains(t, replicas, (*servertest.Server)(nil))

			given := readJSON[answers](t, r, databaseFile(config)+answersSuffix)
			first, second := r.caller(t, replicas[0]), r.caller(t, replicas[1])
			for _, q := range given.Questions {
				assertAnswer(t, first, q)
				assertAnswer(t, second, q)
			}
			carryOn(t, first.withKey(given.AgentKey), second)
		})
	})
}

func TestReleasedArchivesRestore(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
			s := servertest.Start(t, servertest.WithModel(t, config))
			_, err := remote.Restore(t.Context(), s, bytes.NewReader(r.read(t, archiveFile)), false)
			require.NoError(t, err)
			c := r.caller(t, s)
			for _, q := range readJSON[answers](t, r, sqliteFile+answersSuffix).Questions {
				if !q.Unarchived {
					assertAnswer(t, c, q)
				}
			}
			carryOn(t, c, c)
		})
	})
}

func assertAnswer(t *testing.T, c caller, q question) {
	t.Helper()
	assert.JSONEq(t, string(q.Answer), c.ask(q), "%s %s", q.RPC, q.Request)
}

// carryOn builds on what was stored, so it meets the old sequences, ids, lineages and revisions.
func carryOn(t *testing.T, agent, admin caller) {
	t.Helper()
	ask := func(c caller, rpc, request string) string { return c.ask(question{RPC: rpc, Request: request}) }

	appended := ask(agent, "AppendEvents", `{"user": "ada", "conversation": "friday", "wait": true, "events": [
		{"id": "move", "role": "user", "text": "I moved to Lima."},
		{"id": "regret", "role": "user", "text": "My neighbour plays the tuba."},
		{"id": "again", "role": "user", "text": "I moved to Nairobi."}]}`)
	assert.JSONEq(t, `{"digested": true, "appended": 1, "lastSeq": "3", "erased": true}`, appended, "one is known, one is erased and one is new")
	facts := ask(admin, "ListFacts", `{"user": "ada"}`)
	assert.Contains(t, facts, "Nairobi")
	assert.NotContains(t, facts, "Lima")
	assert.Contains(t, ask(admin, "Recall", `{"user": "ada", "query": "Nairobi", "tiers": ["TIER_EPISODIC"], "limit": 1}`), "I moved to Nairobi.")

	assert.Contains(t, ask(agent, "BeginEffect", `{"user": "ada", "conversation": "friday", "key": "charge"}`), "EFFECT_STATUS_DONE")
	agent.call("PutCheckpoint", `{"user": "ada", "checkpoint": {"thread": "graph", "id": "step-2", "parentId": "step-1", "channels": [{"name": "messages", "version": "1"}]}}`)
	assert.Contains(t, ask(admin, "GetCheckpoint", `{"user": "ada", "thread": "graph", "id": "step-2"}`), largePayload)

	agent.call("RequestApproval", `{"user": "ada", "conversation": "friday", "id": "second", "action": "Refund 5 euros", `+authority+`}`)
	admin.call("EraseUser", `{"user": "ada"}`)
	assert.JSONEq(t, "{}", ask(agent, "ListFacts", `{"user": "ada"}`))
}

func TestReleasedMigrationsNeverChange(t *testing.T) {
	current := migrations(t)
	eachRelease(t, func(t *testing.T, r release) {
		for folder, scripts := range readJSON[map[string]map[string]string](t, r, migrationsFile) {
			assert.Equal(t, scripts, current[folder], "migration %s is released: put the change in a new folder", folder)
		}
	})
}
