//go:build unix

package robustness

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/carryover-memory/carryover/internal/robustness/history"
)

const (
	writers      = 6
	activeUsers  = 2   // few, so that the writers contend
	movesPerUser = 100 // after which another takes the user's place, which bounds the search for an order

	stateKey = "entry"
	factKey  = "project"
)

var (
	conversations = []string{"first", "second"}
	approvals     = []string{"approval-1", "approval-2", "approval-3"}
	effects       = []string{"effect-1", "effect-2", "effect-3"}
)

// traffic is what the writers share.
type traffic struct {
	moves atomic.Int64

	mu   sync.Mutex
	done []request // the latest writes that were acknowledged
}

// user names who is active in a place just now.
func (t *traffic) user(place int) string {
	return fmt.Sprint("user-", int(t.moves.Load())/(activeUsers*movesPerUser)*activeUsers+place)
}

// A move is a few requests that an agent might make in a row.
type move struct {
	weight int
	make   func(*writer, context.Context)
}

var moves = []move{
	{24, (*writer).append},
	{8, (*writer).readLog},
	{8, (*writer).recall},
	{12, (*writer).swap},
	{12, (*writer).changeFact},
	{10, (*writer).approve},
	{8, (*writer).causeEffect},
	{12, (*writer).repeat},
	{3, (*writer).forget},
	{3, (*writer).eraseConversation},
	{3, (*writer).eraseUser},
}

type writer struct {
	*caller
	*traffic
	current string // the user of the present move
}

// run makes moves until stop is closed. It leaves none half made unless ctx ends.
func (w *writer) run(ctx context.Context, stop <-chan struct{}) {
	var deck []move
	for _, m := range moves {
		deck = append(deck, slices.Repeat([]move{m}, m.weight)...)
	}
	for {
		select {
		case <-stop:
			return
		case <-time.After(time.Duration(w.random.IntN(30)) * time.Millisecond):
		}
		w.moves.Add(1)
		w.current = w.user(w.random.IntN(activeUsers))
		pick(w.random, deck).make(w, ctx)
	}
}

func (w *writer) ask(ctx context.Context, kind history.Kind, object string, markers int) request {
	return w.follow(ctx, request{Op: history.Op{User: w.current, Object: object}}, kind, "", markers)
}

// follow makes a request about what an earlier one found.
func (w *writer) follow(ctx context.Context, r request, kind history.Kind, about string, markers int) request {
	r.Kind, r.About, r.Markers = kind, about, w.newMarkers(markers)
	r = w.do(ctx, r)
	if r.Outcome == history.Done && !kind.Reads() && kind != history.Begin && kind != history.Complete { // which have no request id
		w.mu.Lock()
		defer w.mu.Unlock()
		w.done = append(w.done[max(0, len(w.done)-movesPerUser):], r)
	}
	return r
}

// earlier picks one of the latest writes that is wanted.
func (w *writer) earlier(wanted func(request) bool) (_ request, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	candidates := slices.DeleteFunc(slices.Clone(w.done), func(r request) bool { return !wanted(r) })
	if len(candidates) == 0 {
		return request{}, false
	}
	return pick(w.random, candidates), true
}

func (w *writer) append(ctx context.Context) {
	appended := w.ask(ctx, history.Append, pick(w.random, conversations), 1+w.random.IntN(3))
	if w.random.IntN(4) == 0 {
		w.follow(ctx, appended, history.Recall, appended.Markers[0], 0)
	}
}

func (w *writer) readLog(ctx context.Context) {
	w.ask(ctx, history.ReadLog, pick(w.random, conversations), 0)
}

func (w *writer) recall(ctx context.Context) {
	if appended, found := w.earlier(func(r request) bool { return r.Kind == history.Append }); found {
		w.follow(ctx, appended, history.Recall, appended.Markers[0], 0)
	}
}

// swap tries its revision twice now and then, so that stale ones are common.
func (w *writer) swap(ctx context.Context) {
	read := w.ask(ctx, history.ReadState, stateKey, 0)
	for range 1 + w.random.IntN(2) {
		w.follow(ctx, read, history.Swap, append(read.Seen, "")[0], 1)
	}
}

func (w *writer) changeFact(ctx context.Context) {
	read := w.ask(ctx, history.ReadFact, factKey, 0)
	if read.Status == "" || w.random.IntN(4) == 0 {
		w.ask(ctx, history.AddFact, factKey, 1)
		return
	}
	for range 1 + w.random.IntN(2) {
		w.follow(ctx, read, history.Supersede, read.Status, 1)
	}
}

func (w *writer) forget(ctx context.Context) {
	if read := w.ask(ctx, history.ReadFact, factKey, 0); read.Status != "" {
		w.follow(ctx, read, history.Forget, read.Status, 0)
	}
}

func (w *writer) approve(ctx context.Context) {
	id := pick(w.random, approvals)
	switch w.ask(ctx, history.ReadApproval, id, 0).Status {
	case "":
		w.ask(ctx, history.Request, id, 1)
		fallthrough
	case history.Pending:
		w.ask(ctx, history.Grant, id, 0)
	default:
		w.ask(ctx, history.Claim, id, 0)
	}
}

func (w *writer) causeEffect(ctx context.Context) {
	key := pick(w.random, effects)
	if w.ask(ctx, history.Begin, key, 0).Outcome == history.Done || w.ask(ctx, history.ReadEffect, key, 0).Status == history.Started {
		w.ask(ctx, history.Complete, key, 1)
	}
}

// repeat sends an acknowledged write again, as a queue that delivers twice would. It may have been erased since.
func (w *writer) repeat(ctx context.Context) {
	if r, found := w.earlier(func(request) bool { return true }); found {
		r.Repeats = r.ID
		w.do(ctx, r)
	}
}

func (w *writer) eraseConversation(ctx context.Context) {
	if !w.spared() {
		w.ask(ctx, history.EraseConversation, pick(w.random, conversations), 0)
	}
}

func (w *writer) eraseUser(ctx context.Context) {
	if !w.spared() {
		w.ask(ctx, history.EraseUser, "", 0)
	}
}

// spared keeps a third of the users whole, so that no erasure can account for the loss of their events.
func (w *writer) spared() bool { return numberOf(w.current)%3 == 0 }
