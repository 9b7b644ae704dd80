// Package dates pins English relative dates to the calendar, so that a
// statement still means the same when it is read a year later.
package dates

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// note matches what Resolve adds.
const note = ` \((?:week of |weekend of )?\d{4}(?:-\d\d){0,2}\)`

var (
	anyNote  = regexp.MustCompile(note)
	nextNote = regexp.MustCompile(`^` + note)
)

// Resolve adds the date, in brackets, after each relative date in text, as seen
// at the time and in the zone of said. It removes nothing, is no more precise
// than the words are, and leaves alone what is vague or already resolved.
func Resolve(text string, said time.Time) string {
	if said.IsZero() {
		return text
	}
	// Noon in UTC keeps the calendar arithmetic clear of daylight saving.
	today := time.Date(said.Year(), said.Month(), said.Day(), 12, 0, 0, 0, time.UTC)
	var out strings.Builder
	kept := 0
	for _, span := range english.Sentences(text) {
		tokens := english.Tokens(span.Of(text))
		s := sentence{words: english.WordsOf(tokens), today: today}
		s.tense = tenseOf(s.words)
		for i := 0; i < len(tokens); i++ {
			n, date := s.dateAt(i)
			if n == 0 {
				continue
			}
			start, end := span.Start+tokens[i].Start, span.Start+tokens[i+n-1].End
			if date != "" && !isTitle(text[start:end], i) && standsAlone(text, start, end) && !nextNote.MatchString(text[end:]) {
				out.WriteString(text[kept:end] + " (" + date + ")")
				kept = end
			}
			i += n - 1
		}
	}
	return out.String() + text[kept:]
}

// Spell returns the dates that Resolve would add to text, in the numbers and
// names with which somebody else might write them.
func Spell(text string, said time.Time) string {
	spelt := []string{said.Format("2006")}
	for _, added := range anyNote.FindAllString(Resolve(text, said), -1) {
		added = strings.Trim(added, " ()")
		spelt = append(spelt, added)
		date := added[strings.LastIndexByte(added, ' ')+1:]
		if day, err := time.Parse(time.DateOnly, date); err == nil {
			spelt = append(spelt, day.Format("Monday 2 January Jan"))
		} else if month, err := time.Parse("2006-01", date); err == nil {
			spelt = append(spelt, month.Format("January Jan"))
		}
	}
	return strings.Join(spelt, " ")
}

// Strip removes what Resolve adds.
func Strip(text string) string { return anyNote.ReplaceAllString(text, "") }

// isTitle spots a name such as "USA Today" by its capital in mid-sentence.
func isTitle(phrase string, position int) bool {
	return position > 0 && unicode.IsUpper(rune(phrase[0]))
}

// standsAlone is false inside a path, an address or a name in code.
func standsAlone(text string, start, end int) bool {
	const joiners = "/_-=@#`\""
	before, after := text[max(0, start-1):start], text[end:min(len(text), end+1)]
	return !strings.ContainsAny(before, joiners+".") && !strings.ContainsAny(after, joiners+"(")
}

type sentence struct {
	words []string
	today time.Time
	tense int // -1 for past, 1 for future, 0 if unknown
}

func (s sentence) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

var (
	namedDays = []struct {
		phrases english.Phrases
		offset  int
	}{
		{english.NewPhrases("day before yesterday"), -2},
		{english.NewPhrases("day after tomorrow"), 2},
		{english.NewPhrases("yesterday, yesterday morning|afternoon|evening, last night"), -1},
		{english.NewPhrases("tomorrow, tomorrow morning|afternoon|evening|night"), 1},
		{english.NewPhrases("today, tonight, this morning|afternoon|evening"), 0},
	}
	idioms = english.NewPhrases(`no tomorrow, born yesterday, like yesterday, like it was yesterday, today world|society|standards|youth|market|age,
		of tomorrow, a better|brighter tomorrow, the|my|our|his|her|their|your|every|each last|next`)
	directions = map[string]int{"last": -1, "this": 0, "next": 1}
)

// dateAt returns how many words from the i-th on make a relative date, and the
// date. An idiom has a length and no date.
func (s sentence) dateAt(i int) (n int, date string) {
	if n := idioms.Prefix(s.words[i:]); n > 0 {
		return n, ""
	}
	for _, day := range namedDays {
		if n := day.phrases.Prefix(s.words[i:]); n > 0 {
			return n, s.shift("day", day.offset)
		}
	}
	word, next := s.word(i), s.word(i+1)
	if direction, ok := directions[word]; ok {
		if word == "this" && (next == "past" || next == "coming") {
			return found(3, s.named(s.word(i+2), map[string]int{"past": -1, "coming": 1}[next]))
		}
		if s.word(i+2) == "of" || next == "day" || word == "this" && next == "may" {
			return 0, ""
		}
		return found(2, s.named(next, direction))
	}
	if _, ok := weekdays[next]; ok && word == "on" && s.tense != 0 && count(s.word(i+2)) == 0 && months[s.word(i+2)] == 0 && s.word(i+2) != "the" {
		return found(2, s.named(next, s.tense))
	}
	return s.counted(i)
}

// counted reads "three days ago", "two weeks from now" and "in a month".
func (s sentence) counted(i int) (n int, date string) {
	amount, unit := count(s.word(i)), strings.TrimSuffix(s.word(i+1), "s")
	switch before := s.word(i - 1); {
	case amount == 0 || count(before) > 0 || partOfNumber[before] || (before == "or" || before == "to") && count(s.word(i-2)) > 0:
		return 0, ""
	case s.word(i+2) == "ago":
		return found(3, s.shift(unit, -amount))
	case s.word(i+2) == "from" && s.word(i+3) == "now":
		return found(4, s.shift(unit, amount))
	case before == "in" && s.tense > 0:
		return found(2, s.shift(unit, amount))
	}
	return 0, ""
}

func found(n int, date string) (int, string) {
	if date == "" {
		return 0, ""
	}
	return n, date
}

var partOfNumber = english.NewSet("half twenty thirty forty fifty sixty seventy eighty ninety hundred")

// count reads a small number, or returns 0.
func count(word string) int {
	if word == "a" {
		return 1
	}
	if word == "" || len(word) > 3 && word[0] <= '9' {
		return 0
	}
	if digits := english.Digits(word); digits[0] <= '9' {
		n, _ := strconv.Atoi(digits)
		return n
	}
	return 0
}

var (
	futureCues = english.NewPhrases("will, am|is|are going|leaving|flying|moving|starting|meeting|coming|having|getting|visiting|seeing, plan|planning to, due")
	pastVerbs  = english.NewSet("was were had did went got saw met ran came took made bought left flew began ate won lost gave spent")
	habits     = english.NewSet("every always usually never often each is are am be")
)

func tenseOf(words []string) int {
	if futureCues.In(words) && !pastVerbs.Any(words) {
		return 1
	}
	if habits.Any(words) {
		return 0
	}
	for _, word := range words {
		if pastVerbs[word] || len(word) > 4 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") {
			return -1
		}
	}
	return 0
}
