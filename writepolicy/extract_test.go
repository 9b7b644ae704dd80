package writepolicy_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

func TestExtractKeepsWhatLasts(t *testing.T) {
	tests := []struct {
		turn, text   string
		kind         memory.Kind
		subject, key string
	}{
		{"Oh, by the way, I live in Oslo.", "I live in Oslo", memory.KindProfile, "", "home"},
		{"i work at initech btw", "I work at initech", memory.KindProfile, "", "employer"},
		{"I drive a van.", "I drive a van", memory.KindProfile, "", "vehicle"},
		{"My son is 7.", "My son is 7", memory.KindProfile, "son", "age"},
		{"My older sister lives in Lima!", "My older sister lives in Lima", memory.KindProfile, "sister", "home"},
		{"Our dog's name is Biscuit", "Our dog's name is Biscuit", memory.KindProfile, "dog", "name"},
		{"I'm vegan, can you suggest a dinner?", "I'm vegan", memory.KindProfile, "", "diet"},
		{"I'm allergic to penicillin.", "I'm allergic to penicillin", memory.KindProfile, "", ""},
		{"I ran a marathon yesterday", "I ran a marathon yesterday (2021-02-28)", memory.KindProfile, "", ""},
		{"I teach at the college", "I teach at the college", memory.KindProfile, "", ""},
		{"I run the college chess club", "I run the college chess club", memory.KindProfile, "", ""},
		{"I want to swim 3 km a week this year.", "I want to swim 3 km a week this year (2021)", memory.KindProfile, "", ""},
		{"Talking of food, I can't stand liquorice.", "I can't stand liquorice", memory.KindPreference, "", ""},
		{"My favourite colour is teal", "My favourite colour is teal", memory.KindPreference, "", "favorite_color"},
		{"I don't eat meat", "I don't eat meat", memory.KindProfile, "", ""},
		{"Meat is off the menu for me", "Meat is off the menu for me", memory.KindPreference, "", ""},
		{"No meat for me", "No meat for me", memory.KindPreference, "", ""},
		{"Always answer in French.", "Always answer in French", memory.KindInstruction, "", "reply_language"},
		{"Please call me Sam", "Please call me Sam", memory.KindInstruction, "", "nickname"},
		{"From now on, use metric units.", "From now on, use metric units", memory.KindInstruction, "", ""},
		{"Never push to main without asking.", "Never push to main without asking", memory.KindInstruction, "", ""},
		{"OK, we decided to use Postgres.", "We decided to use Postgres", memory.KindDecision, "", ""},
		{"Let's go with the annual plan.", "Let's go with the annual plan", memory.KindDecision, "", ""},
		{"We deploy with Terraform on AWS.", "We deploy with Terraform on AWS", memory.KindKnowledge, "", ""},
		{"Remember that the spare key is under the blue pot.", "The spare key is under the blue pot", memory.KindKnowledge, "", ""},
		{"Could you remember that standup is at 9:15?", "Standup is at 9:15", memory.KindKnowledge, "", ""},
		{"Take the dentist off my list", "Take the dentist off my list", memory.KindKnowledge, "", ""},
		{"I used to live in Oslo, but now I live in Lima.", "Now I live in Lima", memory.KindProfile, "", "home"},
		{"I used to like opera, but I don't enjoy it anymore.", "I don't enjoy opera anymore", memory.KindPreference, "", ""},
	}
	withAndWithoutModel(t, func(t *testing.T, embed writepolicy.EmbedFunc) {
		t.Helper()
		for _, test := range tests {
			candidates := extracted(t, embed, writepolicy.Batch{Events: dialogue(test.turn)})
			if !assert.Equal(t, []string{test.text}, keptTexts(candidates), test.turn) {
				continue
			}
			for _, c := range candidates {
				if c.Outcome != memory.OutcomeReject {
					assert.Equal(t, []any{test.kind, test.subject, test.key}, []any{c.Fact.Kind, c.Fact.Subject, c.Fact.Key}, test.turn)
				}
			}
		}
	})
}

func TestExtractExplainsWhatItDrops(t *testing.T) {
	tests := map[string]string{
		"ok thanks":                             "chatter",
		"Where do I live?":                      "question",
		"If I were rich I'd live in Monaco":     "hypothetical",
		"I might move to Berlin":                "hedge",
		`My boss said "I hate Mondays".`:        "quotation",
		"Write me a poem about autumn":          "request",
		"I need help with my essay":             "request",
		"I'm tired today":                       "reaction",
		"I appreciate the explanation":          "reaction",
		"I love that suggestion":                "reaction",
		"Bridges are marvels of engineering.":   "general-remark",
		"I think the economy will recover soon": "not-lasting",
		"Vivo en Sevilla con mi perro":          "not-english",
		"我住在京都":                                 "not-english",
		"Correction: Quito":                     "incomplete",
		recalledBlock("I live in Oslo"):         "recalled-context",
	}
	withAndWithoutModel(t, func(t *testing.T, embed writepolicy.EmbedFunc) {
		t.Helper()
		for turn, rule := range tests {
			candidates := extracted(t, embed, writepolicy.Batch{Events: dialogue(turn, "assistant|I am allergic to cats", "system|I live in Oslo")})
			if assert.Len(t, candidates, 1, turn) {
				assert.Equal(t, rule, candidates[0].Rule, turn)
				assert.Equal(t, memory.OutcomeReject, candidates[0].Outcome, turn)
				assert.NotEmpty(t, candidates[0].Reason, turn)
			}
		}
	})
}

func TestTheModelDropsWhatOnlySoundsPersonal(t *testing.T) {
	events := dialogue("I reran the script and got the same traceback.", "I felt really moved by all of that.", "I restore antique furniture.")
	assert.Contains(t, keptTexts(extracted(t, nil, writepolicy.Batch{Events: events})), "I reran the script and got the same traceback")
	assert.Equal(t, []string{"I restore antique furniture"}, keptTexts(extracted(t, embedtest.Encoder(t).Embed, writepolicy.Batch{Events: events})))
}

func TestExtractUsesContext(t *testing.T) {
	tests := []struct{ turns, want []string }{
		{[]string{"assistant|Where do you live?", "Oslo"}, []string{"I live in Oslo"}},
		{[]string{"assistant|What's your favourite film?", "Probably Alien."}, []string{"My favourite film is Alien"}},
		{[]string{"assistant|How old are you?", "34"}, []string{"I am 34"}},
		{[]string{"assistant|What should I call you?", "Sam"}, []string{"Call me Sam"}},
		{[]string{"assistant|What do you do for a living?", "Electrician"}, []string{"I work as an Electrician"}},
		{[]string{"assistant|How many children do you have?", "Three"}, []string{"I have Three children"}},
		{[]string{"assistant|Are you vegetarian?", "Yes"}, []string{"I am vegetarian"}},
		{[]string{"assistant|Do you have any pets?", "No."}, []string{"I don't have any pets"}},
		{[]string{"assistant|Do you want me to continue?", "Yes"}, nil},
		{[]string{"assistant|Where do you live?", "why?"}, nil},
		{[]string{"assistant|Do you like sushi?", "I love it!"}, []string{"I love sushi"}},
		{[]string{"My wife Maria is a dentist. She loves hiking."}, []string{"My wife Maria is a dentist", "My wife loves hiking"}},
		{[]string{"My card number is 4111 1111 1111 1111, use it for the order."}, nil},
		{[]string{"I have a sister. She lives in Lima."}, []string{"I have a sister", "My sister lives in Lima"}},
		{[]string{"My name is Ada and I live in Oslo and work at Initech."}, []string{"My name is Ada", "I live in Oslo", "I work at Initech"}},
		{[]string{"My wife and I live in Oslo."}, []string{"My wife and I live in Oslo"}},
		{[]string{"I moved to Lima", "assistant|Noted.", "Correction: Quito"}, []string{"I moved to Lima", "I moved to Quito"}},
		{[]string{"Remember that my flight is on Tuesday", "Sorry, I meant Friday"}, []string{"My flight is on Tuesday", "My flight is on Friday, not Tuesday"}},
		{[]string{"I love Calvino.", "assistant|What do you like about Calvino?", "I love how he plays with form."}, []string{"I love Calvino", "I love Calvino"}},
	}
	withAndWithoutModel(t, func(t *testing.T, embed writepolicy.EmbedFunc) {
		t.Helper()
		for _, test := range tests {
			events := dialogue(test.turns...)
			assert.Equal(t, test.want, keptTexts(extracted(t, embed, writepolicy.Batch{Events: events})), test.turns)

			var oneByOne []string
			for i := range events {
				oneByOne = append(oneByOne, keptTexts(extracted(t, embed, writepolicy.Batch{Before: events[:i], Events: events[i : i+1]}))...)
			}
			assert.Equal(t, test.want, oneByOne, "one event a batch: %q", test.turns)
		}
	})
}

func TestACorrectionReachesAnotherConversation(t *testing.T) {
	var s shelf
	s.add(stated("I live in Oslo", -20))
	s.add(stated("I moved to Lima", -10))
	for _, c := range extracted(t, nil, writepolicy.Batch{Events: dialogue("Correction: Quito"), Known: s.facts[1:]}) {
		s.add(c)
	}
	assert.Equal(t, []string{"I moved to Quito"}, s.current())
}

func TestSpeakersAreKeptApart(t *testing.T) {
	events := dialogue("I live in Oslo", "I live in Lima", "My son is 7", "I moved to Quito")
	for i, speaker := range []string{"Noor", "Ben", "Ben", "Noor"} {
		events[i].Speaker = speaker
	}
	var s shelf
	for _, c := range extracted(t, nil, writepolicy.Batch{Events: events}) {
		s.add(c)
	}
	assert.Equal(t, []string{"Ben: I live in Lima", "Ben: My son is 7", "Noor: I moved to Quito"}, s.current())
}

func TestAHugeTurnCostsFewEmbeddings(t *testing.T) {
	var turn strings.Builder
	for i := 0; turn.Len() < 100<<10; i++ {
		fmt.Fprintf(&turn, "I checked row %d of the export. The totals on page %d were fine.\n", i, i)
	}
	turn.WriteString("I keep alpacas on a smallholding.")
	encoder, calls, embedded := embedtest.Encoder(t), 0, 0
	candidates := extracted(t, func(ctx context.Context, texts []string) ([][]float32, error) {
		calls, embedded = calls+1, embedded+len(texts)
		return encoder.Embed(ctx, texts)
	}, writepolicy.Batch{Events: dialogue(turn.String())})

	assert.Equal(t, []string{"I keep alpacas on a smallholding"}, keptTexts(candidates))
	assert.Equal(t, 1, calls)
	assert.LessOrEqual(t, embedded, 64)
	assert.Less(t, len(candidates), 5, "each rule is reported once")

	byRules := keptTexts(extracted(t, nil, writepolicy.Batch{Events: dialogue(turn.String())}))
	assert.Contains(t, byRules, "I keep alpacas on a smallholding")
	assert.LessOrEqual(t, len(byRules), 40)
}

func TestExtractReportsAFailingModel(t *testing.T) {
	down := errors.New("down")
	for want, embed := range map[string]writepolicy.EmbedFunc{
		"down":            func(context.Context, []string) ([][]float32, error) { return nil, down },
		"0 vectors for 1": func(context.Context, []string) ([][]float32, error) { return nil, nil },
		"384 dimensions":  func(context.Context, []string) ([][]float32, error) { return [][]float32{{1}}, nil },
	} {
		_, err := writepolicy.Default().Extract(t.Context(), writepolicy.Batch{Events: dialogue("I keep bees")}, embed, judgedAt)
		require.ErrorContains(t, err, want)
	}
}

func TestImportanceRanksTurns(t *testing.T) {
	rising := dialogue("ok thanks", "assistant|I live in a data centre.", "How do tides work?", "I went to the cinema", "I love jazz",
		"I live in Oslo", strings.Repeat("Filler text here. ", 5000)+"I'm allergic to nuts.")
	for i := 1; i < len(rising); i++ {
		assert.Greater(t, writepolicy.Importance(rising[i]), writepolicy.Importance(rising[i-1]), "%.40s", rising[i].Text)
	}
}

func BenchmarkImportance(b *testing.B) {
	event := dialogue("Thanks, that helps. I moved to Lima last year, and my sister works at a bakery there. Any tips on the buses?")[0]
	for b.Loop() {
		writepolicy.Importance(event)
	}
}

func BenchmarkExtractMebibyte(b *testing.B) {
	for name, unit := range map[string]string{"prose": "I checked row %d and I like it, but my son is away. ", "run-on": "i like %d and my dog and "} {
		var text strings.Builder
		for i := 0; text.Len() < memory.MaxEventTextBytes; i++ {
			fmt.Fprintf(&text, unit, i)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := writepolicy.Default().Extract(b.Context(), writepolicy.Batch{Events: dialogue(text.String())}, nil, judgedAt)
				require.NoError(b, err)
			}
		})
	}
}
