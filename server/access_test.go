package server_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// probe is a request on the victim's data, and the roles besides admin that may make it.
type probe struct {
	roles   string
	request string
}

// probes has an entry for every RPC. Words in capitals stand for the victim's ids.
var probes = merged(accessProbes, surveyProbes, archiveProbes, importProbes, map[string]probe{
	"AppendEvents":   {"agent", `{"user": "ada", "conversation": "c", "events": [{"role": "user", "text": "hello"}]}`},
	"ListEvents":     {"agent curator", `{"user": "ada", "conversation": "c"}`},
	"ListSummaries":  {"agent curator", `{"user": "ada", "conversation": "c"}`},
	"ReplaceSummary": {"curator", `{"user": "ada", "conversation": "c", "fromSeq": 1, "text": "new", "reason": "why"}`},
	"Recall":         {"agent curator", `{"user": "ada"}`},
	"ReplaceEvents":  {"agent", `{"user": "ada", "conversation": "c", "last": 1}`},
	"StreamEvents":   {"agent curator", `{"user": "ada", "conversation": "c"}`},
	"WatchEvents":    {"agent curator", `{"user": "ada", "conversation": "c", "afterSeq": 0}`},
	"ListRecalls":    {"curator", `{"user": "ada", "traceId": "t"}`},

	"OpenConversation":    {"agent", `{"user": "ada", "conversation": "c"}`},
	"CreateConversation":  {"agent", `{"user": "ada", "conversation": "new"}`},
	"GetConversation":     {"agent curator", `{"user": "ada", "conversation": "TITLED"}`},
	"ListConversations":   {"agent curator", `{"user": "ada"}`},
	"FindConversations":   {"agent curator", `{"user": "ada", "joinKey": "t"}`},
	"UpdateConversation":  {"agent", `{"user": "ada", "conversation": "TITLED", "title": "new"}`},
	"ForkConversation":    {"agent", `{"user": "ada", "conversation": "TITLED"}`},
	"CloseConversation":   {"agent", `{"user": "ada", "conversation": "TITLED"}`},
	"GetWindow":           {"agent curator", `{"user": "ada", "conversation": "c"}`},
	"CompactConversation": {"agent", `{"user": "ada", "conversation": "TITLED", "toSeq": 1}`},
	"GetSnapshot":         {"agent curator", `{"user": "ada", "conversation": "c"}`},

	"PutTask":         {"agent", `{"user": "ada", "conversation": "c", "title": "new"}`},
	"GetTask":         {"agent curator", `{"user": "ada", "id": "TASK"}`},
	"ListTasks":       {"agent curator", `{"user": "ada"}`},
	"TakeOverTask":    {"agent", `{"user": "ada", "conversation": "c", "id": "TASK"}`},
	"RequestApproval": {"agent", `{"user": "ada", "conversation": "c", "action": "new", "authority": {"policyVersion": "v1", "authorization": "role=clerk"}}`},
	"DecideApproval":  {"agent curator", `{"user": "ada", "id": "APPROVAL", "grant": true}`},
	"ClaimApproval":   {"agent", `{"user": "ada", "id": "APPROVAL", "authority": {"policyVersion": "v1", "authorization": "role=clerk"}}`},
	"ListApprovals":   {"agent curator", `{"user": "ada"}`},
	"BeginEffect":     {"agent", `{"user": "ada", "conversation": "c", "key": "new"}`},
	"CompleteEffect":  {"agent", `{"user": "ada", "key": "EFFECT"}`},
	"AbandonEffect":   {"agent", `{"user": "ada", "key": "EFFECT"}`},
	"ListEffects":     {"agent curator", `{"user": "ada"}`},

	"AddFact":        {"agent curator", `{"user": "ada", "text": "Owns a red kayak"}`},
	"GetFact":        {"agent curator", `{"user": "ada", "id": "FACT"}`},
	"ListFacts":      {"agent curator", `{"user": "ada"}`},
	"GetFactHistory": {"agent curator", `{"user": "ada", "id": "FACT"}`},
	"SupersedeFact":  {"agent curator", `{"user": "ada", "id": "FACT", "text": "Owns a blue kayak"}`},
	"RetractFact":    {"agent curator", `{"user": "ada", "id": "FACT", "reason": "why"}`},
	"RestoreFact":    {"curator", `{"user": "ada", "id": "ENDED", "reason": "why"}`},
	"ConfirmFact":    {"agent curator", `{"user": "ada", "id": "FACT"}`},
	"PinFact":        {"curator", `{"user": "ada", "id": "FACT"}`},
	"ApproveFact":    {"curator", `{"user": "ada", "id": "HELD"}`},
	"RejectFact":     {"curator", `{"user": "ada", "id": "HELD"}`},
	"ForgetFact":     {"agent curator", `{"user": "ada", "id": "FACT"}`},
	"ListDecisions":  {"agent curator", `{"user": "ada"}`},
	"TryPolicy":      {"agent curator", `{"user": "ada", "text": "Keeps bees", "direct": true}`},

	"GetState":    {"agent curator", `{"user": "ada", "key": "k"}`},
	"PutState":    {"agent", `{"user": "ada", "key": "k", "value": "new"}`},
	"DeleteState": {"agent", `{"user": "ada", "key": "k"}`},

	"LeaseRange":  {"summarizer", `{"user": "ada"}`},
	"RenewLease":  {"summarizer", `{"user": "ada", "conversation": "leased", "leaseId": "LEASE"}`},
	"SubmitNotes": {"summarizer", `{"user": "ada", "conversation": "leased", "leaseId": "LEASE"}`},
	"FailLease":   {"summarizer", `{"user": "ada", "conversation": "leased", "leaseId": "LEASE", "reason": "why"}`},

	"GetStatus":         {"curator", `{}`},
	"EraseUser":         {"", `{"user": "ada"}`},
	"EraseEvents":       {"agent", `{"user": "ada", "conversation": "c", "eventIds": ["EVENT"]}`},
	"EraseConversation": {"agent", `{"user": "ada", "conversation": "TITLED"}`},
	"EraseSpace":        {"", `{"space": "team"}`},
	"EraseTenant":       {"", `{"tenant": "default"}`},
	"ListErasures":      {"", `{"user": "ada"}`},
	"GetPolicy":         {"curator", `{}`},
	"SetPolicy":         {"", `{"yaml": "extractor: summarizer"}`},
	"ListBacklog":       {"curator", `{"user": "ada"}`},
	"ListDigests":       {"curator", `{"user": "ada"}`},
	"CancelDigest":      {"", `{"user": "ada", "conversation": "waiting"}`},
	"ReplayDigests":     {"", `{"user": "ada"}`},

	"GetDocument":     {"agent curator", `{"user": "ada", "namespace": ["n"], "key": "k"}`},
	"PutDocument":     {"agent", `{"user": "ada", "namespace": ["n"], "key": "k", "value": "{}"}`},
	"DeleteDocument":  {"agent", `{"user": "ada", "namespace": ["n"], "key": "k"}`},
	"ChangeDocuments": {"agent", `{"user": "ada", "changes": [{"namespace": ["n"], "key": "k"}]}`},
	"SearchDocuments": {"agent curator", `{"user": "ada", "query": "island"}`},
	"ListNamespaces":  {"agent curator", `{"user": "ada"}`},

	"PutCheckpoint":        {"agent", `{"user": "ada", "checkpoint": {"thread": "t", "id": "2"}}`},
	"PutCheckpointWrites":  {"agent", `{"user": "ada", "thread": "t", "checkpointId": "2", "writes": [{"taskId": "new", "channel": "c", "value": {}}]}`},
	"BatchPutCheckpoints":  {"agent", `{"user": "ada", "checkpoints": [{"thread": "t", "id": "2"}]}`},
	"GetCheckpoint":        {"agent curator", `{"user": "ada", "thread": "t", "id": "1"}`},
	"ListCheckpoints":      {"agent curator", `{"user": "ada"}`},
	"ListChannelHistory":   {"agent curator", `{"user": "ada", "thread": "t", "checkpointId": "2", "channels": ["c"]}`},
	"CopyThread":           {"agent", `{"user": "ada", "source": "t", "target": "copy"}`},
	"DeleteThread":         {"agent", `{"user": "ada", "thread": "t"}`},
	"PruneThreads":         {"agent", `{"user": "ada", "threads": ["t"]}`},
	"DeleteRunCheckpoints": {"agent", `{"user": "ada", "runIds": ["run"]}`},
})

func merged(tables ...map[string]probe) map[string]probe {
	all := map[string]probe{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

var allRoles = []string{"agent", "summarizer", "curator", "admin"}

func everyRPC() (methods []protoreflect.MethodDescriptor) {
	protoregistry.GlobalFiles.RangeFilesByPackage("carryover.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				methods = append(methods, service.Methods().Get(j))
			}
		}
		return true
	})
	return methods
}

// victim is a user with something in every store, all of it marked.
type victim struct {
	s    *servertest.Server
	conn *grpc.ClientConn
	ids  *strings.Replacer
}

const victimMarker = "zanzibar"

func newVictim(t *testing.T, s *servertest.Server) victim {
	t.Helper()
	ctx := t.Context()
	setPolicy(t, s.Client, "extractor: builtin")
	say(t, s.Client, "c", user("I keep my boat in Zanzibar."))
	fact := addFact(t, s.Client, "Keeps bees")
	ended := addFact(t, s.Client, "Flies kites in Zanzibar")
	must(s.RetractFact(ctx, &pb.RetractFactRequest{User: ada, Id: ended.Id, Reason: victimMarker}))
	held := addFact(t, s.As("agent"), "I have diabetes, diagnosed in Zanzibar")
	must(s.PutState(ctx, &pb.PutStateRequest{User: ada, Key: "k", Value: victimMarker}))
	say(t, s.Client, "zanzibar", assistant("Zanzibar"))
	open(t, s.Client, &pb.OpenConversationRequest{Conversation: "zanzibar", JoinKeys: &pb.JoinKeys{TraceId: "t"}})
	task := must(s.PutTask(ctx, &pb.PutTaskRequest{User: ada, Conversation: "zanzibar", Title: victimMarker})).Task
	approval := must(s.RequestApproval(ctx, &pb.RequestApprovalRequest{User: ada, Conversation: "c", Action: victimMarker, Authority: clerk})).Approval
	must(s.BeginEffect(ctx, &pb.BeginEffectRequest{User: ada, Conversation: "c", Key: victimMarker}))
	setPolicy(t, s.Client, "extractor: summarizer # zanzibar")
	post(t, s.Client, "leased", user("Zanzibar again"))
	lease := must(s.LeaseRange(ctx, &pb.LeaseRangeRequest{Ttl: durationpb.New(time.Hour)})).Lease
	post(t, s.Client, "parked", user("Zanzibar once more"))
	must(s.CancelDigest(ctx, &pb.CancelDigestRequest{User: ada, Conversation: "parked"}))
	post(t, s.Client, "waiting", user("Zanzibar at last"))
	key := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", Name: victimMarker})).Key
	plantDocuments(t, s.Client, ada, victimMarker)
	plantCheckpoints(t, s.Client, ada, victimMarker)

	conn := must(grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { conn.Close() })
	return victim{s, conn, strings.NewReplacer(
		"FACT", fact.Id, "ENDED", ended.Id, "HELD", held.Id, "LEASE", lease.Id, "KEY", key.Id,
		"TITLED", victimMarker, "TASK", task.Id, "APPROVAL", approval.Id, "EFFECT", victimMarker, "EVENT", events(t, s.Client, "c")[0].Id,
	)}
}

func (v victim) invoke(t *testing.T, method protoreflect.MethodDescriptor, secret string, change ...string) (string, codes.Code) {
	t.Helper()
	req, reply := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	body := strings.NewReplacer(change...).Replace(v.ids.Replace(probes[string(method.Name())].request))
	require.NoError(t, protojson.Unmarshal([]byte(body), req))
	ctx := t.Context()
	if secret != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+secret)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A unary call is a stream of one message each way. Of a longer one, the first message is enough.
	stream := must(v.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: method.IsStreamingServer()}, fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())))
	require.NoError(t, stream.SendMsg(req))
	err := stream.RecvMsg(reply)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.ToLower(protojson.Format(reply)), status.Code(err)
}

// cacheGauges are of the whole server, so anyone's recall moves them.
var cacheGauges = regexp.MustCompile(`,\s*"resident\w+":\s*"\d+"`)

// holdings is all that the API shows of the victim.
func (v victim) holdings(t *testing.T) (shown []string) {
	t.Helper()
	for _, method := range everyRPC() {
		if name := string(method.Name()); strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "List") {
			reply, code := v.invoke(t, method, servertest.OperatorKey)
			require.Equal(t, codes.OK, code, name)
			shown = append(shown, cacheGauges.ReplaceAllString(reply, ""))
		}
	}
	slices.Sort(shown)
	return shown
}

func secretOf(t *testing.T, s *servertest.Server, key *pb.CreateKeyRequest) string {
	t.Helper()
	return must(s.CreateKey(t.Context(), key)).Secret
}

func TestEveryRPCHasAProbe(t *testing.T) {
	var names []string
	for _, method := range everyRPC() {
		names = append(names, string(method.Name()))
	}
	assert.ElementsMatch(t, names, slices.Collect(maps.Keys(probes)), "add the new RPC to probes, so that its access is tested")
}

func TestStrangersGetNothingFromAnyRPC(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		v := newVictim(t, s)
		revoked := must(s.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "admin"}))
		must(s.RevokeKey(t.Context(), &pb.RevokeKeyRequest{Id: revoked.Key.Id}))
		byRole := map[string]string{}
		for _, role := range allRoles {
			byRole[role] = secretOf(t, s, &pb.CreateKeyRequest{Role: role})
		}
		otherUser := secretOf(t, s, &pb.CreateKeyRequest{Role: "admin", User: "eve"})
		otherTenant := secretOf(t, s, &pb.CreateKeyRequest{Role: "admin", Tenant: "rival"})
		before := v.holdings(t)
		require.Contains(t, strings.Join(before, ""), victimMarker)

		for _, method := range everyRPC() {
			name := string(method.Name())
			for _, secret := range []string{"", "not-a-key", revoked.Secret} {
				_, code := v.invoke(t, method, secret)
				assert.Equal(t, codes.Unauthenticated, code, "%s with no valid key", name)
			}
			for _, role := range allRoles {
				if role != "admin" && !strings.Contains(probes[name].roles, role) {
					_, code := v.invoke(t, method, byRole[role])
					assert.Equal(t, codes.PermissionDenied, code, "%s as %s", name, role)
				}
			}
			_, code := v.invoke(t, method, otherUser)
			assert.Equal(t, codes.PermissionDenied, code, "%s with another user's key", name)

			// These two act within their own scope, where the victim's ids mean nothing.
			for who, attempt := range map[string]func() (string, codes.Code){
				"another tenant":           func() (string, codes.Code) { return v.invoke(t, method, otherTenant) },
				"another user, as herself": func() (string, codes.Code) { return v.invoke(t, method, otherUser, `"ada"`, `"eve"`) },
			} {
				reply, code := attempt()
				assert.NotContains(t, reply, victimMarker, "%s by %s", name, who)
				if request := probes[name].request; v.ids.Replace(request) != request {
					assert.Contains(t, []codes.Code{codes.NotFound, codes.Aborted, codes.PermissionDenied}, code, "%s by %s", name, who)
				}
			}
		}
		must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: "eve"}))
		assert.Equal(t, before, v.holdings(t))
	})
}

// The probes above prove nothing unless they succeed for a caller who has the right.
func TestEveryProbeSucceedsForItsRoles(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	for _, method := range everyRPC() {
		name := string(method.Name())
		for role := range strings.FieldsSeq(cmp.Or(probes[name].roles, "admin")) {
			must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: ada}))
			_, code := newVictim(t, s).invoke(t, method, secretOf(t, s, &pb.CreateKeyRequest{Role: role}))
			if name == "RetractFact" && role == "agent" {
				assert.Equal(t, codes.FailedPrecondition, code, "an agent's own word cannot end an admin's")
				continue
			}
			assert.Equal(t, codes.OK, code, "%s as %s", name, role)
		}
	}
}

func TestLookalikeNamesAreSeparateScopes(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		type scope struct{ tenant, user string }
		scopes := []scope{{"t", "a_b"}, {"t", "a-b"}, {"t", "a"}, {"t", "A"}, {"t", "ab"}, {"t", "%"}, {"t", "a "}, {"x:y", "z"}, {"x", "y:z"}, {"x", "' OR ''='"}}
		var writers sync.WaitGroup
		for i, sc := range scopes {
			c := s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: sc.tenant})
			writers.Go(func() {
				text := fmt.Sprintf("marker number %d", i)
				must(c.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: sc.user, Conversation: "s", Events: []*pb.Event{user(text)}, Wait: true}))
				recalled := must(c.Recall(t.Context(), &pb.RecallRequest{User: sc.user, Query: "marker", Tiers: []pb.Tier{pb.Tier_TIER_EPISODIC}}))
				assert.Equal(t, []string{text}, texts(recalled.Items))
			})
		}
		writers.Wait()
	})
}

func TestKeysAreStoredOnlyAsHashes(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		created := must(s.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "agent"}))
		recall(t, s.WithSecret(created.Secret), "anything")

		assert.Contains(t, tablesWith(s, created.Key.Id), "api_keys")
		for _, secret := range []string{created.Secret, servertest.OperatorKey} {
			assert.Empty(t, tablesWith(s, secret))
			assert.NotContains(t, s.Logs(), secret)
		}
	})
}

func TestSpacesNeedGrantsAndTakeNothingFromUsers(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		writer := s.WithKey(&pb.CreateKeyRequest{Role: "agent", Grants: []*pb.Grant{{Space: "team", Write: true}}})
		readerKey := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", User: ada, Grants: []*pb.Grant{{Space: "team"}}}))
		reader := s.WithSecret(readerKey.Secret)
		shared := &pb.AddFactRequest{Space: "team", Text: "Deploys happen on Tuesdays"}
		must(writer.AddFact(ctx, shared))
		say(t, reader, "c", user("I prefer deploys in the morning."))

		both := &pb.RecallRequest{User: ada, Spaces: []string{"team"}, Query: "deploys", Tiers: []pb.Tier{pb.Tier_TIER_SEMANTIC}}
		recalled := must(reader.Recall(ctx, both))
		assert.Equal(t, "team", itemWith(t, recalled, "Tuesdays").Space)
		assert.Empty(t, itemWith(t, recalled, "morning").Space)
		assert.NotContains(t, recall(t, reader, "deploys").Context, "Tuesdays")
		assert.Equal(t, []string{shared.Text}, texts(collect(reader.Facts(ctx, &pb.ListFactsRequest{Space: "team"}))))
		assert.Empty(t, collect(s.Facts(ctx, &pb.ListFactsRequest{User: "team"})), "a user is not the space of the same name")

		_, err := reader.AddFact(ctx, shared)
		require.ErrorIs(t, err, memory.ErrDenied)
		_, err = s.As("curator").Recall(ctx, both)
		require.ErrorIs(t, err, memory.ErrDenied)
		must(s.UpdateKey(ctx, &pb.UpdateKeyRequest{Id: readerKey.Key.Id, ClearGrants: true}))
		_, err = reader.Recall(ctx, both)
		require.ErrorIs(t, err, memory.ErrDenied)
	})
}
