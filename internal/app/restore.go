package app

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/carryover-memory/carryover/internal/archive"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
)

// Restored says what a restore did.
type Restored struct {
	Scopes        map[RestoreOutcome][]control.ScopeName
	Records       archive.Counts
	Replayed      int64 // erasures of less than a scope
	PolicyDiffers bool
	ModelDiffers  bool
}

// RestoreOutcome is what became of one of an archive's scopes.
type RestoreOutcome int

// The outcomes.
const (
	ScopeRestored RestoreOutcome = iota
	ScopeAlreadyRestored
	ScopeErased
	ScopeOccupied
)

// maxHeldBytes bounds the lines that wait in memory for the trailer: those of scopes, policies and the ledger.
const maxHeldBytes = 256 << 20

// restorer is one run of a restore. It loads each scope hidden, and reveals them all once the archive has been verified.
type restorer struct {
	*App
	id     string
	tenant string
	header archive.Header
	force  bool
	began  time.Time

	vectors vectorSpace
	renewed time.Time
	batch   restoreBatch

	scopes    []*restoringScope
	seen      map[store.ScopeID]bool
	policies  []control.Policy
	erasures  []control.Erasure
	heldBytes int

	erasedFrom []store.ScopeID
	result     Restored
}

type restoringScope struct {
	name    control.ScopeName
	outcome RestoreOutcome // ScopeRestored while it is being loaded
	records archive.Counts
}

// MayRestore lets a transport refuse a caller before it waits for the start of an archive.
func (a *App) MayRestore(ctx context.Context) error {
	_, err := authorizeTenant(ctx, mayAdminister)
	return err
}

// Restore fills empty scopes of the caller's tenant from an archive, and waits for their vectors.
// Unless forced, it leaves out what has been erased since the archive was made.
func (a *App) Restore(ctx context.Context, source io.Reader, force bool) (Restored, error) {
	caller, err := authorizeTenant(ctx, mayAdminister)
	if err != nil {
		return Restored{}, err
	}
	in, err := archive.NewReader(source)
	if err != nil {
		return Restored{}, err
	}
	r := &restorer{
		App: a, id: newID(), tenant: caller.Tenant, header: in.Header, force: force, began: now(), seen: map[store.ScopeID]bool{},
		result: Restored{Scopes: map[RestoreOutcome][]control.ScopeName{}, Records: archive.Counts{}},
	}
	if err := inTurn(ctx, r.measureModel, r.begin); err != nil {
		return Restored{}, err
	}
	err = inTurn(ctx, func(ctx context.Context) error { return r.load(ctx, in) }, r.storeLedger, r.storeSettings, r.revealScopes)
	r.end(ctx)
	if err != nil {
		return Restored{}, err
	}
	return r.result, inTurn(ctx, r.scrub, r.awaitVectors)
}

func (r *restorer) load(ctx context.Context, in *archive.Reader) error {
	for {
		record, err := in.Next()
		if err == io.EOF { //nolint:errorlint // only the reader's own says that the archive is whole, and not a database's
			return r.storeBatch(ctx)
		} else if err != nil {
			return err
		}
		if err := r.take(ctx, record); err != nil {
			return err
		}
		if time.Since(r.renewed) > restoreLease/4 { // nothing else renews it while records are passed over
			if err := r.db.Write(ctx, func(tx store.Tx) error { return r.renew(ctx, tx) }); err != nil {
				return err
			}
		}
	}
}

func (r *restorer) take(ctx context.Context, record archive.Record) error {
	var hold func(context.Context, archive.Record) error
	switch record.Kind {
	case archive.Policy:
		hold = r.holdPolicy
	case archive.Scope:
		hold = r.beginScope
	case archive.Erasure:
		hold = r.holdErasure
	default:
		return r.addContent(ctx, record)
	}
	if r.heldBytes += record.Size; r.heldBytes > maxHeldBytes {
		return archive.Refuse(record.Line, "the scope, policy and erasure lines pass the limit of %d bytes; export fewer users at a time", maxHeldBytes)
	}
	return hold(ctx, record)
}

func (r *restorer) beginScope(ctx context.Context, record archive.Record) error {
	if err := r.storeBatch(ctx); err != nil {
		return err
	}
	scope := &restoringScope{name: archive.ScopeOf(record, r.tenant), records: archive.Counts{}}
	if r.seen[scope.name.ID()] {
		return archive.Refuse(record.Line, "an earlier line has the same scope")
	}
	r.seen[scope.name.ID()], r.scopes = true, append(r.scopes, scope)
	for {
		err := r.claimScope(ctx, scope, record)
		if !errors.Is(err, errPurging) {
			return err
		}
		if err := r.purge(ctx, scope.name.ID()); err != nil {
			return err
		}
	}
}

// scrub clears the disk of what was loaded and then erased again.
func (r *restorer) scrub(ctx context.Context) error {
	if len(r.erasedFrom) == 0 {
		return nil
	}
	return r.finishErasing(ctx, r.erasedFrom...)
}

// awaitVectors waits until the scopes that hold the archive have nothing left to embed.
func (r *restorer) awaitVectors(ctx context.Context) error {
	if r.vectors.model == "" {
		return nil
	}
	for _, scope := range r.scopes {
		for waiting := scope.outcome == ScopeRestored || scope.outcome == ScopeAlreadyRestored; waiting; {
			var err error
			if waiting, err = awaitsVectors(ctx, r.db.Direct(), scope.name.ID()); err != nil {
				return err
			}
			if waiting && !r.awaitProgress(ctx, nil) {
				return memory.Errorf(memory.ErrUnavailable, "SHUTTING_DOWN", "the archive is restored, but the server stopped before its vectors were in place: they follow when it starts")
			}
		}
	}
	return nil
}

func awaitsVectors(ctx context.Context, tx store.Tx, id store.ScopeID) (waiting bool, err error) {
	waiting, err = store.Conversations.Has(ctx, tx, id, "AND embedded_seq < last_seq")
	for _, table := range []store.Table{store.Facts, store.DocumentPassages} {
		if !waiting && err == nil {
			waiting, err = table.Has(ctx, tx, id, "AND model = ''")
		}
	}
	return waiting, err
}
