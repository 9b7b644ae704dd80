package app

import (
	"strings"

	"github.com/carryover-memory/carryover/retrieval"
)

// EntryKind is the sort of thing that an Entry accounts for.
type EntryKind string

// The kinds of entry.
const (
	EntryHistory    EntryKind = "history"
	EntrySummary    EntryKind = "summary"
	EntryHandle     EntryKind = "handle"
	EntryToolCall   EntryKind = "tool_call"
	EntryToolResult EntryKind = "tool_result"
	EntryTask       EntryKind = "task"
	EntryState      EntryKind = "state"
	EntryApproval   EntryKind = "approval"
	EntryEffect     EntryKind = "effect"
	EntryFact       EntryKind = "fact"
	EntryTurn       EntryKind = "turn"
)

// Entry says whether one thing was replayed, and if not, why. It never holds the thing's value.
type Entry struct {
	Kind      EntryKind
	ID, Owner string
	Bar       Bar
}

// The bars that come from the opening itself, not from a manifest.
const (
	barBudget     Bar = "budget"
	barOutdated   Bar = "outdated"
	barOverridden Bar = "overridden"
	barProvider   Bar = "provider-holds-it"
	barCaller     Bar = "caller-holds-it"
	barOrphan     Bar = "orphan"
	barVoid       Bar = "void"
	barClaimed    Bar = "claimed"
	barUnanswered Bar = "unanswered"
	barUnchecked  Bar = "authority-not-given"
	barUnknown    Bar = "outcome-unknown"
)

// NeedsRefresh reports whether the caller should fetch or check the thing again.
func (e Entry) NeedsRefresh() bool {
	return e.Bar.refreshable() || e.Bar == barUnanswered || e.Bar == barUnchecked || e.Bar == barUnknown
}

// replay adds a thing's notes unless something bars it, accounts for it, and reports whether it was replayed.
func (o *opener) replay(entry Entry, section retrieval.Section, notes ...retrieval.Note) bool {
	if entry.Bar == "" && !o.brief.Add(section, notes...) {
		entry.Bar = barBudget
	}
	o.account(entry)
	return entry.Bar == ""
}

// account adds an entry to the manifest. The model is told the name of whatever must be refreshed, if there is room.
func (o *opener) account(entry Entry) {
	o.out.Entries = append(o.out.Entries, entry)
	if entry.NeedsRefresh() && entry.Kind != EntryHandle && entry.Kind != EntrySummary {
		o.brief.Add(retrieval.SectionState, retrieval.Note{
			Kind: strings.ReplaceAll(string(entry.Kind), "_", " "), Name: entry.ID, Remark: string(entry.Bar), Text: "Check this again before relying on it.",
		})
	}
}
