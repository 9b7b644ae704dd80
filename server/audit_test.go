package server_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func auditLog(t *testing.T, c *client.Client, req *pb.ListAuditEntriesRequest) []*pb.AuditEntry {
	t.Helper()
	return collect(c.AuditEntries(t.Context(), req))
}

// auditedActions lists the actions that match, oldest first.
func auditedActions(t *testing.T, c *client.Client, req *pb.ListAuditEntriesRequest) string {
	t.Helper()
	var actions []string
	for _, entry := range slices.Backward(auditLog(t, c, req)) {
		actions = append(actions, entry.Action)
	}
	return strings.Join(actions, " ")
}

// An RPC is held to this if it is closed to agents and summarizers, unless its name says that it only reads.
func TestEveryAdminActLeavesAnEntryWithNoContent(t *testing.T) {
	t.Parallel()
	alsoOpenToAgents := []string{"SupersedeFact", "RetractFact", "ForgetFact", "EraseEvents", "EraseConversation"}
	noActOnTheTenant := []string{"CountDecisions", "CreateSession", "CreateSignInCode", "DeleteSession"}
	for _, method := range everyRPC() {
		name := string(method.Name())
		privileged := slices.Contains([]string{"", "curator"}, probes[name].roles) || slices.Contains(alsoOpenToAgents, name)
		if !privileged || slices.Contains(noActOnTheTenant, name) || strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "List") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := servertest.Start(t, servertest.SQLite(t))
			v, admin := newVictim(t, s), must(s.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "admin"}))
			_, code := v.invoke(t, method, admin.Secret)
			require.Equal(t, codes.OK, code)
			log := s.Dump()["audit_log"]
			assert.Greater(t, strings.Count(log, admin.Key.Id), 1, "besides the key's creation, there must be an entry for its act")
			assert.NotContains(t, strings.ToLower(log), victimMarker)
		})
	}
}

func TestTheAuditLogSaysWhoDidWhatAndCanBeFiltered(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		type query = pb.ListAuditEntriesRequest
		ctx := t.Context()
		key := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "curator", Name: "desk"}))
		curator, agent := s.WithSecret(key.Secret), s.As("agent")
		fact := addFact(t, agent, "Keeps bees")
		must(agent.ConfirmFact(ctx, &pb.ConfirmFactRequest{User: ada, Id: fact.Id}))
		fact = must(agent.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: ada, Id: fact.Id, Text: "Keeps wasps"})).Fact
		for range 2 {
			must(curator.PinFact(ctx, &pb.PinFactRequest{User: ada, Id: fact.Id, RequestId: "once"}))
		}
		require.Error(t, failureOf(agent.RetractFact(ctx, &pb.RetractFactRequest{User: ada, Id: fact.Id, Reason: "why"})))
		must(s.AddFact(ctx, &pb.AddFactRequest{Space: ada, Text: "Deploys happen on Tuesdays"}))
		must(s.SetPolicy(ctx, &pb.SetPolicyRequest{Yaml: "extractor: builtin", DryRun: true}))
		setPolicy(t, s.Client, "extractor: builtin")
		for range 2 {
			must(s.RevokeKey(ctx, &pb.RevokeKeyRequest{Id: key.Key.Id}))
		}
		rival := s.WithKey(&pb.CreateKeyRequest{Role: "admin", Tenant: "rival"})

		pin := auditLog(t, s.Client, &query{User: ada})[0]
		assert.Equal(t, []string{"desk (" + key.Key.Id + ")", ada, fact.Id}, []string{pin.Actor, pin.User, pin.Object})
		for req, want := range map[*query]string{
			{PageSize: 2}:                          "key.create key.create fact.supersede fact.pin fact.add policy.set key.revoke",
			{User: ada}:                            "fact.supersede fact.pin",
			{Space: ada}:                           "fact.add",
			{Action: "key"}:                        "key.create key.create key.revoke",
			{Action: "key.revoke"}:                 "key.revoke",
			{Action: "ke"}:                         "",
			{Actor: "desk"}:                        "fact.pin",
			{Actor: key.Key.Id}:                    "fact.pin",
			{Tenant: "rival"}:                      "key.create",
			{StartTime: pin.Time}:                  "fact.pin fact.add policy.set key.revoke",
			{EndTime: pin.Time, Actor: "operator"}: "key.create key.create",
		} {
			assert.Equal(t, want, auditedActions(t, s.Client, req), req)
		}
		assert.Equal(t, "key.create", auditedActions(t, rival, &query{}))

		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))
		after := auditLog(t, s.Client, &query{User: ada, Action: "fact.pin"})
		require.Len(t, after, 1)
		assert.Empty(t, after[0].User)
		assert.Equal(t, pin.ScopeId, after[0].ScopeId)
	})
}

func TestAnActThatCannotBeAuditedDoesNotHappen(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, fact := t.Context(), addFact(t, s.Client, "Keeps bees")
		s.WithoutTable("audit_log", func() {
			require.Error(t, failureOf(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "admin"})))
			require.Error(t, failureOf(s.SetPolicy(ctx, &pb.SetPolicyRequest{Yaml: "extractor: summarizer"})))
			require.Error(t, failureOf(s.RetractFact(ctx, &pb.RetractFactRequest{User: ada, Id: fact.Id, Reason: "why"})))
		})
		assert.Empty(t, collect(s.Keys(ctx, &pb.ListKeysRequest{})))
		assert.Zero(t, must(s.GetPolicy(ctx, &pb.GetPolicyRequest{})).Policy.Version)
		assert.Equal(t, fact.Id, onlyFact(t, s.Client).Id)
	})
}
