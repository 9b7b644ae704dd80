//go:build unix

package robustness

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/robustness/history"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// watcher follows a conversation of whoever is active in one place, and moves between servers as it goes.
type watcher struct {
	*caller
	watches []*watch
}

type watch struct {
	history.Watch
	cursor string
}

func (w *watcher) run(ctx context.Context, activeUser func() string) {
	for ctx.Err() == nil {
		current := &watch{Watch: history.Watch{User: activeUser(), Conversation: pick(w.random, conversations)}}
		w.watches = append(w.watches, current)
		for ctx.Err() == nil && !current.Erased && current.User == activeUser() {
			w.follow(ctx, current, time.Duration(100+w.random.IntN(900))*time.Millisecond, func() bool { return false })
		}
	}
}

// follow carries a watch on at any server, for a time or until it has had enough.
func (w *watcher) follow(ctx context.Context, current *watch, limit time.Duration, enough func() bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	resuming := current.cursor != ""
	req := &pb.WatchEventsRequest{User: current.User, Conversation: current.Conversation, Cursor: current.cursor, AfterSeq: new(int64(0))}
	for change, err := range pick(w.random, w.servers).Watch(ctx, req) {
		if err != nil {
			if current.Erased = errors.Is(err, memory.ErrNotFound); !current.Erased && !transient(err) {
				w.surprise("watch", err)
			}
			time.Sleep(20 * time.Millisecond)
			return
		}
		if current.cursor = change.Cursor; resuming {
			current.Resumed, resuming = current.Resumed+1, false
		}
		if event := change.GetEvent(); event != nil {
			current.Seqs, current.Markers = append(current.Seqs, event.Seq), append(current.Markers, event.Tags...)
		}
		if enough() {
			return
		}
	}
}

// finish follows each watch to the end of its conversation, and records it.
func (w *watcher) finish(ctx context.Context, h *history.History) {
	for _, current := range w.watches {
		final := h.FinalLog(current.User, current.Conversation)
		atEnd := func() bool {
			return current.Erased || slices.Equal(current.Markers[max(0, len(current.Markers)-1):], final[max(0, len(final)-1):])
		}
		for deadline := time.Now().Add(longestTimeout); !atEnd() && time.Now().Before(deadline); {
			w.follow(ctx, current, longestTimeout, atEnd)
		}
		h.Watches = append(h.Watches, current.Watch)
	}
}
