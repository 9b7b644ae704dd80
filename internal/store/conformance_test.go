package store_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

var (
	ada  = store.NewScopeID("tenant", "user", "ada")
	eve  = store.NewScopeID("tenant", "user", "eve")
	noon = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)
)

func TestMain(m *testing.M) {
	if err := cmp.Or(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40")); err != nil {
		panic(err)
	}
	m.Run()
}

// conform runs a test in a write transaction on each database.
func conform(t *testing.T, test func(*testing.T, store.Tx)) {
	t.Helper()
	eachDatabase(t, func(t *testing.T, open opener) {
		require.NoError(t, open.must(t).Write(t.Context(), func(tx store.Tx) error { test(t, tx); return nil }))
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func head(id int64, due time.Time) episodic.Conversation {
	return episodic.Conversation{ID: id, Name: fmt.Sprint(id), LastSeq: 1, CreatedAt: noon, ActiveAt: noon, RanAt: noon, EmbedDue: noon, DigestDue: due}
}

func TestEventsRoundTrip(t *testing.T) {
	text := rapid.Map(rapid.String(), memory.CleanText)
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx, conversation := t.Context(), int64(0)
		rapid.Check(t, func(t *rapid.T) {
			conversation++
			all := episodic.Range{Conversation: conversation}
			require.NoError(t, episodic.SaveConversation(ctx, tx, ada, head(conversation, noon)))
			var events []episodic.Event
			for seq := range rapid.Int64Range(1, 70).Draw(t, "count") {
				zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "offset"))
				events = append(events, episodic.Event{ConversationID: conversation, OriginID: conversation, Standing: episodic.Live, Event: memory.Event{
					Conversation: fmt.Sprint(conversation), Seq: seq + 1, ID: fmt.Sprint(seq, "/", text.Draw(t, "id")), Role: memory.RoleTool, Text: text.Draw(t, "text"),
					Time:     time.UnixMicro(rapid.Int64Range(-1e16, 1e17).Draw(t, "time")).In(zone),
					Received: noon, Importance: rapid.Float64Range(0, 1).Draw(t, "importance"), Payload: rapid.SliceOfN(rapid.Byte(), 1, 9).Draw(t, "payload"),
				}})
			}
			require.NoError(t, episodic.InsertEvents(ctx, tx, ada, events))

			got := must(episodic.WholeEvents(ctx, tx, ada, all, 100))
			require.Equal(t, must(json.Marshal(events)), must(json.Marshal(got)))
			sizes := must(episodic.EventSizes(ctx, tx, ada, all, 1))
			require.Equal(t, []episodic.EventSize{{Seq: 1, Text: len(events[0].Text), Payload: len(events[0].Payload)}}, sizes)
			require.Equal(t, map[string]int64{events[0].ID: 1}, must(episodic.SeqsByID(ctx, tx, ada, conversation, []string{events[0].ID, "absent"})))
			require.Empty(t, must(episodic.WholeEvents(ctx, tx, eve, all, 100)))
		})
	})
}

func TestWorkIsFoundFairlyAmongScopes(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		wait := func(tenant, user string, id int64, due time.Duration) episodic.Ref {
			name := control.ScopeName{Tenant: tenant, Kind: control.UserScope, Name: user}
			if id == 1 {
				require.NoError(t, control.List(ctx, tx, name))
			}
			require.NoError(t, episodic.SaveConversation(ctx, tx, name.ID(), head(id, noon.Add(due))))
			return episodic.Ref{Scope: name.ID(), Conversation: id, Tenant: tenant}
		}
		busy1, busy2, quiet := wait("a", "busy", 1, -3*time.Hour), wait("a", "busy", 2, -2*time.Hour), wait("b", "quiet", 1, -time.Hour)
		wait("b", "quiet", 2, time.Hour)

		due := func(among episodic.Selection) []episodic.Ref {
			return must(episodic.DueForDigest(ctx, tx, among, noon, 10))
		}
		assert.Equal(t, []episodic.Ref{busy1, quiet, busy2}, due(episodic.Selection{Except: true}))
		assert.Equal(t, []episodic.Ref{quiet}, due(episodic.Selection{Except: true, Tenants: []string{"a"}}))
		assert.Empty(t, due(episodic.Selection{Tenants: []string{"a"}, User: "quiet"}))
		colleague := wait("a", "colleague", 1, -2*time.Hour)
		assert.Equal(t, []episodic.Ref{busy1, quiet, colleague, busy2}, due(episodic.Selection{Except: true}))
		require.NoError(t, control.Unlist(ctx, tx, busy1.Scope))
		assert.Equal(t, []episodic.Ref{colleague, quiet}, due(episodic.Selection{Except: true}))
	})
}

func plantFact(t *testing.T, tx store.Tx, scope store.ScopeID, id string) {
	t.Helper()
	fact := memory.Fact{ID: id, Lineage: id, Status: memory.StatusCurrent, StatedAt: noon, RecordedAt: noon, ChangedAt: noon}
	require.NoError(t, semantic.InsertFact(t.Context(), tx, scope, semantic.Indexed{Fact: fact}))
}

func TestVectorSearchIsExactWithinAScopeAndAModel(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		for _, width := range []int{384, 3072, 4096} {
			model := fmt.Sprint("model", width)
			at := func(cosine float64) semantic.Embedding {
				vector := make([]float32, width)
				vector[0], vector[width-1] = float32(cosine), float32(math.Sqrt(1-cosine*cosine))
				return semantic.Embedding{Model: model, Vector: vector}
			}
			plant := func(scope store.ScopeID, id string, cosine float64) {
				plantFact(t, tx, scope, model+id)
				require.NoError(t, semantic.SaveEmbedding(ctx, tx, scope, model+id, at(cosine), nil, 1))
			}
			plant(ada, "far", -0.5)
			plant(ada, "near", 0.75)
			plant(ada, "middling", 0.25)
			plant(eve, "nearest", 1)

			assert.Equal(t, map[string]float64{model + "near": 0.75, model + "middling": 0.25}, must(semantic.Nearest(ctx, tx, ada, at(1), 2)))
			assert.Equal(t, map[string]float64{model + "far": -0.5}, must(semantic.Similarities(ctx, tx, ada, at(1), []string{model + "far", model + "nearest"})))
		}
		require.NoError(t, semantic.ReembedAll(ctx, tx, "model384"))
		assert.Len(t, must(semantic.Unembedded(ctx, tx, ada, 100)), 6)
	})
}

func TestIDsCompareAndSortByteByByte(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ids := []string{"%", "A", "B", "a", "a b", "a-b", "a_b", "ab", "é"}
		for _, id := range slices.Backward(ids) {
			plantFact(t, tx, ada, id)
		}
		var listed []string
		for _, fact := range must(semantic.ListFacts(t.Context(), tx, ada, semantic.Listing{}, noon, 100)) {
			listed = append(listed, fact.ID)
		}
		assert.Equal(t, ids, listed)
		assert.Len(t, must(semantic.GetFacts(t.Context(), tx, ada, "%", "a")), 2)
	})
}

func TestSpansFollowTheirWordsWhenATextIsMasked(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		plantFact(t, tx, ada, "f")
		before := []memory.Span{{Start: 0, End: 10}, {Start: 5, End: 15}, {Start: 12, End: 18}, {Start: 15, End: 25}, {Start: 20, End: 30}}
		after := []memory.Span{{Start: 0, End: 10}, {Start: 5, End: 13}, {Start: 10, End: 13}, {Start: 10, End: 18}, {Start: 13, End: 23}}
		at := func(span memory.Span) memory.Evidence { return memory.Evidence{Conversation: "c", Seq: 1, Span: span} }
		for i, span := range before {
			require.NoError(t, semantic.InsertStatement(ctx, tx, ada, memory.Statement{ID: int64(i), FactID: "f", StatedAt: noon, RecordedAt: noon, Evidence: at(span)}))
		}
		require.NoError(t, semantic.MoveSpans(ctx, tx, ada, at(memory.Span{Start: 10, End: 20}), 3))
		for i, evidence := range must(semantic.GetFacts(ctx, tx, ada, "f"))[0].Evidence {
			assert.Equal(t, after[i], evidence.Span)
		}
	})
}

func TestStateIsBytesAndExpires(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		for _, value := range []string{"", "a\x00\xffb"} {
			entry := memory.StateEntry{Conversation: "c", Key: "k", Value: value, Revision: 7, Manifest: memory.Manifest{Replay: memory.ReplayNever}, UpdatedAt: noon, ExpiresAt: noon.Add(time.Hour)}
			require.NoError(t, working.Put(ctx, tx, ada, entry))
			got, _, err := working.Get(ctx, tx, ada, "c", "k", noon)
			require.NoError(t, err)
			assert.Equal(t, entry, got)
		}
		assert.Zero(t, must(working.Head(ctx, tx, ada, "c", "k", noon.Add(time.Hour))))
		assert.Empty(t, must(store.StateEntries.ScopesWithExpired(ctx, tx, noon, 10)))
		assert.Equal(t, []store.ScopeID{ada}, must(store.StateEntries.ScopesWithExpired(ctx, tx, noon.Add(time.Hour), 10)))
	})
}

func TestPurgeWorksInBatchesAndKeepsOnlyRequestHashes(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		for _, scope := range []store.ScopeID{ada, eve} {
			for i := range 25 {
				plantFact(t, tx, scope, fmt.Sprint(i))
			}
			require.NoError(t, control.InsertRequest(ctx, tx, scope, control.Request{IDHash: []byte("id"), Fingerprint: []byte("f"), Reply: []byte("r"), ExpiresAt: noon}))
		}
		batches := 1
		for must(store.Purge(ctx, tx, ada, 10)) {
			batches++
		}
		assert.Equal(t, 3, batches)
		assert.Empty(t, must(store.OneScope(ada).Survey(ctx, tx)))
		assert.Equal(t, store.Tally{store.LayerFacts: {Deleted: 25}, store.LayerRetries: {Rewritten: 1}}, must(store.OneScope(eve).Survey(ctx, tx)))
		request, _, err := control.FindRequest(ctx, tx, ada, []byte("id"))
		require.NoError(t, err)
		assert.Equal(t, control.Request{IDHash: []byte("id")}, request)
	})
}
