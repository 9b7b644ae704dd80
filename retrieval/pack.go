package retrieval

import (
	"sort"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Item is a recalled turn or fact.
type Item struct {
	Tier                memory.Tier
	Text                string // as stored, or the start of that if Truncated
	Source              memory.Source
	Role                memory.Role
	Speaker, Space      string
	Time                time.Time
	Score               Score
	Outdated, Sensitive bool
	Fact                *memory.Fact // nil for a turn
	Evidence            []memory.Evidence
	Tags                []string // a turn's, like the metadata
	Metadata            string
	PrecedingText       string   // the end of the turn before it, for a reranker
	Rerank              *float64 // a cross-encoder's score, from 0 to 1, if one has read it
	Truncated           bool
}

// Block is what a recall hands to a model.
type Block struct {
	Items  []Item // exactly those in Text, in its order
	Text   string // the block to inject
	Tokens int    // of Text, in o200k_base

	Duplicates int // how many items were passed over because they nearly repeat another
}

// Pack chooses the best items, at most limit, whose block fits tokenBudget.
//
// An item that nearly repeats a better one is left out.
// One that does not fit is skipped for smaller ones, except that the best is
// shortened instead. Items are in order of their total score, but a fact precedes
// the turn that it came from, the newer of two conflicting facts comes first, and
// outdated turns follow every fact. The Block is empty if there are no items or
// the budget has room for none. Pack does not change its argument.
func Pack(items []Item, limit, tokenBudget int, now time.Time) Block {
	if len(items) == 0 || limit <= 0 {
		return Block{}
	}
	distinct := sifter{unread: inOrderOfChoice(items)}
	packed, ok := packWhole(distinct.first(limit), tokenBudget, now)
	if !ok {
		packed = packLines(distinct.first(len(items)), limit, tokenBudget, now)
	}
	packed.Duplicates = distinct.dropped
	return packed
}

func packLines(lines []line, limit, tokenBudget int, now time.Time) Block {
	var chosen []line
	room := tokenBudget - frameTokens()
	for _, l := range lines {
		if len(chosen) == limit || room <= 0 {
			break
		}
		if l.fit(room, now) || len(chosen) == 0 && l.shorten(room, now) {
			chosen = append(chosen, l)
			room -= l.tokens
		}
	}
	// No token spans two lines, so the block's count should be the sum of
	// theirs. The promise rests on the count, not on that argument.
	for ; len(chosen) > 0; chosen = chosen[:len(chosen)-1] {
		if packed := assemble(inOrderOfReading(chosen)); packed.Tokens <= tokenBudget {
			return packed
		}
	}
	return Block{}
}

// packWhole tries the common case, in which the best lines all fit and one count
// is enough. It does not try if their size makes that unlikely.
func packWhole(lines []line, tokenBudget int, now time.Time) (Block, bool) {
	const bytesPerToken, labelBytes = 4, 100
	size := len(blockHead)
	for _, l := range lines {
		size += labelBytes + len(l.item.Text)
	}
	if size/bytesPerToken > tokenBudget {
		return Block{}, false
	}
	for i, l := range lines {
		lines[i].text = renderLine(l.item, l.mayConflict, now)
	}
	packed := assemble(inOrderOfReading(lines))
	return packed, packed.Tokens <= tokenBudget
}

// line is an item on its way into the block.
type line struct {
	item        Item
	mayConflict bool
	text        string // rendered, with its line break
	tokens      int
}

// fit renders the line, and reports whether it takes at most room tokens.
func (l *line) fit(room int, now time.Time) bool {
	if surelyExceeds(l.item.Text, room) {
		return false
	}
	l.text = renderLine(l.item, l.mayConflict, now)
	l.tokens = countTokens(l.text)
	return l.tokens <= room
}

// shorten cuts the line's text until it fits, and reports whether any is left.
func (l *line) shorten(room int, now time.Time) bool {
	whole := l.item.Text
	l.item.Truncated = true
	fits := func(size int) bool {
		l.item.Text = clip(whole, size)
		return l.fit(room, now)
	}
	// Doubling first keeps the work in proportion to the room, not to the text.
	bound := room
	for bound < len(whole) && fits(bound) {
		bound *= 2
	}
	size := sort.Search(min(bound, len(whole)), func(size int) bool { return !fits(size) }) - 1
	return size > 0 && fits(size) && strings.TrimSpace(l.item.Text) != ""
}

func assemble(lines []line) Block {
	var (
		packed Block
		block  strings.Builder
	)
	block.WriteString(blockHead)
	for _, l := range lines {
		packed.Items = append(packed.Items, l.item)
		block.WriteString(l.text)
	}
	block.WriteString(memory.RecalledClose)
	packed.Text = block.String()
	packed.Tokens = countTokens(packed.Text)
	return packed
}
