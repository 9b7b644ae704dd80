package writepolicy

import (
	"strings"
	"unicode"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/dates"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/wording"
)

// nearbyEvents is how far, on each side, a model may look to complete a statement.
const nearbyEvents = 3

// supports reports whether a model's text stays within what was asserted in
// the i-th event, as completed by the talk around it.
func (g *gate) supports(i int, asserted, text string) bool {
	event := g.events[i]
	var around strings.Builder
	around.WriteString(dates.Spell(asserted, event.Time))
	for j := max(0, i-nearbyEvents); j < min(len(g.events), i+nearbyEvents+1); j++ {
		// Tool and system text must not pass for the user's by way of an innocent quote.
		other := g.events[j]
		if j != i && (other.Conversation != event.Conversation || other.Role == memory.RoleTool || other.Role == memory.RoleSystem) {
			continue
		}
		around.WriteString("\n" + other.Speaker)
		for _, clause := range g.read(j).clauses {
			if clause.Mood == english.Assertion || clause.Mood == english.Chatter || clause.Mood == english.Question && j != i {
				around.WriteString("\n" + clause.Of(other.Text))
			}
		}
	}
	return wording.Supports(asserted, around.String(), text)
}

// changesScript reports whether text is mostly in a script that its source
// hardly uses: a translation, which cannot be checked against the source.
func changesScript(source, text string) bool {
	from, to := scriptShares(source), scriptShares(text)
	for script, share := range to {
		if share > 0.5 && len(from) > 0 && from[script] < 0.4 {
			return true
		}
	}
	return false
}

var scriptFamilies = [][]*unicode.RangeTable{
	{unicode.Latin}, {unicode.Han, unicode.Hiragana, unicode.Katakana}, {unicode.Hangul}, {unicode.Cyrillic}, {unicode.Greek},
	{unicode.Arabic}, {unicode.Hebrew}, {unicode.Devanagari}, {unicode.Thai}, {unicode.Letter},
}

// scriptShares returns each family's share of the words of text.
func scriptShares(text string) map[int]float64 {
	shares, total := map[int]float64{}, 0.0
	for _, word := range english.Words(text) {
		for family, scripts := range scriptFamilies {
			if unicode.In([]rune(word)[0], scripts...) {
				shares[family]++
				total++
				break
			}
		}
	}
	for family := range shares {
		shares[family] /= total
	}
	return shares
}
