package app

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// tenantPolicy is a write policy and its version.
type tenantPolicy struct {
	*writepolicy.Policy
	version int64
}

// screen readies a caller's free text for storage.
func (p tenantPolicy) screen(text string) string {
	redacted, _ := p.Redact(memory.CleanText(text))
	return redacted
}

// policyCache holds each tenant's policy, parsed.
type policyCache struct {
	byTenant sync.Map // of tenantPolicy
}

// policyOf checks the version each time, so a new policy holds at once on every replica.
func (a *App) policyOf(ctx context.Context, tx store.Tx, tenant string) (tenantPolicy, error) {
	version, err := control.PolicyVersion(ctx, tx, tenant)
	if err != nil || version == 0 {
		return tenantPolicy{Policy: writepolicy.Default()}, err
	}
	cached, _ := a.policies.byTenant.Load(tenant)
	if policy, ok := cached.(tenantPolicy); ok && policy.version == version {
		return policy, nil
	}
	stored, _, err := control.GetPolicy(ctx, tx, tenant, version)
	if err != nil {
		return tenantPolicy{}, err
	}
	parsed, err := writepolicy.Parse([]byte(stored.YAML))
	if err != nil {
		return tenantPolicy{}, fmt.Errorf("reading stored policy %d: %w", version, err)
	}
	policy := tenantPolicy{Policy: parsed, version: version}
	a.policies.byTenant.Store(tenant, policy)
	return policy, nil
}

// policyOfScope is policyOf for background work, which knows only a scope's id.
func (a *App) policyOfScope(ctx context.Context, s *scopeTx) (control.ScopeName, tenantPolicy, error) {
	name, _, err := control.NameOf(ctx, s.tx, s.ID)
	if err != nil {
		return name, tenantPolicy{}, err
	}
	policy, err := a.policyOf(ctx, s.tx, name.Tenant)
	return name, policy, err
}

// GetPolicy reads a version of the tenant's policy, or the one in force if version is nil.
func (a *App) GetPolicy(ctx context.Context, version *int64) (control.Policy, error) {
	caller, err := authorizeTenant(ctx, mayInspect)
	if err != nil {
		return control.Policy{}, err
	}
	if version == nil {
		inForce, err := control.PolicyVersion(ctx, a.db.Direct(), caller.Tenant)
		if err != nil {
			return control.Policy{}, err
		}
		version = &inForce
	}
	if *version == 0 {
		yaml, err := writepolicy.Preset("default")
		return control.Policy{YAML: string(yaml)}, err
	}
	policy, found, err := control.GetPolicy(ctx, a.db.Direct(), caller.Tenant, *version)
	if err == nil && !found {
		err = memory.Errorf(memory.ErrNotFound, "POLICY_NOT_FOUND", "the tenant has no policy version %d", *version)
	}
	return policy, err
}

// PolicyChange asks for a new version of the tenant's policy.
type PolicyChange struct {
	YAML            string
	ExpectedVersion *int64
	DryRun          bool
}

// SetPolicy checks a policy and puts it in force.
func (a *App) SetPolicy(ctx context.Context, change PolicyChange) (control.Policy, error) {
	caller, err := authorizeTenant(ctx, mayAdminister)
	if err != nil {
		return control.Policy{}, err
	}
	parsed, err := a.parsePolicy("yaml", change.YAML)
	if err != nil {
		return control.Policy{}, err
	}
	policy := control.Policy{YAML: change.YAML, Extractor: parsed.Extractor(), Retention: retentionKey(parsed), Actor: caller.actor(), CreatedAt: now()}
	if change.DryRun {
		return policy, nil
	}
	defer a.wake()
	err = a.db.Write(ctx, func(tx store.Tx) error {
		if err := holdKey(ctx, tx); err != nil {
			return err
		}
		inForce, err := control.PolicyVersion(ctx, tx, caller.Tenant)
		if err != nil {
			return err
		}
		changed := memory.Errorf(memory.ErrConflict, "POLICY_CHANGED", "someone else has changed the policy: read it again")
		if change.ExpectedVersion != nil && *change.ExpectedVersion != inForce {
			return changed
		}
		policy.Version = inForce + 1
		if inserted, err := control.InsertPolicy(ctx, tx, caller.Tenant, policy); err != nil || !inserted {
			return cmp.Or(err, changed)
		}
		return audit(ctx, tx, control.AuditEntry{Action: "policy.set", Object: strconv.FormatInt(policy.Version, 10)})
	})
	return policy, err
}

var errNoLLM = memory.Errorf(memory.ErrPrecondition, "NO_LLM", `the policy says "extractor: llm" and the server has no language model: start it with --llm-model`)

func (a *App) parsePolicy(field, yaml string) (*writepolicy.Policy, error) {
	policy, err := writepolicy.Parse([]byte(yaml))
	if err != nil {
		return nil, memory.Invalidf(field, "%v", err)
	}
	if policy.Extractor() == memory.OriginLLM && a.llm == nil {
		return nil, errNoLLM
	}
	return policy, nil
}
