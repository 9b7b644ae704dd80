package writepolicy

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// turn is an eligible event, cut into statements.
type turn struct {
	index      int // among the gate's events
	event      memory.Event
	prompt     string // the end of the other side's turn just before, if any
	question   string // the last question in prompt
	ownLast    string // the speaker's own turn before, if it is short
	working    bool   // it is part of a task: it asks for something, or follows a long answer
	social     bool   // the other side has just talked about itself, or is asked to, as between friends
	findings   []*finding
	classified bool             // the model scored its open findings
	clauses    []english.Clause // as the gate reads them
}

// finding is one statement of a turn, or a clause that was refused.
type finding struct {
	lift.Statement
	span    memory.Span
	refusal extractRule
	answer  bool // a short answer, worded with the help of the question
	first   bool // among the first statements of its turn, so that it may answer the question
	score   float64
}

// open reports whether rules leave the finding to the model.
func (f *finding) open() bool {
	return f.refusal == "" && (f.Worth == lift.Unlikely || f.Worth == lift.Likely)
}

const (
	// lookBack is how many events before a turn tell what sort of conversation it is in.
	lookBack    = 3
	promptBytes = 600
	// maxStatementBytes passes over run-on text, which makes no readable fact.
	maxStatementBytes = 600
)

func readTurn(g *gate, i int) *turn {
	t := &turn{index: i, event: g.events[i]}
	t.listen(g.events[max(i-lookBack, 0):i])
	cited := g.read(i)
	t.clauses = cited.clauses
	for _, span := range cited.recalled {
		t.refuse(span, extractRule(ruleRecalled))
	}
	t.social = t.social || !t.working && slices.ContainsFunc(cited.clauses, func(c english.Clause) bool {
		return c.Mood == english.Question && lift.AsksAboutLife(c.Of(t.event.Text))
	})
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

// listen reads what the other side has just said.
func (t *turn) listen(before []memory.Event) {
	for i, event := range before {
		if voiceOf(event) == voiceOf(t.event) && i >= len(before)-contextEvents && len(event.Text) <= maxStatementBytes {
			t.ownLast = blankOut(event.Text, memory.RecalledSpans(event.Text))
		}
		if voiceOf(event) == voiceOf(t.event) || event.Role != memory.RoleAssistant && event.Role != memory.RoleUser {
			continue
		}
		long := len(event.Text) > promptBytes
		t.social = t.social || !long && lift.Discloses(event.Text)
		if i == len(before)-1 {
			t.prompt, t.question = lastQuestion(event.Text)
			t.working = long
		}
	}
	t.working = t.working || len(t.event.Text) > promptBytes
	t.social = t.social && !t.working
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
			t.vouch(clause)
			return
		}
	}
	if clause.Mood == english.Question && lift.Read(text).Remember {
		clause.Mood = english.Assertion
		t.vouch(clause)
	}
	switch {
	case clause.Mood != english.Assertion:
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

// vouch tells the gate that a clause asserts something in spite of its form, as
// "Yes" does after "Are you vegetarian?", and "Can you remember that ...?" does.
func (t *turn) vouch(clause english.Clause) {
	if i, ok := slices.BinarySearchFunc(t.clauses, clause.Start, func(c english.Clause, start int) int { return c.Start - start }); ok {
		t.clauses[i].Mood = english.Assertion
	}
}

// complete rewords a statement to say what holds now, and to name what it points at.
func (t *turn) complete(s lift.Statement) lift.Statement {
	if s = s.Present(); s.Dangles() {
		var previous string
		if n := len(t.findings); n > 0 && t.findings[n-1].span.End-t.findings[n-1].span.Start <= maxStatementBytes {
			previous = t.findings[n-1].span.Of(t.event.Text)
		}
		s = s.Resolve(previous, t.question, t.ownLast)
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
	// People drop the "I" when they chat, or answer a question about themselves: "Mostly documentaries".
	if s.Worth == lift.Remark && f.first && !s.Exclaims() && (t.social || lift.AsksAboutListener(t.question)) {
		f.Worth = lift.Unlikely
	}
	t.working = t.working || s.Worth == lift.Request && !t.social
	t.findings = append(t.findings, f)
	return f
}

func (t *turn) refuse(span memory.Span, rule extractRule) {
	t.findings = append(t.findings, &finding{span: span, refusal: rule})
}
