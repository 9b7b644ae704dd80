package english

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
)

// Clause is a part of a sentence that has one mood.
type Clause struct {
	memory.Span
	Sentence memory.Span
	Mood     Mood
}

// Clauses reads a whole turn. A sentence stays in one piece unless its mood
// changes, as in "I'm vegan, any ideas?". Code, quoted passages, role-play and
// suppositions colour the sentences that they cover.
func Clauses(text string) []Clause {
	var clauses []Clause
	frames := newFrames(text)
	for _, sentence := range Sentences(text) {
		tokens := Tokens(sentence.Of(text))
		words := WordsOf(tokens)
		if mood := frames.moodOf(sentence, words); mood != Assertion {
			clauses = append(clauses, Clause{sentence, sentence, mood})
			continue
		}
		for _, clause := range split(sentence.Of(text), tokens, words) {
			clause.Start += sentence.Start
			clause.End += sentence.Start
			clause.Sentence = sentence
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

// split cuts a sentence wherever a clause may start, then joins the pieces
// whose moods agree.
func split(sentence string, tokens []Token, words []string) []Clause {
	if Foreign(words) {
		return splitForeign(sentence)
	}
	var clauses []Clause
	add := func(span memory.Span, mood Mood) {
		if last := len(clauses) - 1; last >= 0 && clauses[last].Mood == mood {
			clauses[last].End = span.End
		} else {
			clauses = append(clauses, Clause{Span: span, Mood: mood})
		}
	}
	first, start, asked := 0, 0, false
	for i := 1; i < len(tokens); i++ {
		if tokens[i].Start == tokens[i-1].Start {
			continue
		}
		gap := sentence[tokens[i-1].End:tokens[i].Start]
		if !startsClause(words[first:i], gap, words[i:]) {
			continue
		}
		mood := moodOf(words[first:i], false)
		asked = asked || mood == Question
		add(memory.Span{Start: start, End: tokens[i-1].End}, mood)
		first, start = i, tokens[i].Start
	}
	// When an earlier clause asked, the question mark is that clause's.
	marked := hasQuestionMark(sentence) && (!asked || !speakerSubject.Starts(leadIns.Trim(words[first:])) && !grounds.Starts(words[first:]))
	add(memory.Span{Start: start, End: len(sentence)}, moodOf(words[first:], marked))
	return clauses
}

// splitForeign goes by punctuation alone: a question mark covers the last
// phrase, or what follows "¿", and the rest is taken as stated.
func splitForeign(sentence string) []Clause {
	whole := memory.Span{End: len(sentence)}
	if !hasQuestionMark(sentence) {
		return []Clause{{Span: whole, Mood: Assertion}}
	}
	cut := strings.Index(sentence, "¿")
	if cut < 0 {
		cut = strings.LastIndexAny(sentence, ",，、،")
	}
	if cut <= 0 {
		return []Clause{{Span: whole, Mood: Question}}
	}
	return []Clause{{Span: Trim(sentence, memory.Span{End: cut}), Mood: Assertion}, {Span: memory.Span{Start: cut, End: whole.End}, Mood: Question}}
}

// OnlyAsks reports whether text ends in a question mark and states nothing.
func OnlyAsks(text string) bool {
	return hasQuestionMark(text) && !slices.ContainsFunc(Clauses(text), func(c Clause) bool { return c.Mood != Question && c.Mood != Chatter })
}

func hasQuestionMark(sentence string) bool {
	tail := sentence[len(strings.TrimRight(sentence, `.!?？؟"'”’)* `)):]
	return strings.ContainsAny(tail, "?？؟")
}

var (
	speakerSubject = NewPhrases("i, my, we, our")
	speech         = NewPhrases("said|says|wrote|writes|texted")
	contrast       = NewPhrases("but, though, although, however")
	grounds        = NewPhrases("since|because|as|cause|considering|given i|my|we, given|considering that i|my|we")
	// These introduce a statement inside a question.
	reminders = NewPhrases(`remember|note|mention|mentioned|know that, remember|mention, in mind that, in mind, tell you,
		tell you that, did you know`)
	// These open a question even when no punctuation comes before them.
	runOnQuestions = NewPhrases(`how|what about you|yourself|u|yours, how are you|u, what|where|how do|did you|u, what is your|yours,
		what are your|you, what kind|type|sort of, do|did you|u like|have|enjoy|know|ever|play|work|live|want|watch|go, are you|u,
		have you ever|been, can|could|would you, any ideas|tips|suggestions|recommendations|advice, hbu, wbu`)
	greetings    = NewPhrases("how are you, how are you doing|today, how are you doing today, what is up, how is it going")
	tagQuestions = NewPhrases(`you, u, yourself, and you|u|yourself|yours, yours, right, no, eh, huh, ok, okay, remember, you know,
		any, anything, thoughts, ideas, suggestions, want to, got any, know any, ever`)
	embedding = NewSet("know knows tell wonder wondering sure see ask asked of about on what how where why when who which so neither nor")
)

// startsClause reports whether a new clause starts with after, given the
// clause so far and the punctuation between them.
func startsClause(before []string, gap string, after []string) bool {
	opening := leadIns.Trim(before)
	paused := strings.ContainsAny(gap, ",;:—–(") || strings.Contains(gap, "- ") || strings.Contains(gap, "..")
	switch {
	case len(opening) == 0 || suppositions.Starts(opening):
		return false
	case contrast.Starts(after) && len(after) > 2, strings.Contains(gap, ";"):
		return true
	case opensQuestion(opening):
		return statementFollows(opening, paused, after)
	case paused && questionFollows(after):
		return true
	case conditions.Starts(opening):
		return false
	case paused || after[0] == "and" || after[0] == "so":
		return moodMayChange(opening, leadIns.Trim(after))
	}
	return runOnQuestions.Starts(after) && !embedding[before[len(before)-1]] && !embedding[opening[0]]
}

// statementFollows finds the speaker's own statement within or after a question.
func statementFollows(question []string, paused bool, after []string) bool {
	if paused && speakerSubject.Starts(leadIns.Trim(after)) || grounds.Starts(after) {
		return true
	}
	return speakerSubject.Starts(after) && (reminders.Suffix(question) > 0 || greetings.Prefix(question) == len(question))
}

func questionFollows(after []string) bool {
	tag := tagQuestions.Prefix(after)
	return opensQuestion(leadIns.Trim(after)) || tag == len(after) || tag > 0 && len(after) < 8 && after[0] != "you" && !FirstPerson(after[:2])
}

func moodMayChange(opening, rest []string) bool {
	return speakerSubject.Starts(rest) && len(opening) > 1 && !hedges.Starts(opening) && speech.Suffix(opening) == 0 ||
		hedges.Starts(rest) && len(rest) > 2 || conditions.Starts(rest) && len(rest) > 4 || opensQuestion(rest)
}
