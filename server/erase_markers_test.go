package server_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/importer"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const marker = "quokka"

// plantTurn says the marker in one turn of a conversation, and lets it spread to all that is made from a turn.
func plantTurn(t *testing.T, c *client.Client, conversation string) {
	t.Helper()
	ctx := t.Context()
	create(t, c, &pb.CreateConversationRequest{Conversation: conversation, Title: "I breed quokkas on my farm"})
	must(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: conversation, Wait: true, Events: []*pb.Event{
		{Id: "quokka-1", Role: "user", Text: "I breed quokkas on my farm.", Payload: []byte(marker), Tags: []string{marker}, Metadata: `{"pet": "quokka"}`},
		{Role: "assistant", Text: "Quokkas are delightful! What else do you do?", Payload: []byte(marker)},
		user("I play the cello."),
	}}))
	must(c.ReplaceSummary(ctx, &pb.ReplaceSummaryRequest{User: ada, Conversation: conversation, FromSeq: 1, Text: "All about a quokka", Reason: marker}))
	must(c.CompactConversation(ctx, &pb.CompactConversationRequest{User: ada, Conversation: conversation, ToSeq: 2, Summary: "A quokka came up"}))
	must(c.ForkConversation(ctx, &pb.ForkConversationRequest{User: ada, Conversation: conversation, Fork: "fork"}))
	say(t, c, "later", assistant("Welcome back. You breed quokkas on your farm, as I recall."))
	fact := itemWith(t, recall(t, c, marker, pb.Tier_TIER_SEMANTIC), marker).Fact
	must(c.ConfirmFact(ctx, &pb.ConfirmFactRequest{User: ada, Id: fact.Id}))
	must(c.PinFact(ctx, &pb.PinFactRequest{User: ada, Id: fact.Id, Reason: marker}))
	must(c.Recall(ctx, &pb.RecallRequest{User: ada, Conversation: "later", Query: marker, TraceId: "trace"}))
}

// plantConversation also puts the marker in all that belongs to a conversation.
func plantConversation(t *testing.T, c *client.Client) {
	t.Helper()
	const name = "quokka-chat"
	ctx := t.Context()
	plantTurn(t, c, name)
	open(t, c, &pb.OpenConversationRequest{Conversation: name, Query: marker, JoinKeys: &pb.JoinKeys{TraceId: marker}})
	say(t, c, name, assistant("A quokka, to be cut"), withID("gone", assistant("To be erased")))
	eraseEvents(t, c, name, "gone")
	must(c.ReplaceEvents(ctx, &pb.ReplaceEventsRequest{User: ada, Conversation: name, Suffix: &pb.ReplaceEventsRequest_Last{Last: 1}}))
	create(t, c, &pb.CreateConversationRequest{Conversation: "quokka-helper", Parent: name, Agent: marker})
	post(t, c, "quokka-helper", assistant("Found a quokka"))
	must(c.AddFact(ctx, &pb.AddFactRequest{User: ada, Conversation: name, Text: "Sponsors a quokka", Key: "quokka_key", Data: `"quokka"`}))
	putState(t, c, name, marker, marker, nil)
	must(c.PutTask(ctx, &pb.PutTaskRequest{User: ada, Conversation: name, Id: marker, Title: marker}))
	must(c.RequestApproval(ctx, &pb.RequestApprovalRequest{User: ada, Conversation: name, Action: marker, State: []byte(marker), Authority: clerk}))
	must(c.BeginEffect(ctx, &pb.BeginEffectRequest{User: ada, Conversation: name, Key: marker}))
}

// plantUser also puts the marker in all that belongs to no conversation.
func plantUser(t *testing.T, c *client.Client) {
	t.Helper()
	plantConversation(t, c)
	admins := must(c.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Text: "Lives in Quokka Bay", Key: "home"})).Fact
	must(c.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Text: "Lives in Quokka Hills", Key: "home", Source: pb.Source_SOURCE_TOOL}))
	require.NotEmpty(t, must(c.GetFact(t.Context(), &pb.GetFactRequest{User: ada, Id: admins.Id})).Fact.ConflictsWith)
	putState(t, c, "", marker, marker, nil)
	deliver(t, c, "quokka.csv", "text\nOwns a plush quokka\n", importer.Delivery{})
	plantDocuments(t, c, ada, marker)
	plantCheckpoints(t, c, ada, marker)
}

func plantSpace(t *testing.T, c *client.Client) {
	t.Helper()
	first := must(c.AddFact(t.Context(), &pb.AddFactRequest{Space: "quokka-team", Text: "The mascot is a quokka"})).Fact
	must(c.SupersedeFact(t.Context(), &pb.SupersedeFactRequest{Space: "quokka-team", Id: first.Id, Text: "The mascot is no quokka", Reason: marker}))
}

type answered interface{ GetReceipt() *pb.Receipt }

var waysToErase = []struct {
	name  string
	plant func(*testing.T, *client.Client)
	erase func(ctx context.Context, c *client.Client, dryRun bool) (answered, error)
}{
	{"events", func(t *testing.T, c *client.Client) { t.Helper(); plantTurn(t, c, "chat") }, func(ctx context.Context, c *client.Client, dryRun bool) (answered, error) {
		return c.EraseEvents(ctx, &pb.EraseEventsRequest{User: ada, Conversation: "chat", EventIds: []string{"quokka-1"}, DryRun: dryRun})
	}},
	{"conversation", plantConversation, func(ctx context.Context, c *client.Client, dryRun bool) (answered, error) {
		return c.EraseConversation(ctx, &pb.EraseConversationRequest{User: ada, Conversation: "quokka-chat", DryRun: dryRun})
	}},
	{"user", plantUser, func(ctx context.Context, c *client.Client, dryRun bool) (answered, error) {
		return c.EraseUser(ctx, &pb.EraseUserRequest{User: ada, DryRun: dryRun})
	}},
	{"space", plantSpace, func(ctx context.Context, c *client.Client, dryRun bool) (answered, error) {
		return c.EraseSpace(ctx, &pb.EraseSpaceRequest{Space: "quokka-team", DryRun: dryRun})
	}},
	{"tenant", func(t *testing.T, c *client.Client) {
		t.Helper()
		setPolicy(t, c, "# quokka")
		must(c.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "agent", Name: marker, User: marker}))
		must(c.PutState(t.Context(), &pb.PutStateRequest{User: marker, Key: "k", Value: "v"}))
		plantUser(t, c)
		plantSpace(t, c)
	}, func(ctx context.Context, c *client.Client, dryRun bool) (answered, error) {
		return c.EraseTenant(ctx, &pb.EraseTenantRequest{Tenant: "default", DryRun: dryRun})
	}},
}

func TestEachErasureLeavesNothingInAnyTableFileOrCache(t *testing.T) {
	for _, way := range waysToErase {
		t.Run(way.name, func(t *testing.T) {
			eachServer(t, func(t *testing.T, s *servertest.Server) {
				ctx, replica := t.Context(), servertest.Start(t, s.Config)
				rival := s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: "rival"})
				say(t, rival, "chat", user("I live in Oslo."))
				plantDocuments(t, rival, "eve", "wombat")
				plantCheckpoints(t, rival, "eve", "wombat")
				rivals := tablesWith(s, "wombat")
				way.plant(t, s.Client)
				everywhere := &pb.RecallRequest{User: ada, Spaces: []string{"quokka-team"}, Query: "quokkas"}
				require.Contains(t, must(replica.Recall(ctx, everywhere)).Context, marker)
				require.True(t, s.Config.DatabaseURL != "" || len(filesWith(t, s, marker)) > 0)

				planted := tablesWith(s, marker)
				preview := must(way.erase(ctx, s.Client, true)).GetReceipt()
				assert.ElementsMatch(t, planted, tablesWith(s, marker), "a dry run changes nothing")
				receipt := must(way.erase(ctx, s.Client, false)).GetReceipt()

				assertGone(t, s, marker)
				assert.NotContains(t, strings.ToLower(must(replica.Recall(ctx, everywhere)).Context+s.Logs()+exported(t, s.Client, &pb.ExportRequest{})), marker)
				assert.Contains(t, onlyFact(t, rival).Text, "Oslo")
				assert.ElementsMatch(t, rivals, tablesWith(s, "wombat"))
				assert.True(t, preview.DryRun && receipt.Purged)
				for _, name := range store.Layers {
					assert.Equal(t, layer(preview, name), layer(receipt, name), name)
				}
				ledger := must(s.ListErasures(ctx, &pb.ListErasuresRequest{})).Erasures
				last := ledger[len(ledger)-1]
				assert.Equal(t, []string{receipt.Id, way.name}, []string{last.Id, last.Kind})
				audited := must(s.ListAuditEntries(ctx, &pb.ListAuditEntriesRequest{Action: way.name + ".erase"})).Entries
				require.NotEmpty(t, audited)
				assert.Equal(t, receipt.Id, audited[0].Object)
			})
		})
	}
}

func TestAUsersReceiptCountsEveryRowOfTheInventory(t *testing.T) {
	eachServerWithModel(t, func(t *testing.T, s *servertest.Server) {
		must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: "eve", Conversation: "c", Events: []*pb.Event{user("I live in Oslo.")}, Wait: true}))
		untouched := s.Dump()
		plantUser(t, s.Client)
		planted := s.Dump()
		receipt := must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: ada})).Receipt
		assert.Equal(t, []string{"quokka.csv"}, receipt.BeyondReach[0].Files)
		after := s.Dump()
		for _, table := range store.Inventory {
			if table.Erasure == store.Purged && table.Layer != store.LayerControl && table.Name != store.IndexImages.Name { // only a large scope has one
				assert.NotEqual(t, untouched[table.Name], planted[table.Name], "this test should plant a row in %s", table.Name)
				assert.Equal(t, untouched[table.Name], after[table.Name], table.Name)
				assert.Positive(t, layer(receipt, table.Layer).Deleted, table.Layer)
			}
		}
		assertGone(t, s, marker)
	})
}

func TestTheManualListsEveryTable(t *testing.T) {
	page := string(must(os.ReadFile("../docs/erasure.md")))
	var want []string
	fates := map[store.Erasure]string{store.Purged: "Deleted", store.Unlisted: "Deleted", store.Blanked: "Emptied"}
	for _, table := range store.Inventory {
		fate, erased := fates[table.Erasure]
		if !erased {
			fate = "Kept"
		}
		want = append(want, "| "+strings.Join([]string{string(table.Layer), "`" + table.Name + "`", table.Holds, fate}, " | ")+" |")
	}
	_, table, _ := strings.Cut(page, "\n| Layer | Table |")
	table, _, _ = strings.Cut(table, "\n\n")
	assert.ElementsMatch(t, want, strings.Split(table, "\n")[2:], "docs/erasure.md needs a row for each table")
}
