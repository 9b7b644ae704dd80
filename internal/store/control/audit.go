package control

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// AuditEntry says who did what, and when. It holds ids, and never content or names.
type AuditEntry struct {
	Tenant, ID string
	Time       time.Time
	Actor      string        // a key's id, or a word for an actor that has none
	ActorScope store.ScopeID // of the user whose token acted
	Action     string        // a noun and a verb, as in "key.create"
	Scope      store.ScopeID // zero for an act on the tenant
	Object     string        // the id of what was acted on, if the server made that id
}

func (e *AuditEntry) fields() []any {
	return []any{&e.Tenant, store.Time(&e.Time), &e.ID, &e.Actor, &e.ActorScope, &e.Action, &e.Scope, &e.Object}
}

// InsertAuditEntry adds to the audit log.
func InsertAuditEntry(ctx context.Context, tx store.Tx, e AuditEntry) error {
	return tx.Exec(ctx, "INSERT INTO audit_log (tenant, acted_at, id, actor, actor_scope, action, scope_id, object) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", e.fields()...)
}

// NamedAuditEntry is an entry with the names that its ids have now. What has been erased has none.
type NamedAuditEntry struct {
	AuditEntry
	KeyName, ActorUser string
	ScopeKind          ScopeKind
	ScopeName          string
}

func (e *NamedAuditEntry) fields() []any {
	return append(e.AuditEntry.fields(), &e.KeyName)
}

// AuditFilter selects among a tenant's entries. A zero field does not narrow them.
type AuditFilter struct {
	Tenant            string
	Scope, ActorScope store.ScopeID
	Actor             string // also matches a key's name
	Action            string // also matches the noun alone
	From, Before      time.Time
}

// ListAuditEntries lists entries, newest first, from beyond last if that has an id.
func ListAuditEntries(ctx context.Context, tx store.Tx, filter AuditFilter, last AuditEntry, limit int) ([]NamedAuditEntry, error) {
	where, args := "e.tenant = ?", []any{filter.Tenant}
	narrow := func(wanted bool, clause string, values ...any) {
		if wanted {
			where, args = where+" AND "+clause, append(args, values...)
		}
	}
	narrow(filter.Scope != store.ScopeID{}, "e.scope_id = ?", filter.Scope)
	narrow(filter.ActorScope != store.ScopeID{}, "e.actor_scope = ?", filter.ActorScope)
	narrow(filter.Actor != "", "(e.actor = ? OR k.name = ?)", filter.Actor, filter.Actor)
	// A slash is the byte after a dot.
	narrow(filter.Action != "", "(e.action = ? OR (e.action > ? AND e.action < ?))", filter.Action, filter.Action+".", filter.Action+"/")
	narrow(!filter.From.IsZero(), "e.acted_at >= ?", store.Time(&filter.From))
	narrow(!filter.Before.IsZero(), "e.acted_at < ?", store.Time(&filter.Before))
	narrow(last.ID != "", "(e.acted_at, e.id) < (?, ?)", store.Time(&last.Time), last.ID)
	entries, err := store.Query(ctx, tx, (*NamedAuditEntry).fields, `
		SELECT e.tenant, e.acted_at, e.id, e.actor, e.actor_scope, e.action, e.scope_id, e.object, COALESCE(k.name, '')
		FROM audit_log e LEFT JOIN api_keys k ON k.id = e.actor
		WHERE `+where+" ORDER BY e.acted_at DESC, e.id DESC LIMIT ?", append(args, limit)...)
	if err != nil {
		return nil, err
	}
	return entries, nameScopes(ctx, tx, entries)
}

// nameScopes joins nothing, because Citus would gather the whole directory to join it to a global table.
func nameScopes(ctx context.Context, tx store.Tx, entries []NamedAuditEntry) error {
	const entriesPerQuery = 32
	var (
		id    store.ScopeID
		name  ScopeName
		names = map[store.ScopeID]ScopeName{}
	)
	for batch := range slices.Chunk(entries, entriesPerQuery) {
		var ids []any
		for _, e := range batch {
			ids = append(ids, e.Scope, e.ActorScope)
		}
		if err := tx.Scan(ctx, []any{&id, &name.Kind, &name.Name}, func() error { names[id] = name; return nil },
			"SELECT scope_id, kind, name FROM scope_directory WHERE scope_id IN (?"+strings.Repeat(", ?", len(ids)-1)+")", ids...); err != nil {
			return err
		}
		for i, e := range batch {
			batch[i].ActorUser, batch[i].ScopeKind, batch[i].ScopeName = names[e.ActorScope].Name, names[e.Scope].Kind, names[e.Scope].Name
		}
	}
	return nil
}
