// Package semantic stores facts, the statements and conflicts behind them, and
// the decisions of the write policy.
package semantic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Indexed is a fact with what it is searched by.
type Indexed struct {
	memory.Fact
	Fingerprint string
	Revision    int64 // the scope's, when the row last changed
	Terms       []byte
	Model       string // empty until it is embedded
	Vector      []byte // quantized
}

var (
	facts = store.Rows[memory.Fact]{
		Table: store.Facts,
		Columns: `id, lineage, kind, subject, attribute, importance, sensitivity, source, status, pinned,
			valid_from, valid_to, stated_at, recorded_at, changed_at, expires_at, manifest, tags, text, data`,
		Fields: func(f *memory.Fact) []any {
			return []any{
				&f.ID, &f.Lineage, &f.Kind, &f.Subject, &f.Key, &f.Importance, &f.Sensitivity, &f.Source, &f.Status, &f.Pinned,
				store.Time(&f.ValidFrom), store.Time(&f.ValidTo), store.Time(&f.StatedAt), store.Time(&f.RecordedAt),
				store.Time(&f.ChangedAt), store.Time(&f.ExpiresAt), store.JSON(&f.Manifest), store.JSON(&f.Tags), &f.Text, &f.Data,
			}
		},
	}
	indexedFacts = store.Rows[Indexed]{
		Table:   store.Facts,
		Columns: facts.Columns + ", fingerprint, revision, terms, model, vector",
		Fields: func(f *Indexed) []any {
			return append(facts.Fields(&f.Fact), &f.Fingerprint, &f.Revision, &f.Terms, &f.Model, &f.Vector)
		},
	}
)

// InsertFact adds a version. Its evidence comes from its statements.
func InsertFact(ctx context.Context, tx store.Tx, scope store.ScopeID, fact Indexed) error {
	return indexedFacts.Insert(ctx, tx, scope, fact)
}

// UpdateStanding saves everything about a fact that can change. What it says cannot.
func UpdateStanding(ctx context.Context, tx store.Tx, scope store.ScopeID, f memory.Fact, revision int64) error {
	return tx.Exec(ctx, `UPDATE facts SET lineage = ?, importance = ?, source = ?, status = ?, pinned = ?,
		valid_from = ?, valid_to = ?, stated_at = ?, changed_at = ?, expires_at = ?, manifest = ?, tags = ?, revision = ? WHERE scope_id = ? AND id = ?`,
		f.Lineage, f.Importance, f.Source, f.Status, f.Pinned,
		store.Time(&f.ValidFrom), store.Time(&f.ValidTo), store.Time(&f.StatedAt), store.Time(&f.ChangedAt), store.Time(&f.ExpiresAt),
		store.JSON(&f.Manifest), store.JSON(&f.Tags), revision, scope, f.ID)
}

// DeleteFacts removes facts with their vectors, statements and conflicts.
func DeleteFacts(ctx context.Context, tx store.Tx, scope store.ScopeID, ids []string) error {
	return deleteFacts(ctx, store.Eraser{Tx: tx, Scope: scope, Tally: store.Tally{}}, ids)
}

// GetFacts reads facts in order of id, and leaves out unknown ones.
func GetFacts(ctx context.Context, tx store.Tx, scope store.ScopeID, ids ...string) ([]memory.Fact, error) {
	var b store.Batch
	found := QueueFacts(&b, scope, ids)
	err := tx.Run(ctx, &b)
	return *found, err
}

// QueueFacts is GetFacts for a batch, which fills the slice when it is run.
func QueueFacts(b *store.Batch, scope store.ScopeID, ids []string) *[]memory.Fact {
	found := new([]memory.Fact)
	if len(ids) > 0 {
		facts.Queue(b, scope, func(f memory.Fact) { *found = append(*found, f) }, "AND id IN ? ORDER BY id", ids)
		queueLinks(b, scope, ids, found)
	}
	return found
}

// Versions reads the facts of some lineages, in order of id.
func Versions(ctx context.Context, tx store.Tx, scope store.ScopeID, lineages ...string) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND lineage IN ? ORDER BY id", lineages)
}

// NotCurrent reads every fact that has ended or is withheld.
func NotCurrent(ctx context.Context, tx store.Tx, scope store.ScopeID) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND status <> 'current'")
}

// WithFingerprints reads the facts, of any status, that have one of the fingerprints.
func WithFingerprints(ctx context.Context, tx store.Tx, scope store.ScopeID, fingerprints []string) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND fingerprint IN ?", fingerprints)
}

const unexpired = "(expires_at IS NULL OR expires_at > ?)"

// Latest reads the current facts that were stated last, newest first.
func Latest(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time, limit int) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND status = 'current' AND "+unexpired+" ORDER BY stated_at DESC, id DESC LIMIT ?", store.Time(&now), limit)
}

// Listing selects facts. Its zero value selects all.
type Listing struct {
	Statuses    []string
	Kind        memory.Kind
	Conflicting bool
	Words       string
	NewestFirst bool
	// Only facts that had been stated, and recorded, by these times.
	StatedBy, RecordedBy time.Time
	AfterID              string // in the order asked for
}

// ListFacts lists facts in order of id. One whose time has run out no longer counts as current or held.
func ListFacts(ctx context.Context, tx store.Tx, scope store.ScopeID, listing Listing, now time.Time, limit int) ([]memory.Fact, error) {
	var f store.Filter
	f.And(len(listing.Statuses) > 0, "status IN ? AND (status NOT IN ('current', 'held') OR "+unexpired+")", listing.Statuses, store.Time(&now))
	f.And(listing.Kind != "", "kind = ?", listing.Kind)
	f.And(listing.Conflicting, "id IN (SELECT fact_id FROM conflicts WHERE scope_id = ?)", scope)
	const said = "EXISTS (SELECT 1 FROM statements s WHERE s.scope_id = :scope AND s.fact_id = facts.id AND "
	f.And(!listing.StatedBy.IsZero(), said+"s.stated_at <= ?)", store.Time(&listing.StatedBy))
	f.And(!listing.RecordedBy.IsZero(), said+"s.recorded_at <= ?)", store.Time(&listing.RecordedBy))
	order, beyond := "ORDER BY id", "id > ?"
	if listing.NewestFirst {
		order, beyond = "ORDER BY id DESC", "id < ?"
	}
	f.And(listing.AfterID != "", beyond, listing.AfterID)
	if f.Then(order); listing.Words != "" {
		ids, err := withWords(ctx, tx, scope, listing.Words, f, limit)
		if err != nil {
			return nil, err
		}
		return complete(ctx, tx, scope, "AND id IN ? "+order, ids)
	}
	f.Then("LIMIT ?", limit)
	return complete(ctx, tx, scope, f.Clause, f.Args...)
}

// EachFact streams all of a scope's facts, without evidence. fn must not use tx.
func EachFact(ctx context.Context, tx store.Tx, scope store.ScopeID, fn func(memory.Fact) error) error {
	return facts.Each(ctx, tx, scope, fn, "")
}

// EachFactSince streams what an index needs of the facts that changed after a revision, with only the vectors of one model. fn must not use tx.
func EachFactSince(ctx context.Context, tx store.Tx, scope store.ScopeID, revision int64, model string, fn func(*Indexed) error) error {
	var f Indexed
	return tx.Scan(ctx,
		[]any{&f.ID, (*string)(&f.Status), &f.Subject, &f.Importance, store.Time(&f.StatedAt), store.Time(&f.ExpiresAt), store.JSON(&f.Manifest), &f.Terms, &f.Vector},
		func() error { return fn(&f) },
		`SELECT id, status, subject, importance, stated_at, expires_at, manifest, terms,
		CASE WHEN model = ? THEN vector END FROM facts WHERE scope_id = ? AND revision > ?`, model, scope, revision)
}

const overdue = "expires_at <= ? AND status IN ('current', 'held')"

// Overdue reads the current and held facts whose time has run out.
func Overdue(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time, limit int) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND "+overdue+" LIMIT ?", store.Time(&now), limit)
}

// ScopesWithOverdue finds scopes that have such facts.
func ScopesWithOverdue(ctx context.Context, tx store.Tx, now time.Time, limit int) ([]store.ScopeID, error) {
	return store.Column[store.ScopeID](ctx, tx, "SELECT DISTINCT scope_id FROM (SELECT scope_id FROM facts WHERE "+overdue+" LIMIT ?) overdue", store.Time(&now), limit)
}

// Totals counts a tenant's facts.
type Totals struct{ CurrentFacts, HeldFacts int64 }

// Total counts what a tenant holds.
func Total(ctx context.Context, tx store.Tx, tenant string) (t Totals, err error) {
	_, err = tx.Row(ctx, []any{&t.CurrentFacts, &t.HeldFacts}, `SELECT COUNT(*) FILTER (WHERE status = 'current'), COUNT(*) FILTER (WHERE status = 'held')
		FROM facts JOIN scope_directory USING (scope_id) WHERE tenant = ?`, tenant)
	return t, err
}

// complete reads facts with their evidence and conflicts.
func complete(ctx context.Context, tx store.Tx, scope store.ScopeID, clause string, args ...any) ([]memory.Fact, error) {
	found, err := facts.Select(ctx, tx, scope, clause, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	ids := make([]string, len(found))
	for i := range found {
		ids[i] = found[i].ID
	}
	var b store.Batch
	queueLinks(&b, scope, ids, &found)
	return found, tx.Run(ctx, &b)
}

// queueLinks gives their evidence and conflicts to the facts that have been found by then.
// One statement serves both. A conflict is a row with no sequence, and the other fact for an event.
// With "seq > 0", PostgreSQL may take the index by event, and read all of the scope's statements.
func queueLinks(b *store.Batch, scope store.ScopeID, ids []string, found *[]memory.Fact) {
	var (
		id       string
		evidence memory.Evidence
	)
	byID := make(map[string]*memory.Fact, len(ids))
	b.Scan(append([]any{&id}, evidenceFields(&evidence)...), func() error {
		for i := len(byID); i < len(*found); i++ {
			byID[(*found)[i].ID] = &(*found)[i]
		}
		switch fact := byID[id]; {
		case fact == nil: // it was stored between the two statements, which only a snapshot rules out
		case evidence.Seq > 0:
			fact.Evidence = append(fact.Evidence, evidence)
		default:
			fact.ConflictsWith = append(fact.ConflictsWith, evidence.EventID)
		}
		return nil
	}, `SELECT fact_id, `+evidenceColumns+` FROM (
		SELECT fact_id, stated_at, id, `+evidenceColumns+` FROM statements WHERE scope_id = ? AND fact_id IN ? AND ends = '' AND seq <> 0
		UNION ALL SELECT fact_id, 0, 0, '', other_id, 0, 0, 0 FROM conflicts WHERE scope_id = ? AND fact_id IN ?
	) links ORDER BY stated_at, id, event_id`, scope, ids, scope, ids)
}
