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
	Revision             int64
	UpdatedAt, ExpiresAt time.Time
}

// PutState writes an entry of working memory.
func (a *App) PutState(ctx context.Context, change StateChange) (_ memory.StateEntry, err error) {
	entry, usual := change.Entry, memory.LifetimeIndefinite
	if entry.Conversation != "" {
		usual = memory.LifetimeConversation
	}
	if entry.Manifest, err = completeManifest("manifest", entry.Manifest, entry.Conversation, usual); err != nil {
		return entry, err
	}
	receipt, err := a.changeState(ctx, change, func(s *scopeTx) (stateReceipt, error) {
		if entry.Conversation != "" {
			if _, err := s.storeIn(ctx, entry.Conversation); err != nil {
				return stateReceipt{}, err
			}
		}
		// The scope's counter outlives the entry, so a revision cannot come round again after a deletion.
		entry.Revision, entry.UpdatedAt, entry.ExpiresAt = s.NextID(), s.now, entry.Manifest.Expiry(s.now)
		return stateReceipt{entry.Revision, entry.UpdatedAt, entry.ExpiresAt}, working.Put(ctx, s.tx, s.ID, entry)
	})
	entry.Revision, entry.UpdatedAt, entry.ExpiresAt = receipt.Revision, receipt.UpdatedAt, receipt.ExpiresAt
	return entry, err
}

// DeleteState removes an entry of working memory.
func (a *App) DeleteState(ctx context.Context, change StateChange) error {
	_, err := a.changeState(ctx, change, func(s *scopeTx) (stateReceipt, error) {
		return stateReceipt{}, working.Delete(ctx, s.tx, s.ID, change.Entry.Conversation, change.Entry.Key)
	})
	return err
}

// changeState runs act if the entry has the revision that the caller expects.
func (a *App) changeState(ctx context.Context, change StateChange, act func(*scopeTx) (stateReceipt, error)) (receipt stateReceipt, err error) {
	_, scope, err := authorize(ctx, mayConverse, Owner{User: change.User})
	if err != nil {
		return receipt, err
	}
	err = a.write(ctx, scope, func(s *scopeTx) error {
		receipt, err = once(ctx, s, change.Request, func() (stateReceipt, error) {
			if err := s.checkRevision(ctx, change); err != nil {
				return stateReceipt{}, err
			}
			return act(s)
		})
		return err
	})
	return receipt, err
}

func (s *scopeTx) checkRevision(ctx context.Context, change StateChange) error {
	if change.Revision == nil {
		return nil
	}
	actual, err := working.Revision(ctx, s.tx, s.ID, change.Entry.Conversation, change.Entry.Key, s.now)
	return cmp.Or(err, expectRevision("entry", change.Revision, actual))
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
