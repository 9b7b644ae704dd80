package writepolicy

import (
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// turn is an eligible event, cut into statements.
type turn struct {
	index    int // among the gate's events
	event    memory.Event
	prompt   string // the end of the other side's turn just before, if any
	question string // the last question in prompt
	asks     bool   // the turn itself wants something of the listener
	findings []*finding
}

// finding is one statement of a turn, or a clause that was refused.
type finding struct {
	lift.Statement
	span    memory.Span
	refusal extractRule
	answer  bool // a short answer, worded with the help of the question
	first   bool // among the first statements of its turn, so that it may answer the question
	score   float64
	scored  bool
}

// open reports whether rules leave the finding to the model.
func (f *finding) open() bool {
	return f.refusal == "" && (f.Worth == lift.Unlikely || f.Worth == lift.Likely)
}

const (
	promptBytes = 600
	// maxStatementBytes passes over run-on text, which makes no readable fact.
	maxStatementBytes = 600
)

func readTurn(g *gate, i int) *turn {
	t := &turn{index: i, event: g.events[i]}
	if i > 0 && voiceOf(g.events[i-1]) != voiceOf(t.event) && (g.events[i-1].Role == memory.RoleAssistant || g.events[i-1].Role == memory.RoleUser) {
		t.prompt, t.question = lastQuestion(g.events[i-1].Text)
	}
	cited := g.read(i)
	for _, span := range cited.recalled {
		t.refuse(span, extractRule(ruleRecalled))
	}
	seen := map[string]bool{}
	for _, clause := range joinAssertions(cited.clauses) {
		if text := clause.Of(t.event.Text); !seen[text] {
			seen[text] = true
			t.read(clause, text)
		}
	}
	return t
}

// joinAssertions rejoins "I used to ski, but I don't any more", whose second half alone is mere chatter.
func joinAssertions(clauses []english.Clause) []english.Clause {
	var joined []english.Clause
	for _, clause := range clauses {
		last := len(joined) - 1
		if last >= 0 && joined[last].Sentence == clause.Sentence && joined[last].Mood == english.Assertion &&
			(clause.Mood == english.Assertion || clause.Mood == english.Chatter) {
			joined[last].End = clause.End
		} else {
			joined = append(joined, clause)
		}
	}
	return joined
}

func lastQuestion(text string) (prompt, question string) {
	prompt = blankOut(text, memory.RecalledSpans(text))
	prompt = strings.ToValidUTF8(prompt[max(len(prompt)-promptBytes, 0):], "")
	for _, clause := range english.Clauses(prompt) {
		if clause.Mood == english.Question {
			question = clause.Of(prompt)
		}
	}
	return prompt, question
}

func (t *turn) read(clause english.Clause, text string) {
	if clause.Mood == english.Assertion || clause.Mood == english.Chatter {
		if answer, ok := lift.Answer(t.question, text); ok && len(t.findings) == 0 {
			t.add(answer, clause.Span).answer = true
			return
		}
	}
	switch {
	case clause.Mood != english.Assertion:
		t.asks = t.asks || clause.Mood == english.Question
		t.refuse(clause.Span, extractRule(clause.Mood))
	case english.Foreign(english.Words(text)) && !english.AsksToRemember(english.Words(text)):
		t.refuse(clause.Span, ruleNotEnglish)
	case lift.Corrects(text):
		t.findings = append(t.findings, &finding{Statement: lift.Statement{Text: text}, span: clause.Span, refusal: ruleIncomplete})
	default:
		for _, s := range lift.Split(text) {
			t.add(t.complete(s), clause.Span)
		}
	}
}

// complete rewords a statement to say what holds now, and to name what it points at.
func (t *turn) complete(s lift.Statement) lift.Statement {
	if s = s.Present(); s.Dangles() {
		s = s.Resolve(t.previousText(len(t.findings)), t.question)
	}
	return s
}

// previousText returns the statement before the i-th finding, if there is one.
func (t *turn) previousText(i int) string {
	if i == 0 || t.findings[i-1].refusal != "" {
		return ""
	}
	return t.findings[i-1].Text
}

func (t *turn) add(s lift.Statement, clause memory.Span) *finding {
	f := &finding{Statement: s, span: memory.Span{Start: clause.Start + s.Span.Start, End: clause.Start + s.Span.End}, first: len(t.findings) < 2}
	if f.span.End <= f.span.Start {
		f.span = clause
	}
	if len(s.Text) > maxStatementBytes && !s.Remember {
		f.refusal = ruleRemark
	}
	// "Mostly documentaries" has no "I", but it does when it answers a question about the speaker.
	if s.Worth == lift.Remark && f.first && lift.AsksAboutListener(t.question) {
		f.Worth = lift.Unlikely
	}
	t.asks = t.asks || s.Worth == lift.Request
	t.findings = append(t.findings, f)
	return f
}

func (t *turn) refuse(span memory.Span, rule extractRule) {
	t.findings = append(t.findings, &finding{span: span, refusal: rule})
}
