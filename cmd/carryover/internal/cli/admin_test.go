package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestKeys(t *testing.T) {
	t.Parallel()
	admin := serve(t)
	assertEmpty(t, admin.Run(t, "keys", "list"), "No keys")
	assert.Regexp(t, `^\S{24,}\n$`, admin.Output(t, words("keys create --role admin --tenant acme")...), "only the key")
	assert.Contains(t, admin.Output(t, words("keys list --tenant acme")...), "acme")

	agent := withKey(t, admin, "--role agent --user ana --name helper --read team")
	keys := answer(t, admin, &pb.ListKeysResponse{}, "keys", "list").GetKeys()
	require.Len(t, keys, 1)
	id := keys[0].GetId()
	assert.Regexp(t, id+` +helper +agent +default +ana .* team:read\n`, admin.Output(t, "keys", "list"))
	assertFails(t, agent.Run(t, words("recall --user bo")...), exitFailed)

	add := words("facts add --space team", "Releases ship on Tuesdays.")
	assertFails(t, agent.Run(t, add...), exitFailed)
	assert.Contains(t, admin.Output(t, words("keys grant --read team --write team", id)...), "team:read+write")
	agent.Output(t, add...)
	assert.Contains(t, agent.Output(t, words("recall --space team releases")...), "space:team")
	assert.NotContains(t, admin.Output(t, words("keys grant --none", id)...), "team")

	admin.Output(t, "keys", "revoke", id)
	assertFails(t, agent.Run(t, words("recall --user ana")...), exitFailed, "does not accept the key")
}

func TestPolicy(t *testing.T) {
	t.Parallel()
	env := serve(t)
	standard, coding := env.Output(t, words("policy preset default")...), env.Output(t, words("policy preset coding")...)
	assert.Equal(t, standard, env.Output(t, "policy", "show"))
	assertFails(t, env.Run(t, words("policy preset pirate")...), exitFailed, "support")
	assertFails(t, env.Run(t, "policy", "check", tempFile(t, "roles: [user]\nknids: []\n")), exitFailed, "line 2")
	assertFails(t, env.Run(t, "policy", "try", "--policy", tempFile(t, ""), "Hi"), exitFailed, "is empty")

	strict := tempFile(t, "kinds: [instruction]\nredact: {emails: true}\n")
	assert.Contains(t, env.Output(t, "policy", "check", strict), "valid")
	assert.Regexp(t, `words +I live in Oslo\.?\noutcome +store`, env.Output(t, "policy", "try", "Hello! I live in Oslo."))
	assert.Regexp(t, `outcome +reject`, env.Output(t, "policy", "try", "--policy", strict, "I live in Oslo."))
	assertFails(t, env.Run(t, "policy", "try", "--policy", strict, "Write to ana@example.com"), 0, "Write to [REDACTED")

	assert.Contains(t, env.Pipe(t, coding, words("policy set -")...).Stdout, "Version 1 is in force")
	assertFails(t, env.Run(t, words("policy set --expected-version 0", strict)...), exitFailed, "Read it again")
	assert.Equal(t, coding, env.Output(t, "policy", "show"))
	assert.Equal(t, standard, env.Output(t, words("policy show 0")...))
}

func TestDigests(t *testing.T) {
	t.Parallel()
	env := serve(t).With("CARRYOVER_USER=ana", "CARRYOVER_CONVERSATION=monday")
	assertEmpty(t, env.Run(t, "digests", "backlog"), "Nothing awaits")
	env.Output(t, "policy", "set", tempFile(t, "extractor: summarizer"))

	assertFails(t, env.Run(t, words("append --wait --timeout 4s I live in Oslo.")...), exitFailed, "are stored", "digests backlog")
	assert.Regexp(t, `ana +monday +1-1 +waiting`, env.Output(t, "digests", "backlog"))
	assert.Contains(t, env.Output(t, "digests", "cancel"), "Parked 1 event")
	assert.Regexp(t, `ana +monday +1-1 +cancelled`, env.Output(t, "digests", "list"))
	assertEmpty(t, env.Run(t, words("digests list --status failed")...), "No digests match")
	assert.Contains(t, env.Output(t, "digests", "replay"), "1 range")
	assert.Contains(t, env.Output(t, "digests", "backlog"), "monday")
}

func TestNoVariableAimsOrConfirmsAnErasure(t *testing.T) {
	t.Parallel()
	env := serve(t).With("CARRYOVER_USER=ana", "CARRYOVER_YES=true")
	id := addFact(t, env, "Ana likes tea.")
	assertFails(t, env.Run(t, words("erase --yes")...), exitUsage, "--user")
	assertFails(t, env.Pipe(t, "yes\n", words("erase --user ana")...), exitUsage, "add --yes")
	assertFails(t, env.Run(t, words("erase --user anna --yes")...), 0, "check the spelling")
	assertFails(t, env.With("CARRYOVER_DRY_RUN=true").Run(t, words("erase --user ana --yes")...), exitUsage, "does not read CARRYOVER_DRY_RUN")
	assertFails(t, env.With("CARRYOVER_DRY_RUN=true").Run(t, words("erase --user ana --dry-run")...), 0)
	assertFails(t, env.With("CARRYOVER_DRY_RUN=false").Run(t, words("erase --user bo --yes")...), 0)
	assertFails(t, env.Run(t, words("facts forget", id)...), exitUsage, "[user space]")
	require.Len(t, listFacts(t, env), 1)

	assert.Regexp(t, `(?s)Erased the user "ana".*facts +1 `, env.Output(t, words("erase --user ana --yes")...))
	assert.Empty(t, listFacts(t, env))
}
