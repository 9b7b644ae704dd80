package app

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// StateChange asks to write or delete a state entry.
type StateChange struct {
	User     string
	Entry    memory.StateEntry // its revision and times are the server's to set
	Revision *int64            // what it must be now, if set; 0 for absent
	Request  Request
}

// GetState reads an entry of working memory.
func (a *App) GetState(ctx context.Context, user, conversation, key string) (entry memory.StateEntry, err error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil {
		return entry, err
	}
	var found bool
	err = a.read(ctx, scope.ID(), func(s *scopeTx) error {
		entry, found, err = working.Get(ctx, s.tx, s.ID, conversation, key, s.now)
		return err
	})
	if err == nil && !found {
		err = memory.Errorf(memory.ErrNotFound, "STATE_NOT_FOUND", "there is no state entry with that key, or it has expired")
	}
	return entry, err
}

// stateReceipt is what the server added to an entry.
type stateReceipt struct {
	Revision  int64
	UpdatedAt time.Time
}

// PutState writes an entry of working memory.
func (a *App) PutState(ctx context.Context, change StateChange) (memory.StateEntry, error) {
	entry, usual := change.Entry, memory.LifetimeIndefinite
	_, scope, err := authorize(ctx, mayConverse, Owner{User: change.User})
	if err != nil {
		return entry, err
	}
	if entry.Conversation != "" {
		usual = memory.LifetimeConversation
	}
	if entry.Manifest, err = completeManifest("manifest", entry.Manifest, entry.Conversation, usual); err != nil {
		return entry, err
	}
	err = a.write(ctx, scope, func(s *scopeTx) error {
		receipt, err := once(ctx, s, change.Request, func() (stateReceipt, error) { return s.putState(ctx, change, entry) })
		if err != nil {
			return err
		}
		head, err := working.Head(ctx, s.tx, s.ID, entry.Conversation, entry.Key, s.now)
		entry.Manifest = cmp.Or(head.Manifest, entry.Manifest)
		entry.Revision, entry.UpdatedAt, entry.ExpiresAt = receipt.Revision, receipt.UpdatedAt, entry.Manifest.Expiry(receipt.UpdatedAt)
		return err
	})
	return entry, err
}

func (s *scopeTx) putState(ctx context.Context, change StateChange, entry memory.StateEntry) (stateReceipt, error) {
	head, err := s.stateHead(ctx, change)
	if err != nil {
		return stateReceipt{}, err
	}
	if head.Revision > 0 && change.Entry.Manifest == (memory.Manifest{}) { // a new value must not make a barred entry replayable
		entry.Manifest = head.Manifest
	}
	if entry.Conversation != "" {
		if _, err := s.storeIn(ctx, entry.Conversation); err != nil {
			return stateReceipt{}, err
		}
	}
	// The scope's counter outlives the entry, so a revision cannot come round again after a deletion.
	entry.Revision, entry.UpdatedAt, entry.ExpiresAt = s.NextID(), s.now, entry.Manifest.Expiry(s.now)
	return stateReceipt{entry.Revision, entry.UpdatedAt}, working.Put(ctx, s.tx, s.ID, entry)
}

// DeleteState removes an entry of working memory.
func (a *App) DeleteState(ctx context.Context, change StateChange) error {
	_, scope, err := authorize(ctx, mayConverse, Owner{User: change.User})
	if err != nil {
		return err
	}
	return a.lock(ctx, scope.ID(), func(s *scopeTx) error {
		if !s.Listed { // deleting nothing must not bring a user into being
			return expectRevision("entry", change.Revision, 0)
		}
		_, err := once(ctx, s, change.Request, func() (struct{}, error) {
			if _, err := s.stateHead(ctx, change); err != nil {
				return struct{}{}, err
			}
			return struct{}{}, working.Delete(ctx, s.tx, s.ID, change.Entry.Conversation, change.Entry.Key)
		})
		return err
	})
}

// stateHead reads the entry that a change is about, if it has the revision that the caller expects.
func (s *scopeTx) stateHead(ctx context.Context, change StateChange) (memory.StateEntry, error) {
	head, err := working.Head(ctx, s.tx, s.ID, change.Entry.Conversation, change.Entry.Key, s.now)
	return head, cmp.Or(err, expectRevision("entry", change.Revision, head.Revision))
}

func expectRevision(what string, expected *int64, actual int64) error {
	if expected == nil || *expected == actual {
		return nil
	}
	return &memory.Error{
		Class: memory.ErrConflict, Reason: "STALE_REVISION", Details: map[string]string{"revision": fmt.Sprint(actual)},
		Message: fmt.Sprintf("the %s is at revision %d, not %d: read it again", what, actual, *expected),
	}
}
