package control

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Policy is one version of a tenant's write policy.
type Policy struct {
	Version   int64
	YAML      string
	Extractor memory.Origin // repeated from the YAML, so that workers can find their tenants
	Retention string        // stands for the YAML's retention, so that scopes notice a change; empty if all is kept
	Actor     string
	CreatedAt time.Time
}

const policyColumns = "version, yaml, extractor, retention, actor, created_at"

func (p *Policy) fields() []any {
	return []any{&p.Version, &p.YAML, &p.Extractor, &p.Retention, &p.Actor, store.Time(&p.CreatedAt)}
}

// PolicyVersion returns the version in force, or 0 if the tenant has set none.
func PolicyVersion(ctx context.Context, tx store.Tx, tenant string) (version int64, err error) {
	_, err = tx.Row(ctx, []any{&version}, "SELECT COALESCE(MAX(version), 0) FROM policies WHERE tenant = ?", tenant)
	return version, err
}

// GetPolicy reads one version.
func GetPolicy(ctx context.Context, tx store.Tx, tenant string, version int64) (policy Policy, found bool, err error) {
	found, err = tx.Row(ctx, policy.fields(), "SELECT "+policyColumns+" FROM policies WHERE tenant = ? AND version = ?", tenant, version)
	return policy, found, err
}

// InsertPolicy adds a version, and reports false if someone else added it first.
func InsertPolicy(ctx context.Context, tx store.Tx, tenant string, policy Policy) (inserted bool, err error) {
	count, err := tx.Affect(ctx, "INSERT INTO policies ("+policyColumns+", tenant) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
		append(policy.fields(), tenant)...)
	return count == 1, err
}

const inForce = "version = (SELECT MAX(version) FROM policies WHERE tenant = p.tenant)"

// TenantsExtractedBy lists the tenants whose policy in force names one of the extractors.
func TenantsExtractedBy(ctx context.Context, tx store.Tx, extractors ...string) ([]string, error) {
	return store.Column[string](ctx, tx, "SELECT tenant FROM policies p WHERE extractor IN ? AND "+inForce, extractors)
}

// tenantsByRetention groups the tenants whose policy in force does not keep everything.
func tenantsByRetention(ctx context.Context, tx store.Tx) (map[string][]string, error) {
	var (
		retention, tenant string
		tenants           = map[string][]string{}
	)
	err := tx.Scan(ctx, []any{&retention, &tenant}, func() error { tenants[retention] = append(tenants[retention], tenant); return nil },
		"SELECT retention, tenant FROM policies p WHERE retention <> '' AND "+inForce)
	return tenants, err
}
