package app

import (
	"context"
	"errors"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

// EraseOptions is how an erasure is asked for, whatever it erases.
type EraseOptions struct {
	DryRun  bool
	Wait    bool // for the purge
	Request Request
}

// EraseScope fences a user's scope or a space, which hides it at once, and then purges it.
func (a *App) EraseScope(ctx context.Context, owner Owner, how EraseOptions) (receipt Receipt, err error) {
	_, scope, err := authorize(ctx, mayAdminister, owner)
	if err != nil {
		return receipt, err
	}
	id := scope.ID()
	if how.DryRun {
		err = a.read(ctx, id, func(s *scopeTx) error {
			receipt, err = survey(ctx, s.tx, store.OneScope(id))
			return err
		})
		return a.conclude(ctx, receipt, err, how)
	}
	entry := newErasure(scope.Tenant, id, control.ErasureKind(scope.Kind), how.Request)
	err = a.lock(ctx, id, func(s *scopeTx) error {
		entry.Time = s.now
		if err := enterErasure(ctx, s.tx, entry); err != nil {
			return err
		}
		if s.Listed {
			if receipt, err = survey(ctx, s.tx, store.OneScope(id)); err != nil {
				return err
			}
			if err := episodic.GuardAgainstRetries(ctx, s.tx, id, nil, s.now, retryWindow, guardedRetries); err != nil {
				return err
			}
		}
		return control.Fence(ctx, s.tx, &s.Scope)
	})
	receipt.ID = entry.ID
	return a.conclude(ctx, receipt, err, how, id)
}

// EraseTenant fences all of a tenant's scopes and deletes its keys and policies, in one transaction.
// Its audit log and its ledger stay. So does the operator's key, which is not stored.
func (a *App) EraseTenant(ctx context.Context, tenant string, how EraseOptions) (receipt Receipt, err error) {
	if tenant, err = authorizeKeys(ctx, tenant); err != nil {
		return receipt, err
	}
	// Counting takes long, so it is done before anything is locked.
	err = a.db.Read(ctx, func(tx store.Tx) error {
		if receipt, err = survey(ctx, tx, store.TenantScopes(tenant)); err != nil {
			return err
		}
		settings, err := control.CountSettings(ctx, tx, tenant)
		receipt.Tally.Add(store.Table{Layer: store.LayerControl}, store.Count{Deleted: settings})
		return err
	})
	if err != nil || how.DryRun {
		return a.conclude(ctx, receipt, err, how)
	}
	var fenced []store.ScopeID
	entry := newErasure(tenant, store.ScopeID{}, control.ErasedTenant, how.Request)
	err = a.db.Write(ctx, func(tx store.Tx) error {
		entry.Time = now()
		if err := enterErasure(ctx, tx, entry); err != nil {
			return err
		}
		// The keys go first: whoever holds one is waited for, so what they made is fenced below.
		if err := control.DeleteKeys(ctx, tx, tenant); err != nil {
			return err
		}
		if err := control.ResetPolicy(ctx, tx, tenant, entry.Time); err != nil {
			return err
		}
		fenced, err = control.FenceTenant(ctx, tx, tenant)
		return err
	})
	a.policies.byTenant.Delete(tenant)
	if receipt.ID = entry.ID; errors.Is(err, errRepeatedErasure) {
		how.Wait = false // which scopes the first try fenced is no longer known
	}
	return a.conclude(ctx, receipt, err, how, fenced...)
}

// holdKey keeps the caller's key from being deleted until tx ends, and fails if it has been.
// A write that would outlast its tenant's erasure, such as a new scope's first, starts with it.
func holdKey(ctx context.Context, tx store.Tx) error {
	caller := callerOf(ctx)
	if caller.ID == "" {
		return nil
	}
	found, err := control.HoldKey(ctx, tx, caller.ID)
	if err == nil && !found {
		return errBadKey
	}
	return err
}

// conclude follows the transaction of an erasure, given its error, through to the receipt.
func (a *App) conclude(ctx context.Context, receipt Receipt, err error, how EraseOptions, scopes ...store.ScopeID) (Receipt, error) {
	if errors.Is(err, errRepeatedErasure) {
		receipt = Receipt{ID: receipt.ID, AlreadyDone: true}
	} else if err != nil {
		return Receipt{}, err
	}
	receipt.Beyond = append(receipt.Beyond, copiesOnDisk(a.db.Name())...)
	if how.DryRun {
		receipt.ID, receipt.DryRun = "", true
		return receipt, nil
	}
	for _, id := range scopes {
		a.residents.drop(id)
		a.announce(id)
	}
	if receipt.Purged = how.Wait; !how.Wait {
		return receipt, nil // the janitor purges it
	}
	return receipt, a.finishErasing(ctx, scopes...)
}
