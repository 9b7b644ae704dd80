package app

import (
	"context"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

// The section of an opening that replays the conversation itself.

// history returns what there is to replay, which depends on who holds it, or nil.
func (o *opener) history(ctx context.Context) (*tail, error) {
	switch o.c.History {
	case memory.HeldByCaller:
		if o.in.Snapshot == nil {
			o.account(Entry{Kind: EntryHistory, ID: o.c.Name, Bar: barCaller})
			return nil, nil
		}
		return o.vet(ctx, o.in.Snapshot.tail(o.in.HistoryAsEvents))
	case memory.HeldByProvider:
		if o.addHandle() {
			if o.c.LastSeq > 0 { // beside the handle, the copy would send the history twice
				o.account(Entry{Kind: EntryHistory, ID: o.c.Name, Bar: barProvider})
			}
			return nil, nil
		}
	}
	if o.c.LastSeq == 0 {
		return nil, nil
	}
	compaction, entry, err := o.usableCompaction(ctx, o.c, o.on)
	if err != nil {
		return nil, err
	}
	if entry.Bar != "" {
		o.account(entry)
	}
	t, err := o.readTail(ctx, o.c, compaction, o.in.TokenBudget, detail(o.in.HistoryAsEvents))
	if err != nil {
		return nil, err
	}
	return o.vet(ctx, t)
}

func (o *opener) addHandle() bool {
	handle := o.c.Handle
	o.out.Conversation.Handle = memory.Handle{} // it is handed back only as a section, so that a barred one is not used
	if !handle.IsSet() {
		return false
	}
	bar := barOf(handle.Manifest, handle.UpdatedAt, o.on)
	if o.account(Entry{Kind: EntryHandle, ID: handle.Provider, Owner: handle.Manifest.Owner, Bar: bar}); bar == "" {
		o.out.Handle = &handle
	}
	return bar == ""
}

// vet masks a history, and reports its unfinished calls, with whatever results did arrive so that nothing is done twice.
func (o *opener) vet(ctx context.Context, t tail) (*tail, error) {
	t, err := o.tail(ctx, t)
	for _, call := range abridged(t.Unanswered, 0) {
		for _, id := range call.CallIDs {
			o.account(Entry{Kind: EntryToolCall, ID: id, Bar: barUnanswered})
		}
	}
	for _, result := range abridged(t.Stranded, 0) {
		id := result.CallIDs[0]
		o.replay(Entry{Kind: EntryToolResult, ID: id}, retrieval.SectionState, retrieval.Note{Kind: "tool result", Name: id, Text: result.Text})
	}
	return &t, err
}

func (o *opener) price() cost {
	if o.in.HistoryAsEvents {
		return asMessages
	}
	return asLines
}

// reserveFor sets aside what the history needs, up to half of the room left, and returns how much that is.
func (o *opener) reserveFor(history *tail) int {
	if history == nil {
		return 0
	}
	room := o.brief.Room(retrieval.SectionHistory)
	whole := *history
	whole.earlier = nil
	sure, _ := whole.cut(room/2, maxWindowEvents, o.price()) // with nothing to read, it cannot fail
	reserved := max(room/2, 0)
	if !sure.Truncated && sure.Summary == history.compaction.Text {
		reserved = sure.Tokens
	}
	o.brief.Reserve(reserved + headingTokens)
	return reserved + headingTokens
}

// headingTokens is room for the history's own heading.
const headingTokens = 8

// addHistory gives the history all the room that is left. It returns the tokens that it takes outside the context.
func (o *opener) addHistory(history *tail) (apart int, err error) {
	if history == nil {
		return 0, nil
	}
	w, err := history.cut(max(o.brief.Room(retrieval.SectionHistory), 0), maxWindowEvents, o.price())
	if err != nil {
		return 0, err
	}
	if o.out.Window = &w; o.in.HistoryAsEvents {
		apart = w.Tokens
	} else {
		o.brief.Add(retrieval.SectionHistory, append(summaryNotes(w.Summary), mapSlice(w.Events, turnNote)...)...)
	}
	if w.Summary != "" {
		o.account(Entry{Kind: EntrySummary, ID: o.c.Name, Owner: history.compaction.Manifest.Owner})
	} else if history.compaction.Text != "" {
		o.account(Entry{Kind: EntrySummary, ID: o.c.Name, Bar: barBudget})
	}
	if len(w.Events) > 0 {
		o.account(Entry{Kind: EntryHistory, ID: o.c.Name})
	}
	if w.Truncated {
		o.account(Entry{Kind: EntryHistory, ID: o.c.Name, Bar: barBudget})
	}
	for _, event := range w.Events {
		if o.masked[event.Seq] {
			o.account(Entry{Kind: EntryTurn, ID: event.ID, Bar: barOutdated})
		}
	}
	for _, orphan := range w.Orphans {
		o.account(Entry{Kind: EntryToolResult, ID: orphan.CallIDs[0], Bar: barOrphan})
	}
	return apart, nil
}
