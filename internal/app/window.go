package app

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/window"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const (
	maxWindowEvents = 1000
	// Text that fits a budget is far shorter than this many bytes a token, so no more is read.
	bytesPerToken = 32
	// A window with no compaction gives up to this share of its budget to summaries of what it leaves out.
	earlierShare     = 4
	earlierSummaries = 16
	maxLooseEnds     = 100
	maxLooseText     = 1 << 10
)

// Window is the part of a history to send to a model.
type Window struct {
	Summary string
	Events  []memory.Event
	window.LooseEnds
	Tokens    int
	Truncated bool // older events that no compaction covers were left out
}

// tail is the end of a history, from which a window is cut.
type tail struct {
	window.Grouped
	partial    bool             // there are events before these
	compaction episodic.Summary // zero if there is none
	earlier    func(beforeSeq int64) ([]episodic.Summary, error)
}

// readTail reads enough of a conversation to fill a budget.
func (s *scopeTx) readTail(ctx context.Context, c episodic.Conversation, compaction episodic.Summary, budget int, d detail) (tail, error) {
	const limit = maxWindowEvents + maxRangeEvents // with room for the group that the cap falls in
	r := episodic.Range{Conversation: c.ID, After: compaction.ToSeq - maxRangeEvents, Reverse: true}
	maxBytes := min(maxRangeBytes+budget*bytesPerToken, memory.MaxPayloadBytes)
	newest, err := s.eventsIn(ctx, r, limit, maxBytes, d)
	if err != nil {
		return tail{}, err
	}
	slices.Reverse(newest)
	t := tail{Grouped: window.Group(episodic.Plain(newest)), compaction: compaction}
	t.earlier = func(before int64) ([]episodic.Summary, error) {
		return episodic.SummariesBetween(ctx, s.tx, s.ID, c.ID, compaction.ToSeq, before, earlierSummaries)
	}
	if len(newest) == 0 {
		return t, nil
	}
	before, err := episodic.EventSizes(ctx, s.tx, s.ID, episodic.Range{Conversation: c.ID, After: compaction.ToSeq, Before: newest[0].Seq}, 1)
	if t.partial = len(before) > 0; t.partial && len(t.Groups) > 0 && t.Groups[0][0].Seq == newest[0].Seq {
		t.Groups = t.Groups[1:] // its beginning may not have been read
	}
	return t, err
}

// cost counts the tokens of events, or gives any number above limit if that is more.
type cost func(limit int, events ...memory.Event) int

// asLines is the cost of events in a context block.
func asLines(limit int, events ...memory.Event) int {
	return retrieval.NoteTokens(limit, mapSlice(events, turnNote)...)
}

// asMessages is their cost when sent as they are. The labels of a line stand in for a message's own overhead.
func asMessages(limit int, events ...memory.Event) (tokens int) {
	const bytesPerPayloadToken = 3
	for _, event := range events {
		tokens += max(asLines(limit-tokens, event), len(event.Payload)/bytesPerPayloadToken)
	}
	return tokens
}

func turnNote(e memory.Event) retrieval.Note {
	note := retrieval.Note{Kind: string(e.Role), Name: e.Speaker, Text: e.Text}
	switch {
	case e.Reasoning:
		note.Remark = "reasoning"
	case len(e.CallIDs) > 0 && e.Role == memory.RoleAssistant:
		note.Remark = "calls a tool"
	}
	return note
}

func summaryNotes(text string) []retrieval.Note {
	if text == "" {
		return nil
	}
	return []retrieval.Note{{Kind: "summary", Text: text}}
}

// cut fills a budget with the compaction's summary and then the newest whole groups.
func (t tail) cut(budget, maxEvents int, price cost) (Window, error) {
	// A group that the compaction's end falls in is kept whole.
	groups := slices.DeleteFunc(slices.Clone(t.Groups), func(g []memory.Event) bool { return g[len(g)-1].Seq <= t.compaction.ToSeq })
	var w Window
	w.summarize(t.compaction.Text, budget)
	w.fill(groups, budget, maxEvents, price)
	if w.Truncated = w.Truncated || t.partial; w.Truncated && t.compaction.Text == "" && t.earlier != nil {
		if err := t.summarizeEarlier(&w, groups, budget, maxEvents, price); err != nil {
			return w, err
		}
	}
	floor := t.compaction.ToSeq // an earlier result may only seem an orphan, because its call was not read
	if w.Truncated && len(w.Events) > 0 {
		floor = w.Events[0].Seq
	}
	w.LooseEnds = window.LooseEnds{Unanswered: abridged(t.Unanswered, 0), Stranded: abridged(t.Stranded, 0), Orphans: abridged(t.Orphans, floor)}
	return w, nil
}

// summarizeEarlier makes room for the digests' summaries of what did not fit, but never at the cost of the newest group.
func (t tail) summarizeEarlier(w *Window, groups [][]memory.Event, budget, maxEvents int, price cost) error {
	before := int64(math.MaxInt64)
	if len(w.Events) > 0 {
		before = w.Events[0].Seq
	}
	summaries, err := t.earlier(before)
	if err != nil {
		return err
	}
	var (
		with Window
		text string
	)
	for _, summary := range summaries {
		if text = strings.TrimSpace(summary.Text + "\n" + text); !with.summarize(text, budget/earlierShare) {
			break
		}
	}
	if with.fill(groups, budget, maxEvents, price); len(with.Events) > 0 || len(w.Events) == 0 {
		*w, w.Truncated = with, true
	}
	return nil
}

// summarize sets the window's summary if it fits.
func (w *Window) summarize(text string, budget int) bool {
	tokens := retrieval.NoteTokens(budget, summaryNotes(text)...)
	if tokens <= budget {
		w.Summary, w.Tokens = text, tokens
	}
	return tokens <= budget
}

func (w *Window) fill(groups [][]memory.Event, budget, maxEvents int, price cost) {
	first := len(groups)
	for ; first > 0; first-- {
		group := groups[first-1]
		tokens := price(budget-w.Tokens, group...)
		if maxEvents -= len(group); maxEvents < 0 || w.Tokens+tokens > budget {
			break
		}
		w.Tokens += tokens
	}
	w.Events, w.Truncated = slices.Concat(groups[first:]...), first > 0
}

// abridged bounds a list of the events after a sequence, which are reported outside the budget.
func abridged(events []memory.Event, after int64) []memory.Event {
	events = slices.DeleteFunc(slices.Clone(events), func(e memory.Event) bool { return e.Seq <= after })
	return mapSlice(events[max(0, len(events)-maxLooseEnds):], func(e memory.Event) memory.Event {
		e.Text, e.Payload, e.PayloadFormat = strings.ToValidUTF8(e.Text[:min(len(e.Text), maxLooseText)], ""), nil, ""
		return e
	})
}

// GetWindow cuts a window from a history that this service holds.
func (a *App) GetWindow(ctx context.Context, user, conversation string, budget, maxEvents int) (w Window, err error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil {
		return w, err
	}
	err = a.withResident(ctx, scope.ID(), a.model.get().id, noSearch, func(s *scopeTx, index *resident) error {
		c, found, err := episodic.ConversationNamed(ctx, s.tx, s.ID, conversation)
		if err != nil || !found {
			return err
		}
		if c.History != memory.HeldByService {
			return errOwner(c, "it has no window here: open the conversation instead")
		}
		compaction, _, err := s.usableCompaction(ctx, c, occasion{Now: s.now})
		if err != nil {
			return err
		}
		t, err := s.readTail(ctx, c, compaction, budget, withPayloads)
		if err != nil {
			return err
		}
		if t, err = (&vetter{scopeTx: s, index: index}).tail(ctx, t); err != nil {
			return err
		}
		w, err = t.cut(budget, maxEvents, asMessages)
		return err
	})
	return w, err
}
