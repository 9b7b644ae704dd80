package server_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	current    = pb.FactStatus_FACT_STATUS_CURRENT
	superseded = pb.FactStatus_FACT_STATUS_SUPERSEDED
	held       = pb.FactStatus_FACT_STATUS_HELD
)

func asOf(t *testing.T, c *client.Client, validAt, believedAt *timestamppb.Timestamp) string {
	t.Helper()
	return joined(collect(c.Facts(t.Context(), &pb.ListFactsRequest{User: ada, ValidAt: validAt, BelievedAt: believedAt})))
}

func inMonth(month time.Month) *timestamppb.Timestamp {
	return timestamppb.New(time.Date(2025, month, 15, 0, 0, 0, 0, time.UTC))
}

func TestAClearChangeSupersedesAndTheHistoryStays(t *testing.T) {
	eachServerWithModel(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", userAt("2025-01-01T00:00:00Z", "I live in Oslo."))
		say(t, s.Client, "d", userAt("2025-03-01T00:00:00Z", "I moved to Lima."))
		say(t, s.Client, "d", userAt("2025-05-01T00:00:00Z", "Correction: Quito"))

		home := onlyFact(t, s.Client)
		assert.Contains(t, home.Text, "Quito")
		assert.Equal(t, []string{home.Text}, texts(recall(t, s.Client, "where do I live?", pb.Tier_TIER_SEMANTIC).Items))
		assert.Contains(t, asOf(t, s.Client, inMonth(time.February), nil), "Oslo")
		assert.Contains(t, asOf(t, s.Client, inMonth(time.April), nil), "Lima")
		history := must(s.GetFactHistory(t.Context(), &pb.GetFactHistoryRequest{User: ada, Id: home.Id}))
		assert.Len(t, history.Versions, 3)
		assert.Len(t, history.Periods, 3)
		assert.Equal(t, pb.Outcome_OUTCOME_SUPERSEDE, history.Decisions[0].Outcome)

		turns := recall(t, s.Client, "Oslo Lima Quito", pb.Tier_TIER_EPISODIC)
		assert.True(t, itemWith(t, turns, "Oslo").Outdated)
		assert.True(t, itemWith(t, turns, "Lima").Outdated)
		assert.False(t, itemWith(t, turns, "Quito").Outdated)
	})
}

func TestAReversalEndsTheOldPreference(t *testing.T) {
	eachServerWithModel(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", user("I enjoy jazz."), user("I can't stand jazz now."))
		assert.Contains(t, onlyFact(t, s.Client).Text, "can't stand")
		assert.Contains(t, onlyFact(t, s.Client, superseded).Text, "enjoy")
		turns := recall(t, s.Client, "jazz", pb.Tier_TIER_EPISODIC)
		assert.True(t, itemWith(t, turns, "enjoy").Outdated)
		assert.False(t, itemWith(t, turns, "can't stand").Outdated)
	})
}

func TestTheOrderOfArrivalDoesNotMatter(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		said := []*pb.Event{
			userAt("2025-01-01T00:00:00Z", "I live in Oslo."), userAt("2025-03-01T00:00:00Z", "I live in Lima."), userAt("2025-06-01T00:00:00Z", "I live in Oslo."),
			userAt("2025-01-01T00:00:00Z", "I drive a hatchback."), userAt("2025-06-01T00:00:00Z", "I drive a van."),
		}
		random := rand.New(rand.NewPCG(3, 4))
		for range 12 {
			order := random.Perm(len(said))
			for _, i := range order {
				say(t, s.Client, strconv.Itoa(i), said[i])
			}
			assert.ElementsMatch(t, []string{"I live in Oslo", "I drive a van"}, texts(facts(t, s.Client)), order)
			assert.ElementsMatch(t, []string{"I live in Lima", "I drive a hatchback"}, strings.Split(asOf(t, s.Client, inMonth(time.April), nil), "\n"), order)
			must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: ada}))
		}
	})
}

func TestThePastCanBeReadOnBothClocks(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		beforeAnything := timestamppb.Now()
		say(t, s.Client, "c", userAt("2025-01-01T00:00:00Z", "I live in Oslo."))
		beforeTheNews := timestamppb.Now()
		say(t, s.Client, "d", userAt("2025-03-01T00:00:00Z", "I live in Lima."))

		assert.Contains(t, asOf(t, s.Client, inMonth(time.April), nil), "Lima")
		assert.Contains(t, asOf(t, s.Client, inMonth(time.April), beforeTheNews), "Oslo")
		assert.Contains(t, asOf(t, s.Client, nil, beforeTheNews), "Oslo")
		assert.Empty(t, asOf(t, s.Client, inMonth(time.April), beforeAnything))
	})
}

func TestAStatementDatedInTheFutureCanStillBeCorrected(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", userAt("2999-01-01T00:00:00Z", "I live in Oslo."))
		say(t, s.Client, "d", user("I live in Lima."))
		assert.Contains(t, onlyFact(t, s.Client).Text, "Lima")
	})
}

func TestAnAdminSupersedesRetractsAndRestores(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		curator := s.WithKey(&pb.CreateKeyRequest{Role: "curator", Name: "support desk"})
		say(t, s.Client, "c", user("I live in Oslo. I play the cello."))
		say(t, s.Client, "d", assistant("Since you live in Oslo, pack a coat."))
		require.Contains(t, summary(t, s.Client, "c"), "Oslo")
		oslo := itemWith(t, recall(t, s.Client, "Oslo", pb.Tier_TIER_SEMANTIC), "Oslo").Fact
		outdated := func(words string) bool {
			return itemWith(t, recall(t, s.Client, "Oslo", pb.Tier_TIER_EPISODIC), words).Outdated
		}

		change := &pb.SupersedeFactRequest{User: ada, Id: oslo.Id, Text: "Lives in Lima", Reason: "ticket 42"}
		lima := must(curator.SupersedeFact(ctx, change))
		assert.Equal(t, "ticket 42", lima.Decision.Reason)
		assert.Contains(t, lima.Decision.Actor, "support desk")
		assert.Equal(t, []string{oslo.Id}, lima.Decision.RelatedFactIds)
		assert.True(t, outdated("cello"))
		assert.True(t, outdated("coat"), "the assistant's echo")
		assert.NotContains(t, summary(t, s.Client, "c")+summary(t, s.Client, "d"), "Oslo")
		_, err := s.SupersedeFact(ctx, change)
		require.ErrorIs(t, err, memory.ErrConflict, "the second of two editors is told")

		say(t, s.Client, "late", userAt("2025-01-01T00:00:00Z", "I live in Oslo."))
		assert.NotContains(t, joined(facts(t, s.Client)), "Oslo", "a correction counts from its commit")

		must(curator.RetractFact(ctx, &pb.RetractFactRequest{User: ada, Id: lima.Fact.Id, Reason: "wrong customer"}))
		assert.Equal(t, []string{"I play the cello"}, texts(facts(t, s.Client)), "retracting brings nothing back")
		assert.NotEqual(t, current, addFact(t, s.As("agent"), "Lives in Lima").Status, "nor can an agent undo it")

		assert.Equal(t, current, must(curator.RestoreFact(ctx, &pb.RestoreFactRequest{User: ada, Id: oslo.Id, Reason: "undo"})).Fact.Status)
		assert.False(t, outdated("coat"))
		assert.Contains(t, summary(t, s.Client, "c"), "Oslo")
	})
}

func TestOnlyTheCurrentOfManyVersionsIsRecalled(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		for i := range 51 {
			must(s.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Key: "desk", Text: fmt.Sprintf("Sits at desk %d", i)}))
		}
		assert.Equal(t, []string{"Sits at desk 50"}, texts(must(s.Recall(t.Context(), &pb.RecallRequest{User: ada, Query: "desk 7", Limit: new(int32(5))})).Items))
		assert.Len(t, facts(t, s.Client, superseded), 50)
	})
}

func TestDirectWritesKeepTheirKeysAndData(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		add := func(key, data string) *pb.Fact {
			return must(s.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Text: "Opted in", Key: key, Data: data})).Fact
		}
		newsletter, beta := add("newsletter", `{"v": 1}`), add("beta", "")
		assert.NotEqual(t, newsletter.Id, beta.Id, "the same words under another key are another fact")
		assert.Equal(t, newsletter.Id, add("newsletter", `{"v": 1}`).Id)
		assert.JSONEq(t, `{"v": 2}`, add("newsletter", `{"v": 2}`).Data)
		assert.Len(t, facts(t, s.Client), 2)
	})
}

func TestLowerTrustRaisesAConflict(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, agent := t.Context(), s.As("agent")
		say(t, s.Client, "c", user("I live in Oslo."))
		oslo := onlyFact(t, s.Client)

		guess := must(agent.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: ada, Id: oslo.Id, Text: "I live in Lima."}))
		assert.Equal(t, "lower-trust", guess.Decision.Rule)
		assert.Equal(t, []string{oslo.Id}, guess.Fact.ConflictsWith)
		recalled := recall(t, agent, "live Oslo", pb.Tier_TIER_SEMANTIC)
		assert.Equal(t, []string{"I live in Lima.", "I live in Oslo"}, texts(recalled.Items), "the newer first")
		assert.Contains(t, recalled.Context, "may conflict")
		assert.Len(t, collect(s.Facts(ctx, &pb.ListFactsRequest{User: ada, Conflicting: true})), 2)

		_, err := agent.AddFact(ctx, &pb.AddFactRequest{User: ada, Text: "I live in Quito.", Source: pb.Source_SOURCE_ADMIN})
		require.ErrorIs(t, err, memory.ErrDenied)
		must(agent.AddFact(ctx, &pb.AddFactRequest{User: ada, Text: "I live in Quito.", Source: pb.Source_SOURCE_USER}))
		quito := onlyFact(t, s.Client)
		assert.Equal(t, "I live in Quito.", quito.Text, "the user's own words end both")
		assert.Empty(t, quito.ConflictsWith)
	})
}

func TestAUserCorrectsAnAdminUnlessTheFactIsPinned(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		addFact(t, s.Client, "I live in Oslo.")
		say(t, s.Client, "c", user("I live in Lima."))
		lima := onlyFact(t, s.Client)
		require.Contains(t, lima.Text, "Lima")

		must(s.PinFact(ctx, &pb.PinFactRequest{User: ada, Id: lima.Id}))
		say(t, s.Client, "c", user("I live in Oslo."))
		assert.Len(t, collect(s.Facts(ctx, &pb.ListFactsRequest{User: ada, Conflicting: true})), 2)
		_, err := s.As("agent").ForgetFact(ctx, &pb.ForgetFactRequest{User: ada, Id: lima.Id})
		require.ErrorIs(t, err, memory.ErrPrecondition)

		confirmed := must(s.ConfirmFact(ctx, &pb.ConfirmFactRequest{User: ada, Id: lima.Id, Reason: "has two homes"})).Fact
		assert.True(t, confirmed.Pinned)
		assert.True(t, confirmed.ConfirmTime.AsTime().After(lima.ConfirmTime.AsTime()))
		assert.Empty(t, collect(s.Facts(ctx, &pb.ListFactsRequest{User: ada, Conflicting: true})))
	})
}

func TestACuratorsSummaryOutlastsLaterDigests(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", user("I play the cello."))
		replaced := must(s.ReplaceSummary(t.Context(), &pb.ReplaceSummaryRequest{User: ada, Conversation: "c", FromSeq: 1, Text: "Small talk.", Reason: "shorter"}))
		assert.Equal(t, pb.Outcome_OUTCOME_EDIT, replaced.Decision.Outcome)
		say(t, s.Client, "c", user("I keep bees."))
		assert.Regexp(t, `^Small talk\.\n.*bees`, summary(t, s.Client, "c"))
	})
}

func TestALateEndingShortensThePeriodThatItFallsIn(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "a", userAt("2025-01-01T00:00:00Z", "I work at Acme."))
		say(t, s.Client, "b", userAt("2025-06-01T00:00:00Z", "I work at Globex."))
		say(t, s.Client, "c", userAt("2025-03-01T00:00:00Z", "I no longer work at Acme."))
		assert.Equal(t, "I no longer work at Acme", asOf(t, s.Client, inMonth(time.April), nil))
		assert.Contains(t, joined(facts(t, s.Client)), "Globex")
	})
}

func TestAnEchoOfTheCurrentVersionIsNotOutdated(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		first := addFact(t, s.Client, "I live in Oslo")
		latest := first
		for _, text := range []string{"I live in Lima", "I live in Oslo"} {
			latest = must(s.SupersedeFact(t.Context(), &pb.SupersedeFactRequest{User: ada, Id: latest.Id, Text: text})).Fact
		}
		assert.Equal(t, first.Id, latest.Id)
		must(s.SupersedeFact(t.Context(), &pb.SupersedeFactRequest{User: ada, Id: latest.Id, Text: "I live in Oslo, in Grunerlokka"}))
		say(t, s.Client, "c", assistant("You live in Oslo, in Grunerlokka, so try the market."))
		assert.False(t, itemWith(t, recall(t, s.Client, "market"), "market").Outdated)
	})
}

func TestARangeDenseWithFactsIsCommittedInParts(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		var batch []*pb.Event
		for i := range 60 {
			batch = append(batch, user(fmt.Sprintf("Remember that locker %d holds parcel P%d.", i, i)))
		}
		say(t, s.Client, "c", batch...)
		assert.Len(t, decisions(t, s.Client), 60)
		assert.Len(t, facts(t, s.Client), 60)
		assert.Len(t, digests(t, s.Client, pb.DigestStatus_DIGEST_STATUS_STORED), 3)
	})
}
