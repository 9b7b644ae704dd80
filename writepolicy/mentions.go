package writepolicy

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/dates"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/wording"
)

// echoReach is how many events after a cited one count as answers to it.
const echoReach = 2

// Mentions finds where a set of facts is stated or echoed, so that those words
// can be masked or marked as outdated. The zero value is empty and ready.
// Calls of In may be concurrent; Add and Remove need exclusion.
type Mentions struct {
	facts   map[string]*mentionedFact
	byEvent multimap[eventPlace, *mentionedFact]
	byTerm  multimap[string, *mentionedSentence]
	sieve   wording.Sieve
}

type eventPlace struct {
	conversation string
	seq          int64
}

type mentionedFact struct {
	evidence  []memory.Evidence
	speaker   string // who said it, if the text names them
	sentences []*mentionedSentence
}

type mentionedSentence struct {
	wording.Sentence
	fact *mentionedFact
}

// Add puts a fact in the set, in place of any with the same ID.
func (m *Mentions) Add(fact memory.Fact) {
	if m.facts == nil {
		m.facts = map[string]*mentionedFact{}
		m.byEvent = multimap[eventPlace, *mentionedFact]{}
		m.byTerm = multimap[string, *mentionedSentence]{}
	}
	m.Remove(fact.ID)
	added := &mentionedFact{evidence: slices.Clone(fact.Evidence)}
	m.facts[fact.ID] = added
	for _, evidence := range added.evidence {
		m.byEvent.add(eventPlace{evidence.Conversation, evidence.Seq}, added)
	}

	// What the gate added to the speaker's words is not echoed.
	text := dates.Strip(fact.Text)
	if speaker, rest, ok := strings.Cut(text, ": "); ok && strings.HasPrefix(fact.Subject, speaker) {
		added.speaker, text = speaker, rest
	}
	spans := english.Sentences(text)
	for _, span := range spans {
		if len(spans) > 1 && english.IsChatter(english.Words(span.Of(text))) {
			continue
		}
		sentence := &mentionedSentence{wording.Read(span.Of(text)), added}
		added.sentences = append(added.sentences, sentence)
		m.sieve.Count(sentence.Sentence, 1)
		for _, key := range sentence.Keys() {
			m.byTerm.add(key, sentence)
		}
	}
}

// Remove takes a fact out of the set, if it is there.
func (m *Mentions) Remove(factID string) {
	fact, ok := m.facts[factID]
	if !ok {
		return
	}
	delete(m.facts, factID)
	for _, evidence := range fact.evidence {
		m.byEvent.remove(eventPlace{evidence.Conversation, evidence.Seq}, fact)
	}
	for _, sentence := range fact.sentences {
		m.sieve.Count(sentence.Sentence, -1)
		for _, key := range sentence.Keys() {
			m.byTerm.remove(key, sentence)
		}
	}
}

// In returns the merged spans of an event that give one of the facts away:
// those that its evidence cites, sentences that restate it or repeat its
// identifier, and, in the two events after a cited one, sentences that repeat
// a distinctive word of it.
func (m *Mentions) In(event memory.Event) []memory.Span {
	if m == nil || len(m.facts) == 0 {
		return nil
	}
	cited := memory.MergeSpans(m.citedIn(event))
	answered := map[*mentionedFact]bool{}
	for back := int64(1); back <= echoReach; back++ {
		for fact := range m.byEvent[eventPlace{event.Conversation, event.Seq - back}] {
			answered[fact] = true
		}
	}
	echoes := func(span memory.Span) bool {
		text := span.Of(event.Text)
		return m.sieve.Passes(text) && m.echoedBy(text, event, answered)
	}
	spans := slices.Clone(cited)
	for _, sentence := range english.Sentences(event.Text) {
		sentence = pastItemLabel(event.Text, sentence)
		if !echoes(sentence) {
			continue
		}
		// Where a citation already holds the statement, the rest of its sentence stays.
		if at, ok := firstOverlap(cited, sentence); ok && echoes(memory.Span{Start: max(at.Start, sentence.Start), End: min(at.End, sentence.End)}) &&
			!echoes(memory.Span{Start: sentence.Start, End: at.Start}) && !echoes(memory.Span{Start: at.End, End: sentence.End}) {
			continue
		}
		spans = append(spans, sentence)
	}
	return memory.MergeSpans(spans)
}

func (m *Mentions) citedIn(event memory.Event) []memory.Span {
	var spans []memory.Span
	for fact := range m.byEvent[eventPlace{event.Conversation, event.Seq}] {
		for _, evidence := range fact.evidence {
			if evidence.Conversation == event.Conversation && evidence.Seq == event.Seq {
				spans = append(spans, wholeCharacters(event.Text, evidence.Span))
			}
		}
	}
	return spans
}

// firstOverlap returns the first of some merged spans that overlaps span.
func firstOverlap(merged []memory.Span, span memory.Span) (memory.Span, bool) {
	i := sort.Search(len(merged), func(i int) bool { return merged[i].End > span.Start })
	if i == len(merged) {
		return memory.Span{}, false
	}
	return merged[i], merged[i].Overlaps(span)
}

// wholeCharacters keeps a span inside text and off the middle of a character,
// in case the text was masked after the span was taken.
func wholeCharacters(text string, span memory.Span) memory.Span {
	span = memory.Span{Start: min(max(span.Start, 0), len(text)), End: min(max(span.End, 0), len(text))}
	for span.Start > 0 && span.Start < len(text) && !utf8.RuneStart(text[span.Start]) {
		span.Start--
	}
	for span.End < len(text) && !utf8.RuneStart(text[span.End]) {
		span.End++
	}
	return span
}

// pastItemLabel leaves the label of a recalled item unmasked, so that the rest
// of its line is still known as recalled.
func pastItemLabel(text string, span memory.Span) memory.Span {
	if sentence := span.Of(text); strings.HasPrefix(sentence, memory.RecalledItem) {
		span.Start += strings.IndexByte(sentence, ']') + 1
	}
	return english.Trim(text, span)
}

func (m *Mentions) echoedBy(text string, event memory.Event, answered map[*mentionedFact]bool) bool {
	sentence := wording.Read(text)
	shared := map[*mentionedSentence]int{}
	for _, key := range sentence.Keys() {
		for candidate := range m.byTerm[key] {
			shared[candidate]++
		}
	}
	for candidate, count := range shared {
		context := wording.Elsewhere
		if answered[candidate.fact] {
			context = wording.Reply
			if event.Role == memory.RoleUser {
				context = wording.FollowUp
			}
		} else if !candidate.WithinReach(count) {
			continue
		}
		if wording.Echoes(candidate.Sentence, sentence, context) && !candidate.fact.isAnothersOwn(text, event) {
			return true
		}
	}
	return false
}

// isAnothersOwn reports whether a different named speaker is talking of themselves.
func (f *mentionedFact) isAnothersOwn(sentence string, event memory.Event) bool {
	if f.speaker == "" || event.Speaker == "" || strings.EqualFold(f.speaker, speakerLabel(event)) || strings.Contains(sentence, f.speaker) {
		return false
	}
	words := english.Words(sentence)
	return english.FirstPerson(words) && !slices.Contains(words, "you") && !slices.Contains(words, "your")
}

// multimap holds a set of values for each key.
type multimap[K, V comparable] map[K]map[V]struct{}

func (m multimap[K, V]) add(key K, value V) {
	if m[key] == nil {
		m[key] = map[V]struct{}{}
	}
	m[key][value] = struct{}{}
}

func (m multimap[K, V]) remove(key K, value V) {
	if delete(m[key], value); len(m[key]) == 0 {
		delete(m, key)
	}
}
