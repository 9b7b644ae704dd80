package cli

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// serveWithAgent also returns a client, for the calls that only an agent makes.
func serveWithAgent(t *testing.T) (testbin.Env, *client.Client) {
	t.Helper()
	s := testbin.Start(t, "--model", "none")
	agent, err := client.New(s.GRPCAddr, s.AdminKey)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, agent.Close()) })
	return inMonday(s.Env), agent
}

func TestTasks(t *testing.T) {
	t.Parallel()
	env, agent := serveWithAgent(t)
	assertEmpty(t, env.Run(t, "tasks", "list"), "No tasks of ana in monday")
	first := answer(t, env, &pb.PutTaskResponse{}, words("tasks add --id trip --step Dates --step Book,pay Trip")...).GetTask().GetRevision()
	assertFails(t, env.Run(t, words("tasks add --id trip Another")...), exitFailed, "already has a task")
	assert.Regexp(t, `step 1 +\[x\] Dates: May\nstep 2 +\[ \] Book,pay`, output(t, env, "tasks step trip 1 --note May"))
	assertFails(t, env.Run(t, words("tasks step trip 3")...), exitUsage, "has 2 steps")
	for _, line := range []string{"tasks step trip 2", "tasks take-over trip", "tasks finish --user ana trip"} {
		assertFails(t, env.Run(t, words(line, "--revision", fmt.Sprint(first))...), exitFailed, "Read it again")
	}
	_, err := (&taskEdit{user: "ana"}).apply(t.Context(), agent, "trip", func(*pb.Task) error {
		output(t, env, "tasks step trip 2")
		return nil
	})
	require.ErrorIs(t, err, memory.ErrConflict, "an edit must not undo one made since it read the task")
	output(t, env, "tasks step trip 2 --undo")

	output(t, env, "conversations close"+monday)
	env = env.With("CARRYOVER_CONVERSATION=tuesday")
	assert.Regexp(t, `Other open tasks\n.*\ntrip +monday +Trip`, output(t, env, "conversations open"))
	output(t, env, "tasks take-over trip")
	assert.Regexp(t, `trip +open +1/2 +tuesday`, output(t, env, "tasks list --status open"))
	assert.Regexp(t, `status +abandoned`, output(t, env, "tasks abandon --user ana trip"))
	output(t, env, "tasks finish --user ana trip")
	assert.Regexp(t, `(?s)status +done.*Dates: May`, output(t, env, "tasks show trip"))
}

func TestApprovals(t *testing.T) {
	t.Parallel()
	env, agent := serveWithAgent(t)
	for _, id := range words("yes no late") {
		_, err := agent.RequestApproval(t.Context(), &pb.RequestApprovalRequest{
			User: "ana", Conversation: "monday", Id: id, Action: "Refund\n" + id, Authority: &pb.Authority{PolicyVersion: "v1", Authorization: "support"},
		})
		require.NoError(t, err)
	}
	output(t, env.With("CARRYOVER_POLICY_VERSION=v2", "CARRYOVER_AUTHORIZATION=none"), "conversations open")
	assert.Regexp(t, `action +Refund\\nyes\nstatus +granted`, output(t, env, "approvals grant --user ana yes"))
	output(t, env, "approvals deny --user ana no --reason used")
	assert.Regexp(t, `^id +no\n.*\nstatus +denied\nreason +used`, output(t, env, "approvals list --status denied"))
	again := env.Run(t, words("approvals grant --user ana no")...)
	assertFails(t, again, exitFailed, "already denied")
	assert.NotContains(t, again.Stderr, "retry")
	assertFails(t, env.Run(t, words("approvals grant --user ana late --policy-version v2 --authorization support")...), exitFailed, "void", "policy version has changed")
	assertEmpty(t, env.Run(t, words("approvals list --status pending")...), "No approvals of ana")
}

func TestEffects(t *testing.T) {
	t.Parallel()
	env, agent := serveWithAgent(t)
	begin := func(key string) pb.EffectStatus {
		resp, err := agent.BeginEffect(t.Context(), &pb.BeginEffectRequest{User: "ana", Conversation: "monday", Key: key})
		require.NoError(t, err)
		return resp.GetStatus()
	}
	begin("paid")
	begin("lost")
	output(t, env, "effects complete --user ana paid receipt 77")
	assert.Regexp(t, `^KEY.*\npaid +done +monday .* receipt 77\n$`, output(t, env, "effects list --status done"))
	assert.Regexp(t, `^KEY.*\nlost +started .*\n$`, output(t, env, "effects list --status started"))
	assertFails(t, env.Run(t, words("effects abandon --user ana paid")...), exitFailed, "already done")
	output(t, env, "effects abandon --user ana lost")
	assert.Equal(t, pb.EffectStatus_EFFECT_STATUS_NEW, begin("lost"))
}
