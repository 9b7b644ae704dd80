package retrieval

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
)

// Each case has a winner and a loser that differ in one signal. The loser is the
// one that a tie would favour.
func TestEachSignalDecidesBetweenEquals(t *testing.T) {
	const answer = "the blue kayak"
	for name, c := range map[string]struct {
		query         Query
		winner, loser Record
		context       []Record
	}{
		"newer":               {query("kayak"), turn(1, 1, answer, aged(400*day)), turn(2, 5, answer, aged(401*day)), nil},
		"more important":      {query("kayak"), turn(1, 1, answer, importance(0.6)), turn(2, 5, answer), nil},
		"more important fact": {query("kayak"), fact("a", answer, importance(0.6)), fact("b", answer), nil},
		"more words":          {query("blue kayak"), turn(1, 1, answer), turn(2, 5, "the red kayak"), nil},
		"rarer word":          {query("blue kayak"), turn(1, 1, "kayak"), turn(2, 5, "blue"), []Record{turn(3, 1, "blue")}},
		"shorter":             {query("kayaks"), turn(1, 1, answer), turn(2, 5, answer+" sank near shore"), nil},
		"meaning":             {query("boat", 1, 0), turn(1, 1, answer, vector(3, 1)), turn(2, 5, answer, vector(1, 1)), nil},
		"speaker":             {query("Ada's kayak"), turn(1, 1, answer, by("Ada Byron")), turn(2, 5, answer, by("Bo")), nil},
		"speaker, not name":   {query("Ada's kayak"), turn(1, 1, answer, by("Ada")), turn(2, 5, "Ada, "+answer, by("Bo")), nil},
		"subject":             {query("my sister's kayak"), fact("a", answer, by("sister")), fact("b", answer), nil},
		"date":                {query("the kayak in March"), turn(1, 1, answer, aged(90*day)), turn(2, 5, answer), nil},
		"just after the date": {query("the kayak on 1 June"), turn(1, 1, answer, aged(14*day)), turn(2, 5, answer), nil},
		"first person":        {query("kayak"), turn(1, 1, "my blue kayak"), turn(2, 5, answer), nil},
		"no question":         {query("kayak"), turn(1, 1, "Why? My blue kayak."), turn(2, 5, "Why. My blue kayak?"), nil},
		"by the user":         {query("kayak"), turn(1, 1, "my kayak"), turn(2, 5, "my kayak", as(memory.RoleAssistant)), nil},
		"conversation": {
			query("kayak trip"), turn(1, 1, answer), turn(2, 5, answer), []Record{turn(1, 9, "a kayak trip")},
		},
		"nearby": {
			query("kayak trip"), turn(1, 1, answer), turn(1, 9, answer), []Record{turn(1, 2, "yes"), turn(1, 3, "a kayak trip")},
		},
		"preceding question": {
			query("kayak trip"), turn(1, 2, answer), turn(2, 5, answer), []Record{turn(1, 1, "a kayak trip?"), turn(2, 4, "a kayak trip.")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.loser.Terms[2]++ // the first byte of its fingerprint, or it would be dropped as a repeat
			totals := map[Ref]float64{}
			for _, hit := range indexOf(append(c.context, c.winner, c.loser)...).Search(c.query) {
				totals[hit.Ref] = hit.Score.Total
			}
			require.Contains(t, totals, c.loser.Ref)
			assert.Greater(t, totals[c.winner.Ref], totals[c.loser.Ref])
		})
	}
}

func TestASearchCanGetItsVectorLate(t *testing.T) {
	var ix Index
	ix.Put(turn(1, 1, "the blue kayak", vector(3, 1)))
	ix.Put(turn(2, 5, "the red kayak", vector(1, 1)))
	want := ix.Search(query("kayak", 1, 0))

	late, other := ix.Begin(query("kayak")), ix.Begin(query("red", 0, 1))
	assert.Equal(t, want, late.Finish([]float32{1, 0}))
	assert.Empty(t, late.Finish([]float32{1, 0}))
	assert.NotEqual(t, want, ix.Search(query("kayak")))
	assert.Equal(t, ix.Search(query("red")), other.Finish(nil), "the vector it began with plays no part")
}

func TestTiesGoToTheNewer(t *testing.T) {
	q := query("kayaks")
	q.Weights = Weights{Relevance: 1}
	turns := indexOf(turn(1, 9, "kayak", aged(2*day)), turn(1, 1, "kayak."), turn(1, 5, "kayak!"))
	assert.Equal(t, []Ref{{1, 5, ""}, {1, 1, ""}, {1, 9, ""}}, refsOf(turns.Search(q)))
	facts := indexOf(fact("a", "kayak"), fact("c", "kayak"), fact("b", "kayak"))
	assert.Equal(t, []Ref{{Fact: "c"}, {Fact: "b"}, {Fact: "a"}}, refsOf(facts.Search(q)))
}

func TestAQueryEqualToATextRanksItFirst(t *testing.T) {
	for _, text := range []string{"Ada likes C++ yesterday", "to be or not to be", "NOT", `"`} {
		ix := indexOf(
			fact("exact", text, aged(3000*day), importance(0)),
			fact("rival", text+" "+text, aged(0), importance(1), by("Ada"), vector(1, 0)),
		)
		hits := ix.Search(query(text+"\n", 1, 0))
		require.Equal(t, []Ref{{Fact: "exact"}, {Fact: "rival"}}, refsOf(hits), text)
		assert.InDelta(t, 1, hits[0].Score.Relevance, 0)
	}
}

func TestRecencyAndImportanceAreBounded(t *testing.T) {
	ix := indexOf(
		fact("old", "I visited Peru", aged(3000*day), importance(0), vector(1, 1)),
		fact("new", "I bake on Sundays", aged(0), importance(1), vector(1, 5)),
	)
	q := query("when was the trip to Peru?", 1, 0)
	assert.Equal(t, "old", ix.Search(q)[0].Ref.Fact)

	q.Weights = Weights{Relevance: 0.5, Recency: 1}
	assert.Equal(t, "new", ix.Search(q)[0].Ref.Fact, "a request can ask for otherwise")
}

func TestWithoutAQueryRecencyAndImportanceDecide(t *testing.T) {
	ix := indexOf(
		fact("vital", "a", aged(300*day), importance(0.9)),
		fact("fresh", "b", aged(-day), importance(0.1)),
		fact("neither", "c", aged(30*day), importance(0.2)),
	)
	q := query(" ")
	assert.Equal(t, []Ref{{Fact: "vital"}, {Fact: "fresh"}, {Fact: "neither"}}, refsOf(ix.Search(q)))

	q.Weights = Weights{Relevance: 1, Recency: 0.3}
	hits := ix.Search(q)
	assert.Equal(t, Score{Total: 1, Recency: 1, Importance: 0.1}, hits[0].Score)
	assert.Equal(t, Score{Total: 0.5, Recency: 0.5, Importance: 0.2}, hits[1].Score)
}

func TestUnusableWeightsFallBackToTheDefaults(t *testing.T) {
	ix, q := indexOf(fact("a", "kayak")), query("kayaks")
	want := ix.Search(q)
	q.Weights = Weights{Relevance: math.NaN(), Recency: -1}
	assert.Equal(t, want, ix.Search(q))
}

func TestPendingRecordsAreFoundByWordsAlone(t *testing.T) {
	ix := indexOf(turn(1, 1, "a red kayak"), turn(1, 2, "good morning"), turn(2, 1, "a canoe", vector(1, 1)))
	hits := ix.Search(query("kayak", 1, 0))
	require.Equal(t, []Ref{{1, 1, ""}, {2, 1, ""}}, refsOf(hits))
	assert.Zero(t, hits[0].Score.Similarity)
	assert.Zero(t, hits[1].Score.Words)
	assert.InDelta(t, math.Sqrt(0.5), hits[1].Score.Similarity, 1e-3)
}

func TestExpiryFollowsTheWallClockAndPrecedesTheCut(t *testing.T) {
	until := func(t time.Time) func(*Record) { return func(r *Record) { r.ExpiresAt = t } }
	ix := indexOf(fact("expired", "kayak", until(now)), fact("lasting", "an old kayak", until(now.Add(time.Second))))
	for _, rankAt := range []time.Time{now.Add(-9 * day), now.Add(9 * day)} {
		q := query("kayak")
		q.Now, q.Limit = rankAt, 1
		assert.Equal(t, []Ref{{Fact: "lasting"}}, refsOf(ix.Search(q)))
	}
}

func TestScoresCompareAcrossIndexes(t *testing.T) {
	q := query("where is the spare key?", 1, 0)
	best := func(records ...Record) float64 { return indexOf(records...).Search(q)[0].Score.Total }
	const text = "I keep the spare key under the mat"
	filler := newCorpus(500, 6).records

	inTurns := best(append(filler, turn(99, 1, text, vector(2, 1)))...)
	asLoneFact := best(fact("a", text, vector(2, 1)))
	assert.InEpsilon(t, inTurns, asLoneFact, 0.1)
	assert.Less(t, best(fact("a", "I like lentil soup", vector(1, 10))), inTurns/3)
}

func TestAQueryIsEmbeddedWithoutItsSpeakersNames(t *testing.T) {
	ix := indexOf(turn(1, 1, "hi", by("Ada Byron")), turn(1, 2, "hi", by("Will")), turn(1, 3, "hi", by("billing")), turn(1, 4, "hi", by("Bill")))
	for query, want := range map[string]string{
		"Where is ada's kayak?": "Where is  kayak?", "Will Byron pay the billing fee?": "Will  pay the billing fee?", "Ada?": "Ada?", "Ask Adam": "Ask Adam",
	} {
		assert.Equal(t, want, WithoutSpeakers(query, ix.Speakers()))
	}
}
