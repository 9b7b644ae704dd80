package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestTheLifeOfAFact(t *testing.T) {
	t.Parallel()
	env := serve(t).With("CARRYOVER_USER=ana")
	assertEmpty(t, env.Run(t, "facts", "list"), "No facts of the user ana")
	assert.Contains(t, env.Output(t, words("facts list --json")...), `"facts": []`)

	env.Output(t, words("append --conversation monday --time 2024-03-01 --wait", "Hello there! I live in Oslo.")...)
	facts := answer(t, env, &pb.ListFactsResponse{}, "facts", "list").GetFacts()
	require.Len(t, facts, 1)
	old, oslo := facts[0].GetId(), []string{facts[0].GetText()}
	assert.Contains(t, env.Output(t, "facts", "list"), old)
	assert.Regexp(t, `monday#1 .* user +I live in Oslo\.?\n`, env.Output(t, "facts", "show", old), "the quote is the span alone")

	before := time.Now().Format(time.RFC3339Nano)
	lima := answer(t, env, &pb.SupersedeFactResponse{}, words("facts supersede --reason relocated", old, "Ana lives in Lima.")...).GetFact().GetId()
	assertFails(t, env.Run(t, "facts", "supersede", old, "Ana lives in Quito."), exitFailed, "Read it again")
	assert.Equal(t, []string{"Ana lives in Lima."}, listFacts(t, env))
	assert.Equal(t, oslo, listFacts(t, env, "--status", "superseded"))
	assert.Equal(t, oslo, listFacts(t, env, "--valid-at", "2024-06-01"))
	assert.Equal(t, oslo, listFacts(t, env, "--believed-at", before))
	assert.Len(t, listFacts(t, env, "--all"), 2)
	assert.Regexp(t, `(?s)superseded.*current.*relocated.*monday#1`, env.Output(t, "facts", "history", lima))
	assert.Contains(t, env.Output(t, "recall", "Oslo"), "outdated")

	assert.Contains(t, env.Output(t, "facts", "pin", lima), "pinned")
	assert.NotContains(t, env.Output(t, "facts", "unpin", lima), "pinned")
	assert.Contains(t, env.Output(t, "facts", "retract", lima, "--reason", "unsure"), "retracted")
	assert.Contains(t, env.Output(t, "facts", "restore", lima, "--reason", "sure"), "current")
	assert.Regexp(t, `retract .* unsure`, env.Output(t, words("decisions --outcome retract")...))
	assertFails(t, env.Run(t, words("decisions --limit 2")...), 0, "more than these 2")

	assert.Regexp(t, `facts +2 `, env.Output(t, "facts", "forget", "--user", "ana", lima))
	assert.Empty(t, listFacts(t, env, "--all"))
}

func TestFactsThatThePolicyDoesNotAccept(t *testing.T) {
	t.Parallel()
	admin := serve(t).With("CARRYOVER_USER=ana")
	agent := withKey(t, admin, "--role agent")
	offer := func(says string, args ...string) string {
		result := agent.Run(t, append(args, "--json")...)
		assertFails(t, result, exitNotAccepted, says)
		var resp pb.AddFactResponse
		require.NoError(t, protojson.Unmarshal([]byte(result.Stdout), &resp))
		return resp.GetFact().GetId()
	}
	assertEmpty(t, admin.Run(t, "facts", "review"), "No fact of the user ana awaits review")

	health := offer("carryover facts approve", "facts", "add", "Ana was diagnosed with diabetes.")
	debt := offer("held for review", "facts", "add", "Ana has $40,000 of credit card debt.")
	settled := addFact(t, admin, "Ana lives in Oslo.")
	rival := offer("conflicts with "+settled, "facts", "supersede", settled, "Ana lives in Lima.")
	review := admin.Output(t, "facts", "review")
	assert.Regexp(t, health+` .* held as health until`, review)
	assert.Regexp(t, rival+` .* conflicts with `+settled, review)
	assert.Len(t, listFacts(t, admin, "--conflicting"), 2)

	assert.Contains(t, admin.Output(t, "facts", "approve", health), "current")
	assertFails(t, admin.Run(t, "facts", "reject", debt), 0, "Decided to reject")
	admin.Output(t, "facts", "confirm", settled)
	assertEmpty(t, admin.Run(t, "facts", "review"), "awaits review")

	admin.Output(t, "policy", "set", tempFile(t, "never_store: {patterns: {project: 'Bluebird'}}"))
	assert.Empty(t, offer("rejected the fact", "facts", "add", "Ana works on Bluebird."))
}
