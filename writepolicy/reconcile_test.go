package writepolicy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// eachPair offers each "earlier | later" line in both orders of arrival.
func eachPair(t *testing.T, pairs string, check func(later, label string, got writepolicy.Resolution, current []string)) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(pairs)) {
		earlier, later, ok := strings.Cut(strings.TrimSpace(line), " | ")
		require.True(t, ok, line)
		candidates := []writepolicy.Candidate{stated(earlier, 0), stated(later, 30)}
		for first := range candidates {
			var s shelf
			s.add(candidates[first])
			got := s.add(candidates[1-first])
			check(candidates[1].Fact.Text, fmt.Sprintf("%s | %s (first to arrive: %d)", earlier, later, first), got, s.current())
		}
	}
}

func TestRepeats(t *testing.T) {
	eachPair(t, `
		I don't eat meat | Meat is off the menu for me
		I don't eat meat | No meat for me
		Meat is off the menu for me | No meat for me
		The user lives in Oslo | I live in Oslo
		Lives in Oslo | i live in oslo!
		I moved to Lima | I live in Lima
		I really love jazz | User enjoys jazz
		I hate olives | I can't stand olives
		I have two kids | The user has 2 children
		My sister works at Initech | The user's sister works for Initech
		I'm 34 | I am 34 years old
		Prefers dark mode | I prefer dark mode
		I'm allergic to peanuts | User is allergic to peanuts
		京都に住んでいる | 京都に住んでいる。`,
		func(_, label string, got writepolicy.Resolution, current []string) {
			assert.Equal(t, memory.OutcomeReinforce, got.Outcome, label)
			assert.Len(t, current, 1, label)
		})
}

func TestClearChanges(t *testing.T) {
	eachPair(t, `
		I live in Oslo | I moved to Lima
		I live in Oslo | Last month we relocated to Lima
		I live in York | I live in New York
		I live in Oslo | I no longer live in Oslo
		I live in Oslo | I used to live in Oslo
		The user lives in Oslo | I'm based in Lima these days
		I drive a hatchback | I drive a van
		I drive a Honda | I sold my car
		I work at Initech | I got a new job at Globex
		I work at Initech | I left Initech
		I work at Initech | I quit my job at Initech
		I work at Initech | I joined Globex as a tester
		I'm a nurse | I'm a teacher now
		My name is Sam | My name is Alex
		Call me Sam | Call me Sammy
		I'm 34 | I just turned 35
		I'm single | I got married in June
		I'm vegetarian | I'm not vegetarian anymore
		I'm vegetarian | I went vegan
		My favourite colour is teal | Green is my favorite color
		My email is ada@example.com | My new email is ada@example.org
		My wife works at Initech | My wife works at Globex
		My son is 7 | My son just turned 8
		My manager is Priya | My manager is Tom now
		Always answer in French | Always answer in German
		Always use tabs | Never use tabs
		I enjoy jazz | I can't stand jazz now
		I love jazz | I don't like jazz any more
		I hate running | I've come to love running
		I like Calvino's novels | I used to like Calvino, but these days I prefer Borges
		I love Le Guin's prose | I don't like Ursula Le Guin anymore
		I like Borges | My favorite author used to be Borges
		I smoke a pack a day | I quit smoking
		I quit smoking | I smoke again
		I drink coffee every morning | I stopped drinking coffee
		I drink coffee every morning | I gave up coffee
		I eat meat | I don't eat meat
		I play tennis on Sundays | I no longer play tennis
		I have a dog | I don't have a dog anymore
		I use Vim | I switched from Vim to Emacs
		We decided to use Postgres | We decided to use MySQL instead of Postgres
		We decided to use Postgres | We decided to use MySQL instead
		I need to book the dentist | Take the dentist off my list
		I'm planning a trip to Rome | The Rome trip is cancelled
		I have to finish the tax return | The tax return is done
		I have 2 cats | I have 3 cats now
		The staging database is Postgres 14 | The staging database is now Postgres 16
		My flight is on Tuesday | My flight is on Friday, not Tuesday`,
		func(later, label string, got writepolicy.Resolution, current []string) {
			assert.Equal(t, []string{later}, current, label)
			assert.NotEmpty(t, got.Reason, label)
		})
}

func TestFactsThatHoldTogether(t *testing.T) {
	eachPair(t, `
		I teach at the college | I run the college chess club
		I live in Oslo | I visited Lima
		I live in Lima | I used to live in Oslo
		I live in Oslo | I grew up in Bergen
		I live in Oslo | My sister lives in Lima
		I live in Oslo | Alice lives in Lima
		I live in Oslo | I want to move to Lima
		I live in Oslo | I don't live in Lima
		I live in Oslo | I live in a small flat
		I live in Oslo | We moved to Postgres
		I live in Oslo | The office moved to Berlin
		I live in Oslo | I lived in Lima for a year
		I live in Oslo | I live in Oslo with my two cats
		I love Oslo | I left Oslo
		I work at Initech | I work at home on Fridays
		I work at Initech | I work as a tester
		I drive a van | I drive my kids to school
		I drive a van | My car is in the shop
		I like jazz | I like blues
		I like jazz | I like jazz piano from the fifties
		I like jazz | My brother hates jazz
		I love coffee ice cream | I don't like coffee anymore
		I like horror books | I don't like horror movies anymore
		I went to a jazz concert | I don't like jazz anymore
		I like tea | I used to drink tea as a child and I still do
		My favorite color is teal | My favorite food is ramen
		My sister Ana lives in Lima | My sister Bea moved to Quito
		I have a dog | I want a dog
		I don't have her recipe | I asked the new chef for a recipe and I cook from that recipe now
		I work hard | I lost all my work
		Ticket A-1041 is about billing | Ticket A-1042 is about billing
		Alice manages Bob | Bob manages Alice
		I know C++ | I know C#
		I take vitamin A | I take vitamin D
		I'm allergic to peanuts | I'm allergic to shellfish`,
		func(_, label string, got writepolicy.Resolution, current []string) {
			assert.Len(t, current, 2, label)
			assert.Empty(t, got.Conflicts, label)
		})
}

func TestPossibleChangesAreConflicts(t *testing.T) {
	eachPair(t, `
		My son is 7 | My son is 9
		I have 2 cats | I have 3 cats
		I live in Oslo | I live in Norway
		I'm a nurse | I'm a teacher
		I like jazz and blues | I don't like jazz anymore
		I love iced coffee | I hate coffee
		I drink green tea | I quit drinking
		I run the chess club | I stopped running
		We decided to use Postgres | We decided to use MySQL`,
		func(_, label string, got writepolicy.Resolution, current []string) {
			assert.Len(t, current, 2, label)
			assert.Equal(t, []string{"0"}, got.Conflicts, label)
			assert.Equal(t, "possible-conflict", got.Rule, label)
		})
}

func neighbourOf(c writepolicy.Candidate, id string, status memory.Status) writepolicy.Neighbour {
	c.Fact.ID, c.Fact.Lineage, c.Fact.Status = id, "lineage", status
	return writepolicy.Neighbour{Fact: c.Fact, Similarity: 0.99}
}

func TestSimilarityAndHintsNeverRetire(t *testing.T) {
	policy := writepolicy.Default()
	for earlier, later := range map[string]string{
		"I teach at the college": "I run the college chess club",
		"I prefer tea to coffee": "I prefer coffee to tea",
		"I met Daniela":          "I met Daniel",
	} {
		proposal := written(later)
		proposal.Contradicts = "old"
		got := policy.Reconcile(policy.Judge(proposal, nil, judgedAt), []writepolicy.Neighbour{neighbourOf(stated(earlier, 0), "old", memory.StatusCurrent)})
		assert.Equal(t, writepolicy.Resolution{Verdict: got.Verdict, Conflicts: []string{"old"}}, got, later)
	}
}

func TestAnExplicitKeyAlwaysCounts(t *testing.T) {
	var s shelf
	for _, write := range [][2]string{{"seat", "aisle"}, {"meal", "yes"}, {"upgrade", "yes"}, {"seat", "window"}} {
		proposal := written(write[1])
		proposal.Key = write[0]
		s.add(writepolicy.Default().Judge(proposal, nil, judgedAt))
	}
	assert.Equal(t, []string{"yes", "yes", "window"}, s.current())
}

func TestAPolicyAddsItsOwnKeys(t *testing.T) {
	policy := parsed(t, "keys: [editor]")
	old := neighbourOf(policy.Judge(written("My editor is Vim"), nil, spokenAt), "old", memory.StatusCurrent)
	got := policy.Reconcile(policy.Judge(written("My editor is Emacs"), nil, judgedAt), []writepolicy.Neighbour{old})
	assert.Equal(t, []string{"old"}, got.Rivals)

	old = neighbourOf(policy.Judge(written("I live in Oslo"), nil, spokenAt), "old", memory.StatusCurrent)
	assert.Empty(t, policy.Reconcile(policy.Judge(written("I live in Lima"), nil, judgedAt), []writepolicy.Neighbour{old}).Rivals)
}

func TestTrustAndPins(t *testing.T) {
	for _, test := range []struct {
		stored, offered memory.Source
		pinned, allowed bool
	}{
		{memory.SourceUser, memory.SourceTool, false, false},
		{memory.SourceUser, memory.SourceAgent, false, false},
		{memory.SourceAgent, memory.SourceUser, false, true},
		{memory.SourceAdmin, memory.SourceUser, false, true},
		{memory.SourceAdmin, memory.SourceUser, true, false},
		{memory.SourceUser, memory.SourceAdmin, true, true},
	} {
		ended := neighbourOf(stated("I live in Oslo", 0), "oslo", memory.StatusSuperseded)
		current := neighbourOf(stated("I live in Lima", 1), "lima", memory.StatusCurrent)
		current.Fact.Source, current.Fact.Pinned = test.stored, test.pinned
		for text, repeats := range map[string]string{"I live in Quito": "", "I live in Oslo": "oslo"} {
			candidate := stated(text, 2)
			candidate.Fact.Source = test.offered
			got := writepolicy.Default().Reconcile(candidate, []writepolicy.Neighbour{ended, current})
			want := writepolicy.Resolution{Verdict: got.Verdict, Conflicts: []string{"lima"}}
			rule := "outranked"
			if test.allowed {
				want, rule = writepolicy.Resolution{Verdict: got.Verdict, Repeats: repeats, Rivals: []string{"lima"}}, "same-key"
			}
			assert.Equal(t, want, got, "%+v %s", test, text)
			assert.Equal(t, rule, got.Rule)
		}
	}
}

func TestARepeatCountsAsALaterStatement(t *testing.T) {
	var s shelf
	s.add(stated("I live in Oslo", 0))
	s.add(stated("I live in Oslo", 150))
	assert.Equal(t, "stated-earlier", s.add(stated("I moved to Lima", 60)).Rule)
	assert.Equal(t, []string{"I live in Oslo"}, s.current())

	assert.Equal(t, memory.OutcomeSupersede, s.add(stated("I moved to Lima", 200)).Outcome)
	assert.Equal(t, []string{"I moved to Lima"}, s.current())
	assert.Len(t, s.facts, 2)
}

func TestADirectCorrectionEndsTheFactBeforeIt(t *testing.T) {
	var s shelf
	for day, text := range []string{"I like tea", "I moved to Lima", "Correction: Quito"} {
		s.add(stated(text, day))
	}
	assert.Equal(t, []string{"I like tea", "Correction: Quito"}, s.current())
}

func TestAHeldCandidateChangesNothing(t *testing.T) {
	policy := writepolicy.Default()
	held := policy.Judge(written("I have diabetes"), nil, judgedAt)
	require.Equal(t, memory.OutcomeHold, held.Outcome)
	for status, want := range map[memory.Status][2]string{
		memory.StatusCurrent: {"reinforce", "twin"}, memory.StatusHeld: {"hold", "twin"},
		memory.StatusSuperseded: {"hold", ""}, memory.StatusDeclined: {"hold", ""},
	} {
		got := policy.Reconcile(held, []writepolicy.Neighbour{
			neighbourOf(stated("I have diabetes", 0), "twin", status), neighbourOf(stated("I don't have diabetes", 1), "other", memory.StatusCurrent),
		})
		assert.Equal(t, want, [2]string{string(got.Outcome), got.Repeats}, status)
		assert.Empty(t, append(got.Rivals, got.Conflicts...), status)
	}
}

func TestFingerprint(t *testing.T) {
	of := func(subject, text string) string {
		return writepolicy.Fingerprint(memory.Fact{Subject: subject, Text: text})
	}
	assert.Equal(t, of("", "I don't like the rain"), of("", "Well, I really do NOT like rain!"))
	assert.NotEqual(t, of("", "Likes rain"), of("son", "Likes rain"))
	for a, b := range map[string]string{"It is 5 degrees": "It is -5 degrees", "Costs $5": "Costs €5", "Uses 1.10": "Uses 11.0", "Plan A": "Plan", "???": "!!!"} {
		assert.NotEqual(t, of("", a), of("", b), a)
	}
}

func BenchmarkReconcile(b *testing.B) {
	var neighbours []writepolicy.Neighbour
	for i := range 50 {
		neighbours = append(neighbours, neighbourOf(stated(fmt.Sprintf("I used to like route %d, but now I cycle along the canal", i), i), fmt.Sprint(i), memory.StatusCurrent))
	}
	candidate := stated("I moved to Lima last spring", 60)
	for b.Loop() {
		writepolicy.Default().Reconcile(candidate, neighbours)
	}
}
