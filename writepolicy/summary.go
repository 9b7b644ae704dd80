package writepolicy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/dates"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/wording"
)

const (
	maxSummaryBytes     = 600
	maxSummaryLineBytes = 220
	maxSummaryLines     = 6
	// A turn makes its point early, or last. The midst of a long one is only screened.
	summaryLinesPerEnd = 8
)

// summaryLine is a sentence that a summary may use.
type summaryLine struct {
	event   int
	span    memory.Span
	asks    bool // it is a question or a request
	wording wording.Sentence
	score   float64
	text    string // as the summary would have it, without its speaker
}

// Summarize picks a few sentences that tell what the user wanted and said, and
// the assistant's main answer. They come in order, attributed, in at most 600
// bytes. It leaves out system and tool text, recalled context, what the policy
// would hold or never store, and whatever omit, which may be nil, finds.
func (p *Policy) Summarize(events []memory.Event, omit *Mentions) string {
	var users, answers []*summaryLine
	for _, line := range p.summaryLines(events, omit) {
		if events[line.event].Role == memory.RoleUser {
			users = append(users, line)
		} else if !line.asks {
			answers = append(answers, line)
		}
	}
	rankUserLines(users)
	rankAnswers(answers, users)

	// The best answer comes third, so that it has room but does not crowd out the user.
	lead := min(2, len(users))
	var chosen []*summaryLine
	summary := ""
	for _, line := range slices.Concat(users[:lead], answers[:min(1, len(answers))], users[lead:min(len(users), 4*maxSummaryLines)]) {
		repeats := slices.ContainsFunc(chosen, func(other *summaryLine) bool {
			return other.text == line.text || wording.Echoes(line.wording, other.wording, wording.Elsewhere)
		})
		if longer := renderSummary(events, append(slices.Clone(chosen), line)); !repeats && len(longer) <= maxSummaryBytes && len(chosen) < maxSummaryLines {
			chosen, summary = append(chosen, line), longer
		}
	}
	return summary
}

// summaryLines returns the sentences that may be used, in order.
func (p *Policy) summaryLines(events []memory.Event, omit *Mentions) []*summaryLine {
	var lines []*summaryLine
	var withheld Mentions // so that the answer to a withheld sentence does not give it away
	for i, event := range events {
		if event.Role != memory.RoleUser && event.Role != memory.RoleAssistant {
			continue
		}
		own := p.usableLines(event, func(span memory.Span) {
			withheld.Add(memory.Fact{
				ID:       strconv.Itoa(len(withheld.facts)),
				Text:     span.Of(event.Text),
				Evidence: []memory.Evidence{citation(event, span)},
			})
		})
		if len(own) > 2*summaryLinesPerEnd {
			own = slices.Delete(own, summaryLinesPerEnd, len(own)-summaryLinesPerEnd)
		}
		hidden := memory.MergeSpans(append(omit.In(event), withheld.In(event)...))
		for _, line := range own {
			if _, omitted := firstOverlap(hidden, line.span); omitted {
				continue
			}
			text := p.tidy(line.span.Of(event.Text))
			if line.event, line.wording = i, wording.Read(text); !onlyTellsSecret(text) {
				line.text = dates.Resolve(shortenLine(text), event.Time)
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// maxWithheldPerTurn bounds the echoes that are tracked; the sentences themselves always go.
const maxWithheldPerTurn = 16

// usableLines returns the sentences in which an event's speaker states or asks
// something, and reports those that the policy would hold or never store.
func (p *Policy) usableLines(event memory.Event, withhold func(memory.Span)) []*summaryLine {
	var lines []*summaryLine
	var judged memory.Span
	withheld := 0
	for _, clause := range readCited(event).clauses {
		if clause.Sentence == judged || clause.Mood != english.Assertion && clause.Mood != english.Question {
			continue
		}
		judged = clause.Sentence
		text := judged.Of(event.Text)
		if risk := p.assess(text, ""); risk.held || risk.forbidden {
			if withheld++; withheld <= maxWithheldPerTurn {
				withhold(judged)
			}
		} else if words := english.Words(text); !english.IsChatter(words) {
			lines = append(lines, &summaryLine{span: judged, asks: clause.Mood == english.Question || english.IsRequest(words) && event.Role == memory.RoleUser})
		}
	}
	return lines
}

// rankUserLines puts first what the user came for, then what they said of lasting value.
func rankUserLines(lines []*summaryLine) {
	asked := false
	for _, line := range lines {
		substance := min(float64(line.wording.Distinctive()), 6) / 6
		_, _, _, importance := describe(line.text)
		line.score = importance + substance/2
		if line.asks && !asked && substance > 0.2 {
			line.score++
			asked = true
		}
	}
	sortByScore(lines)
}

// rankAnswers puts first the sentence that best takes up the user's main lines.
func rankAnswers(answers, users []*summaryLine) {
	for _, answer := range answers {
		answer.score = min(float64(answer.wording.Distinctive()), 8) / 8
		for rank, user := range users[:min(3, len(users))] {
			if answer.event > user.event {
				answer.score += (min(float64(answer.wording.Shared(user.wording)), 3) + 2/float64(answer.event-user.event)) / float64(rank+1)
			}
		}
		// "Here are some ideas:" and "I'd be glad to help" only announce an answer.
		if words := english.Words(answer.text); strings.HasSuffix(answer.text, ":") || english.FirstPerson(words) || slices.Index(words, "here") == 0 {
			answer.score /= 3
		}
	}
	sortByScore(answers)
}

func sortByScore(lines []*summaryLine) {
	slices.SortStableFunc(lines, func(a, b *summaryLine) int { return cmp.Compare(b.score, a.score) })
}

// shortenLine puts a sentence on one plain line, and cuts a long one at a word.
func shortenLine(text string) string {
	text = strings.Join(strings.Fields(strings.TrimLeft(strings.ReplaceAll(text, "**", ""), "-*#• ")), " ")
	if len(text) <= maxSummaryLineBytes {
		return text
	}
	text = strings.ToValidUTF8(text[:maxSummaryLineBytes], "")
	if space := strings.LastIndexByte(text, ' '); space > maxSummaryLineBytes/2 {
		text = text[:space]
	}
	return text + "…"
}

// renderSummary gives each run of one speaker's sentences a line.
func renderSummary(events []memory.Event, lines []*summaryLine) string {
	slices.SortFunc(lines, func(a, b *summaryLine) int {
		return cmp.Or(cmp.Compare(a.event, b.event), cmp.Compare(a.span.Start, b.span.Start))
	})
	var out strings.Builder
	previous := -1
	for _, line := range lines {
		if line.event != previous {
			out.WriteString("\n" + cmp.Or(speakerLabel(events[line.event]), "User") + ":")
		}
		out.WriteString(" " + line.text)
		previous = line.event
	}
	return strings.TrimPrefix(out.String(), "\n")
}
