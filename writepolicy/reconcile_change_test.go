package writepolicy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

func TestChangesInIndirectWords(t *testing.T) {
	eachPair(t, `
		I adore Victorian novels | My fondness for Victorian novels has rather faded
		I love board games | The magic of board games is gone for me
		I enjoy Dickens' novels | Dickens has lost his charm for me
		I love cold, snowy destinations | Snowy destinations no longer hold much appeal
		I'm keen on science fiction | Science fiction and I have drifted apart
		I love punk rock | Punk rock isn't something I enjoy anymore
		I like war documentaries | I'm over war documentaries
		I love Paris | I've fallen out of love with Paris
		I love spicy food | I find myself avoiding spicy food lately
		I love animated films | I don't watch animated films much anymore
		I enjoy snorkeling | Snorkeling used to be my favorite thing
		I enjoy alpine regions | I was really into alpine regions for a while, but now I prefer the coast
		I enjoy travel memoirs | I used to read travel memoirs all the time, but I don't anymore
		I love opera | I listen to folk now, a change from my old love of opera
		I dislike heist movies | Heist movies have won me over
		I dislike self-help books | I used to roll my eyes at self-help books, but now I enjoy them
		I'm not into poetry | I've developed a real appreciation for poetry
		I like Tarantino's movies | Remove Tarantino from my favourites
		I track my tasks in Trello | I replaced Trello with Linear
		I have to submit the grant report | I submitted the grant report yesterday
		I need to send the invoice to Karl | I've sent the invoice to Karl
		Add buying printer ink to my to-do list | I bought the printer ink
		I need to organise the garage | Mark the garage task as complete
		I aim to sleep 7 hours a night | I'm changing my sleep target to 8 hours`,
		func(later, label string, _ writepolicy.Resolution, current []string) {
			assert.Equal(t, []string{later}, current, label)
		})
}

func TestWordsOfChangeAboutSomethingElseRetireNothing(t *testing.T) {
	eachPair(t, `
		I have a car | I'm going to Leeds by train, not car
		I drink coffee every morning | Today I had tea instead of coffee
		I love Paris | I don't like Paris traffic anymore
		I love coffee | I don't enjoy coffee in the evening anymore
		I enjoy cooking | I'm tired of cooking shows
		I love my blue jeans | My blue jeans have faded
		I love chess | My interest in chess hasn't faded at all
		I love Lisbon | Lisbon is not my home anymore
		I love Tokyo | Tokyo feels overwhelming now that it's tourist season
		I love Chicago | I used to visit Chicago a lot, but now I prefer staying home
		I love Mozart | I loved Mozart as a child, but now I also enjoy Brahms
		I have a Kindle | I finished the book on my Kindle
		I love Italy | I'm over in Italy for work
		I love cheese | I avoid cheese
		I use Python at work | I dropped Python 2 support
		I'm learning French | I finished my French lesson
		I want to visit Japan | I visited Japan in 2010
		I aim to run 5 km a day | I ran 5 km today
		My goal is to save 500 a month | My new goal is to read 20 books
		Node 1 has 4 cores | Node 2 now has 8 cores
		The limit for tenant 4 is 10 | The limit for tenant 5 is now 20
		Task 2 is done | The new budget for project 2 is 200
		Opera feels stale to me now | Opera feels too expensive to me now`,
		func(_, label string, _ writepolicy.Resolution, current []string) {
			assert.Len(t, current, 2, label)
		})
}

func TestAnEndingIsExtractedHoweverSlightItLooks(t *testing.T) {
	withAndWithoutModel(t, func(t *testing.T, embed writepolicy.EmbedFunc) {
		t.Helper()
		for earlier, turns := range map[string]string{
			"I drive a Civic":                    "Sold the Civic last week.",
			"I need to return the library books": "Library books returned!",
			"I love heavy metal":                 "Heavy metal? I used to love it, but it's too loud for me now.",
			"I like jazz":                        "I used to like jazz, but I've realized I prefer soul.",
			"I like Cate Blanchett":              "assistant|Are you still a fan of Cate Blanchett?\nNot anymore.",
			"I like Hemingway":                   "I've been rereading Hemingway.\nassistant|And?\nI just don't enjoy him any more.",
		} {
			var s shelf
			s.add(stated(earlier, -30))
			batch := writepolicy.Batch{Events: dialogue(strings.Split(turns, "\n")...), Known: s.facts}
			for _, candidate := range extracted(t, embed, batch) {
				if candidate.Outcome == memory.OutcomeStore {
					s.add(candidate)
				}
			}
			assert.NotContains(t, s.current(), earlier)
		}
	})
}

func TestARetractedFactComesBackOnlyWithTrust(t *testing.T) {
	for source, want := range map[memory.Source][]string{memory.SourceAgent: nil, memory.SourceUser: {"I like tea"}} {
		var s shelf
		s.add(stated("I like tea", 0))
		s.state(memory.Statement{FactID: "0", Ends: memory.StatusRetracted, Source: memory.SourceAdmin, StatedAt: spokenAt.Add(time.Hour)})
		s.fact("0").Source = memory.SourceAdmin

		again := stated("I like tea", 2)
		again.Fact.Source = source
		require.Equal(t, "0", s.add(again).Repeats, source)
		assert.Equal(t, want, s.current(), source)
	}
}

func TestAnUntrustedRepeatOfARetractedFactEndsNothing(t *testing.T) {
	retracted := neighbourOf(stated("I live in Oslo", 0), "oslo", memory.StatusRetracted)
	current := neighbourOf(stated("I live in Lima", 1), "lima", memory.StatusCurrent)
	again := stated("I live in Oslo", 2)
	current.Fact.Lineage, current.Fact.Source, again.Fact.Source = "other", memory.SourceAgent, memory.SourceAgent

	got := writepolicy.Default().Reconcile(again, []writepolicy.Neighbour{retracted, current})
	assert.Equal(t, writepolicy.Resolution{Verdict: got.Verdict, Repeats: "oslo", Conflicts: []string{"lima"}}, got)
}

func TestARedactedSecretLeavesNoFact(t *testing.T) {
	withAndWithoutModel(t, func(t *testing.T, embed writepolicy.EmbedFunc) {
		t.Helper()
		for _, turn := range []string{"My password is hunter2xyz.", "my login is ann / hunter2", "My password is not tulip88, it's Rose99x"} {
			redacted, _ := writepolicy.Default().Redact(turn)
			assert.Empty(t, keptTexts(extracted(t, embed, writepolicy.Batch{Events: dialogue(redacted)})), turn)
		}
	})
}
