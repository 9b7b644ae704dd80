package writepolicy_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
	"github.com/carryover-memory/carryover/writepolicy/internal/dates"
)

// awkwardText joins pieces that the rules react to, in any order.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		" ", " ", " ", ". ", ", ", "?", "\n", `"`, "'", "“", "```", ":", "=", "-", "@", "(", ")", "\x00", "İ", "京都", "é", "🙂", "I", "I'm", "my", "not", "if", "maybe",
		"and", "is", "said", "live in Oslo", "have asthma", "allergic", "do you", "yesterday", "last", "week", "2", "days ago", "password", "my password is ",
		"pin", "4821", "hunter2", "token", "Bearer ", "://a:", "[REDACTED]", "ann@example.org", madeUpToken, madeUpCard,
		memory.RecalledOpen, memory.RecalledItem, memory.RecalledClose,
	})
	return strings.Join(rapid.SliceOfN(rapid.OneOf(pieces, pieces, pieces, rapid.StringN(0, 3, -1)), 0, 24).Draw(t, "pieces"), "")
})

// forAwkwardTexts checks a property on the same texts in every run.
func forAwkwardTexts(t *testing.T, check func(text, other string)) {
	t.Helper()
	for seed := range 3000 {
		check(awkwardText.Example(seed), awkwardText.Example(seed+1))
	}
}

func TestRedactionIsIdempotent(t *testing.T) {
	policy := parsed(t, `{payloads: redact, redact: {emails: true, phones: true, patterns: {odd: 'D\]\W'}}}`)
	forAwkwardTexts(t, func(text, other string) {
		once, _ := writepolicy.Default().Redact(text)
		twice, rules := writepolicy.Default().Redact(once)
		require.Equal(t, once, twice, "%q", text)
		require.Empty(t, rules)
		require.True(t, utf8.ValidString(once), "%q", text)
		require.NotContains(t, once, madeUpToken)

		document, err := json.Marshal(map[string]any{other: []any{text, 4821}, "pin": other})
		require.NoError(t, err)
		screened, err := policy.ScreenPayload(document)
		require.NoError(t, err)
		require.True(t, json.Valid(screened), "%s", document)
		require.NotContains(t, string(screened), madeUpToken)
	})
}

func TestDatesOnlyAdd(t *testing.T) {
	forAwkwardTexts(t, func(text, _ string) {
		once := dates.Resolve(text, spokenAt)
		require.Equal(t, once, dates.Resolve(once, spokenAt), "%q", text)
		require.Equal(t, dates.Strip(text), dates.Strip(once))
	})
}

func TestTheGateYieldsOnlySoundText(t *testing.T) {
	forAwkwardTexts(t, func(text, other string) { requireSoundGate(t, text, other) })
}

func FuzzGate(f *testing.F) {
	f.Add(typicalTurn, "My password is hunter2; Sam's asthma is worse, if I recall")
	f.Fuzz(func(t *testing.T, text, other string) {
		requireSoundGate(t, strings.ToValidUTF8(text, ""), strings.ToValidUTF8(other, ""))
	})
}

func requireSoundGate(t *testing.T, text, other string) {
	t.Helper()
	policy := writepolicy.Default()
	events := dialogue("user|"+other, "user|"+text)
	for _, proposal := range []writepolicy.Proposal{written(text), proposed(events, "", text), proposed(events, "", other), proposed(events, "I", text)} {
		got := policy.Judge(proposal, events, judgedAt)
		require.NotEmpty(t, got.Reason, got.Rule)
		require.True(t, utf8.ValidString(got.Fact.Text))
		require.NotContains(t, got.Fact.Text, madeUpToken)
		for _, evidence := range got.Fact.Evidence {
			requireSoundSpan(t, text, evidence.Span)
		}
	}

	m := mentionsOf(other)
	for _, event := range events {
		for _, span := range m.In(event) {
			requireSoundSpan(t, event.Text, span)
		}
	}

	summary := policy.Summarize(events, nil)
	require.LessOrEqual(t, len(summary), 600)
	require.True(t, utf8.ValidString(summary))
	require.NotContains(t, summary, madeUpToken)
}

func requireSoundSpan(t *testing.T, text string, span memory.Span) {
	t.Helper()
	require.True(t, 0 <= span.Start && span.Start <= span.End && span.End <= len(text) && utf8.ValidString(span.Of(text)), "%v of %q", span, text)
}

const typicalTurn = "Thanks, that helps. I moved to Lima last month, and the key thing is that they keep my desk near a window. Any tips?"

// BenchmarkGate reads a typical turn, and the largest allowed in shapes that could be slow.
func BenchmarkGate(b *testing.B) {
	policy := writepolicy.Default()
	var facts writepolicy.Mentions
	for i := range 300 {
		facts.Add(memory.Fact{ID: strconv.Itoa(i), Text: "I keep " + strconv.Itoa(i) + " bees in Lima"})
	}
	fill := func(piece string) string { return strings.Repeat(piece, memory.MaxEventTextBytes/len(piece)) }
	for _, input := range []struct{ name, text string }{
		{"turn", typicalTurn}, {"prose", fill(typicalTurn + " ")}, {"encoded", fill(noise + "+sk/eyKey")}, {"keys", fill("api_key=" + noise[:12] + " ")},
		{"labels", fill("my password is ")}, {"prefixes", fill("eyJ-sk-://a:")}, {"digits", fill("4111 ")}, {"conjunctions", fill("and so, if I ")}, {"unspaced", fill("京都")},
	} {
		events := dialogue(input.text)
		for _, step := range []struct {
			name string
			run  func()
		}{
			{"Redact", func() { policy.Redact(input.text) }},
			{"Judge", func() { policy.Judge(proposed(events, input.text[:60], "User moved to Lima"), events, judgedAt) }},
			{"Mentions", func() { facts.In(events[0]) }},
			{"Summarize", func() { policy.Summarize(events, nil) }},
		} {
			b.Run(step.name+"/"+input.name, func(b *testing.B) {
				for b.Loop() {
					step.run()
				}
			})
		}
	}
}
