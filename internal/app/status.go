package app

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// Status describes the server and one tenant.
type Status struct {
	Database      string
	ModelState    ModelState
	ModelProblem  string
	Tenant        string
	PolicyVersion int64
	Extractor     memory.Origin
	Users, Spaces int64
	Episodic      episodic.Totals
	Semantic      semantic.Totals
	Working       working.Totals
	Resident      ResidentSize // zero unless the caller is the operator
}

// GetStatus counts what the caller's tenant holds.
func (a *App) GetStatus(ctx context.Context) (Status, error) {
	caller, err := authorizeTenant(ctx, mayInspect)
	if err != nil {
		return Status{}, err
	}
	status := Status{Database: a.db.Name(), Tenant: caller.Tenant}
	status.ModelState, status.ModelProblem = a.model.get().condition()
	if caller.Operator {
		status.Resident = a.residents.size()
	}
	err = a.db.Read(ctx, func(tx store.Tx) error {
		policy, err := a.policyOf(ctx, tx, caller.Tenant)
		if err != nil {
			return err
		}
		status.PolicyVersion, status.Extractor = policy.version, policy.Extractor()
		if status.Users, err = control.CountUsers(ctx, tx, caller.Tenant); err != nil {
			return err
		}
		if status.Spaces, err = control.CountSpaces(ctx, tx, caller.Tenant); err != nil {
			return err
		}
		if status.Working, err = working.Total(ctx, tx, caller.Tenant); err != nil {
			return err
		}
		if status.Episodic, err = episodic.Total(ctx, tx, caller.Tenant); err != nil {
			return err
		}
		status.Semantic, err = semantic.Total(ctx, tx, caller.Tenant)
		return err
	})
	return status, err
}
