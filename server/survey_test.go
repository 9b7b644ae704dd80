package server_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

var surveyProbes = map[string]probe{
	"ListScopes":       {"curator", `{"query": "ada"}`},
	"ListReviews":      {"curator", `{"kind": 1}`}, // by number, because HELD stands for an id here
	"CountDecisions":   {"curator", `{}`},
	"ListStateEntries": {"curator", `{"user": "ada"}`},
	"CreateSession":    {"curator", `{}`},
	"CreateSignInCode": {"curator", `{}`},
	"GetSession":       {"curator", `{}`},
	"DeleteSession":    {"curator", `{}`},
}

// paged follows a list to its end.
func paged(fetch func(token string) (items []string, next string)) (all []string) {
	for token := ""; ; {
		items, next := fetch(token)
		if all, token = append(all, items...), next; next == "" {
			return all
		}
	}
}

func TestListScopes(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		names := func(c *client.Client, spaces bool, query string) []string {
			return paged(func(token string) (names []string, next string) {
				page := must(c.ListScopes(ctx, &pb.ListScopesRequest{Shared: spaces, Query: query, PageSize: 2, PageToken: token}))
				for _, scope := range page.Scopes {
					names = append(names, scope.User+scope.Space)
				}
				return names, page.NextPageToken
			})
		}
		for _, name := range []string{"Åsa", "a_b", "aXb", "100%", "hi!"} {
			must(s.AddFact(ctx, &pb.AddFactRequest{User: name, Text: "Keeps bees"}))
		}
		for _, name := range []string{"open", "secret"} {
			must(s.AddFact(ctx, &pb.AddFactRequest{Space: name, Text: "Deploys happen on Tuesdays"}))
		}
		say(t, s.Client, "c", user("I live in Oslo. I have diabetes."))

		assert.Equal(t, []string{"100%", "aXb", "a_b", ada, "hi!", "Åsa"}, names(s.Client, false, ""))
		for query, want := range map[string]string{"_": "a_b", "%": "100%", "!": "hi!", "Ax": "aXb", "ÅS": "Åsa", "åsa": "Åsa"} {
			assert.Equal(t, []string{want}, names(s.Client, false, query), query)
		}
		assert.Equal(t, []string{"open", "secret"}, names(s.Client, true, ""))
		assert.Equal(t, []string{"open"}, names(s.WithKey(&pb.CreateKeyRequest{Role: "curator", Grants: []*pb.Grant{{Space: "open"}}}), true, ""))
		assert.Empty(t, names(s.WithKey(&pb.CreateKeyRequest{Role: "admin", Tenant: "rival"}), false, ""))

		scope := must(s.ListScopes(ctx, &pb.ListScopesRequest{Query: ada})).Scopes[0]
		assert.Equal(t, []int64{1, 1, 1}, []int64{scope.CurrentFacts, scope.HeldFacts, scope.Conversations})
		assert.NotNil(t, scope.ActiveTime)
		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))
		assert.Empty(t, names(s.Client, false, ada))
	})
}

func TestListReviews(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, agent := t.Context(), s.As("agent")
		list := func(c *client.Client, kind pb.ReviewKind) *pb.ListReviewsResponse {
			return must(c.ListReviews(ctx, &pb.ListReviewsRequest{Kind: kind}))
		}
		held := []string{"cy", "al", "bo"}
		for _, name := range held {
			must(agent.AddFact(ctx, &pb.AddFactRequest{User: name, Text: "I have diabetes"}))
		}
		say(t, s.Client, "c", user("I live in Oslo."))
		guess := must(agent.AddFact(ctx, &pb.AddFactRequest{User: ada, Key: "home", Text: "Lives in Lima"})).Fact
		longAgo := time.Now().AddDate(-1, 0, 0).Format(time.RFC3339)
		old := must(s.AddFact(ctx, &pb.AddFactRequest{Space: "team", Text: "Deploys happen on Tuesdays", Time: longAgo, Importance: new(0.9)})).Fact
		must(s.AddFact(ctx, &pb.AddFactRequest{Space: "team", Text: "The kettle is blue", Time: longAgo, Importance: new(0.4)}))

		assert.Equal(t, held, paged(func(token string) ([]string, string) {
			page := must(s.ListReviews(ctx, &pb.ListReviewsRequest{Kind: pb.ReviewKind_REVIEW_KIND_HELD, PageSize: 1, PageToken: token}))
			assert.Equal(t, []int64{3, 1, 1}, []int64{page.Held, page.Conflicts, page.Unconfirmed})
			assert.Equal(t, pb.Outcome_OUTCOME_HOLD, page.Reviews[0].Decision.Outcome)
			return []string{page.Reviews[0].User}, page.NextPageToken
		}))
		conflicts := list(s.Client, pb.ReviewKind_REVIEW_KIND_CONFLICT).Reviews
		require.Len(t, conflicts, 1, "a pair is listed once")
		assert.Equal(t, guess.Id, conflicts[0].Fact.Id)
		assert.Contains(t, joined(conflicts[0].Rivals), "Oslo")
		assert.Equal(t, old.Id, list(s.Client, pb.ReviewKind_REVIEW_KIND_UNCONFIRMED).Reviews[0].Fact.Id)
		ungranted := list(s.As("curator"), pb.ReviewKind_REVIEW_KIND_UNCONFIRMED)
		assert.Empty(t, ungranted.Reviews)
		assert.Zero(t, ungranted.Unconfirmed)

		must(s.ConfirmFact(ctx, &pb.ConfirmFactRequest{Space: "team", Id: old.Id}))
		must(s.RetractFact(ctx, &pb.RetractFactRequest{User: ada, Id: conflicts[0].Rivals[0].Id, Reason: "moved"}))
		after := list(s.Client, pb.ReviewKind_REVIEW_KIND_HELD)
		assert.Equal(t, []int64{3, 0, 0}, []int64{after.Held, after.Conflicts, after.Unconfirmed})
		_, err := s.ListReviews(ctx, &pb.ListReviewsRequest{})
		require.ErrorIs(t, err, memory.ErrInvalid)

		counts := map[pb.Outcome]int64{}
		for _, c := range must(s.CountDecisions(ctx, &pb.CountDecisionsRequest{})).Counts {
			assert.Equal(t, c.Day.AsTime().Truncate(24*time.Hour), c.Day.AsTime())
			counts[c.Outcome] += c.Count
		}
		assert.Equal(t, map[pb.Outcome]int64{pb.Outcome_OUTCOME_HOLD: 3, pb.Outcome_OUTCOME_STORE: 4, pb.Outcome_OUTCOME_CONFIRM: 1, pb.Outcome_OUTCOME_RETRACT: 1}, counts)
	})
}

func TestListFactsByTheirWords(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		stored := []string{"Keeps bees in TROMSØ", "Owns a red kayak", "Skis near Tromsø 100% of weekends"}
		for _, text := range stored {
			addFact(t, s.Client, text)
		}
		find := func(query string, newestFirst bool) []string {
			return texts(collect(s.Facts(t.Context(), &pb.ListFactsRequest{User: ada, Query: query, NewestFirst: newestFirst, PageSize: 1})))
		}
		assert.Equal(t, []string{stored[0], stored[2]}, find("tromsø", false))
		assert.Equal(t, []string{stored[2], stored[0]}, find("tromsø", true))
		assert.Equal(t, []string{stored[2], stored[1], stored[0]}, find("", true))
		assert.Equal(t, stored[:1], find("troms BEES", false))
		assert.Equal(t, stored[2:], find("%", false))
		assert.Empty(t, find("lima", false))
	})
}

func TestListStateEntries(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		must(s.PutState(ctx, &pb.PutStateRequest{User: ada, Key: "own", Value: "x"}))
		must(s.PutState(ctx, &pb.PutStateRequest{User: ada, Conversation: "c", Key: "short", Value: "=1"}))
		must(s.PutState(ctx, &pb.PutStateRequest{User: ada, Conversation: "c", Key: "long", Value: string(make([]byte, 5000))}))
		assert.Equal(t, []string{"long", "short=1"}, paged(func(token string) ([]string, string) {
			page := must(s.ListStateEntries(ctx, &pb.ListStateEntriesRequest{User: ada, Conversation: "c", PageSize: 1, PageToken: token}))
			assert.Positive(t, page.Items[0].ValueBytes)
			return []string{page.Items[0].Entry.Key + page.Items[0].Entry.Value}, page.NextPageToken
		}))
	})
}

func TestStatusCountsEachEventOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		say(t, s.Client, "c", user("one"), user("two"), user("three"))
		must(s.ReplaceEvents(ctx, &pb.ReplaceEventsRequest{User: ada, Conversation: "c", Suffix: &pb.ReplaceEventsRequest_Last{Last: 1}}))
		must(s.ForkConversation(ctx, &pb.ForkConversationRequest{User: ada, Conversation: "c"}))
		must(s.PutTask(ctx, &pb.PutTaskRequest{User: ada, Conversation: "c", Title: "Count"}))
		status := must(s.GetStatus(ctx, &pb.GetStatusRequest{}))
		assert.Equal(t, []int64{2, 2, 1}, []int64{status.Events, status.Conversations, status.OpenTasks})
	})
}
