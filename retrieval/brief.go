package retrieval

import (
	"slices"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Section is a part of a Brief.
type Section string

// The sections, in the order in which they are read.
const (
	SectionHistory  Section = "history"
	SectionTask     Section = "task"
	SectionState    Section = "state"
	SectionCurrent  Section = "current"
	SectionProfile  Section = "profile"
	SectionRecalled Section = "recalled"
)

var (
	readingOrder = []Section{SectionHistory, SectionTask, SectionState, SectionCurrent, SectionProfile, SectionRecalled}
	headings     = map[Section]string{
		SectionHistory:  "## This conversation so far\n",
		SectionTask:     "## Task\n",
		SectionState:    "## Working state\n",
		SectionCurrent:  "## Current, from the application; these override what is recalled\n",
		SectionProfile:  "## Profile\n",
		SectionRecalled: "## From other conversations\n",
	}
)

// Note is a line of a Brief that is not a recalled item.
type Note struct {
	Kind   string // such as "task" or "state"
	Name   string // a key, an id or a speaker, if it has one
	Remark string // such as "done", if there is one
	Text   string
}

func (n Note) render() string {
	label := escapeName(n.Kind)
	if n.Name != "" {
		label += " " + quoteName(n.Name)
	}
	if n.Remark != "" {
		label += ", " + escapeName(n.Remark)
	}
	return strings.TrimSuffix(memory.RecalledItem+label+"] "+escapeText(n.Text), " ") + "\n"
}

// Brief builds a block in sections, within one budget. It is framed and escaped as
// Pack's is. Fill it in order of importance: what comes later gets what room is left.
type Brief struct {
	room     int
	now      time.Time
	sections map[Section][]string
}

// NewBrief returns an empty Brief.
func NewBrief(tokenBudget int, now time.Time) *Brief {
	return &Brief{room: tokenBudget - frameTokens(), now: now, sections: map[Section][]string{}}
}

// Room returns the tokens left for a section's lines.
func (b *Brief) Room(section Section) int {
	if len(b.sections[section]) > 0 {
		return b.room
	}
	return b.room - countTokens(headings[section])
}

// Reserve sets tokens aside for something outside the block. A negative number gives them back.
func (b *Brief) Reserve(tokens int) { b.room -= tokens }

// NoteTokens returns the tokens that notes would take, or any number above limit if that is more.
func NoteTokens(limit int, notes ...Note) (tokens int) {
	for _, note := range notes {
		if surelyExceeds(note.Text, limit-tokens) {
			return max(limit, 0) + 1
		}
		tokens += countTokens(note.render())
	}
	return tokens
}

// Add appends notes to a section, all or none, and reports whether they fit.
func (b *Brief) Add(section Section, notes ...Note) bool {
	room := b.Room(section)
	cost := NoteTokens(room, notes...)
	if cost > room {
		return false
	}
	for _, note := range notes {
		b.sections[section], b.room = append(b.sections[section], note.render()), room-cost
	}
	return true
}

// AddItems appends the best items that fit in maxTokens, chosen as Pack chooses, and returns them.
func (b *Brief) AddItems(section Section, items []Item, limit, maxTokens int) []Item {
	room := b.Room(section)
	packed := Pack(items, limit, min(room, maxTokens)+frameTokens(), b.now)
	if len(packed.Items) > 0 {
		lines := strings.TrimSuffix(strings.TrimPrefix(packed.Text, blockHead), memory.RecalledClose)
		b.sections[section], b.room = append(b.sections[section], lines), room-countTokens(lines)
	}
	return packed.Items
}

// Text returns the block and its length in tokens. It is empty if nothing was added.
// No token spans two lines, so that length is the sum that the budget was kept by.
func (b *Brief) Text() (text string, tokens int) {
	var parts []string
	for _, section := range readingOrder {
		if lines := b.sections[section]; len(lines) > 0 {
			parts = slices.Concat(parts, []string{headings[section]}, lines)
		}
	}
	if len(parts) == 0 {
		return "", 0
	}
	text = blockHead + strings.Join(parts, "") + memory.RecalledClose
	return text, countTokens(text)
}
