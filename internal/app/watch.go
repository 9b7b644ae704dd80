package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
)

// Watch asks to follow a conversation.
type Watch struct {
	User, Conversation string
	Cursor             string
	AfterSeq           *int64 // used if there is no cursor; nil for from now on
}

// Change is one step of a watch. The first has only a cursor.
type Change struct {
	Cursor  string
	Event   *memory.Event
	CutFrom int64
	Closed  bool

	seq int64
}

// watcher is a position in a conversation's log. All of it is in the cursor, so any replica can carry on.
type watcher struct {
	name string
	at   cursor // Number is the conversation's id, once it exists
}

// WatchEvents sends each change to a conversation, in order, until it closes or ctx ends.
func (a *App) WatchEvents(ctx context.Context, watch Watch, send func(Change) error) error {
	_, scope, err := authorize(ctx, mayRead, Owner{User: watch.User})
	if err != nil {
		return err
	}
	changed, stop := a.progress.listen(scope.ID())
	defer stop()
	w, err := a.startWatch(ctx, scope, watch)
	if err != nil {
		return err
	}
	if err := send(Change{Cursor: w.at.token()}); err != nil {
		return err
	}
	for {
		changes, err := a.nextChanges(ctx, scope.ID(), w)
		if err != nil {
			return err
		}
		for _, change := range changes {
			w.at.Seq = change.seq
			change.Cursor = w.at.token()
			if err := send(change); err != nil || change.Closed {
				return err
			}
		}
		if a.draining.Err() != nil {
			return memory.Errorf(memory.ErrUnavailable, "SHUTTING_DOWN", "the server is shutting down: watch again from the last cursor")
		}
		if len(changes) == 0 {
			a.awaitProgress(ctx, changed)
		}
	}
}

func (a *App) startWatch(ctx context.Context, scope control.ScopeName, watch Watch) (*watcher, error) {
	query := queryHash("watch", scope, watch.Conversation)
	at, ok := parseToken(watch.Cursor, query)
	if !ok {
		return nil, memory.Invalidf("cursor", "did not come from a watch on this conversation")
	}
	w := &watcher{name: watch.Conversation, at: at}
	if w.at.Query = query; watch.Cursor != "" {
		return w, nil
	}
	w.at.Seq = *cmp.Or(watch.AfterSeq, new(int64))
	return w, a.readConversation(ctx, watch.User, watch.Conversation, func(_ *scopeTx, c episodic.Conversation) error {
		w.at.Number, w.at.Seq = c.ID, *cmp.Or(watch.AfterSeq, &c.LastSeq)
		return nil
	})
}

// nextChanges reads what follows the watcher's position, if its key still holds.
func (a *App) nextChanges(ctx context.Context, id store.ScopeID, w *watcher) (changes []Change, err error) {
	if err := a.checkStillValid(ctx); err != nil {
		return nil, err
	}
	var c episodic.Conversation
	err = a.read(ctx, id, func(s *scopeTx) error {
		if c, _, err = episodic.ConversationNamed(ctx, s.tx, s.ID, w.name); err != nil || c.LastSeq <= w.at.Seq {
			return err
		}
		changes, err = s.changesAfter(ctx, c, w.at.Seq)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case w.at.Number != 0 && w.at.Number != c.ID: // it was erased, and perhaps begun again
		return nil, errNoConversation
	case len(changes) == 0 && !c.ClosedAt.IsZero():
		changes = []Change{{Closed: true, seq: w.at.Seq}}
	}
	w.at.Number = c.ID
	return changes, nil
}

func (s *scopeTx) changesAfter(ctx context.Context, c episodic.Conversation, seq int64) ([]Change, error) {
	events, err := s.eventsIn(ctx, episodic.Range{Conversation: c.ID, After: seq}, defaultPageSize, maxPageBytes, withPayloads)
	if err != nil {
		return nil, err
	}
	through := c.LastSeq
	if len(events) > 0 {
		through = events[len(events)-1].Seq
	}
	cuts, err := episodic.CutsBetween(ctx, s.tx, s.ID, c.ID, seq, through)
	changes := append(
		mapSlice(events, func(e episodic.Event) Change { return Change{Event: &e.Event, seq: e.Seq} }),
		mapSlice(cuts, func(cut episodic.Cut) Change { return Change{CutFrom: cut.FromSeq, seq: cut.Seq} })...)
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.seq, b.seq) })
	return changes, err
}
