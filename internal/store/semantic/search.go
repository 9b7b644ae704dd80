package semantic

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Embedding is a unit vector and the model that made it. The zero value is none.
type Embedding struct {
	Model  string
	Vector []float32
}

// SaveEmbedding gives a fact its vector, in full and quantized.
func SaveEmbedding(ctx context.Context, tx store.Tx, scope store.ScopeID, factID string, e Embedding, quantized []byte, revision int64) error {
	updated, err := tx.Affect(ctx, "UPDATE facts SET model = ?, vector = ?, revision = ? WHERE scope_id = ? AND id = ?",
		e.Model, quantized, revision, scope, factID)
	if err != nil || updated == 0 {
		return err
	}
	return tx.Exec(ctx, `INSERT INTO fact_embeddings (scope_id, fact_id, model, embedding) VALUES (?, ?, ?, ?)
		ON CONFLICT (scope_id, fact_id) DO UPDATE SET model = excluded.model, embedding = excluded.embedding`,
		scope, factID, e.Model, tx.Vector(e.Vector))
}

// Nearest returns the cosines of the facts closest to e, by id. The search is exact within the scope.
func Nearest(ctx context.Context, tx store.Tx, scope store.ScopeID, e Embedding, limit int) (map[string]float64, error) {
	return similarities(ctx, tx, scope, e, "ORDER BY 2 DESC, 1 LIMIT ?", limit)
}

// Similarities returns the cosines between e and those of the facts that have a vector from its model.
func Similarities(ctx context.Context, tx store.Tx, scope store.ScopeID, e Embedding, ids []string) (map[string]float64, error) {
	return similarities(ctx, tx, scope, e, "AND fact_id IN ?", ids)
}

func similarities(ctx context.Context, tx store.Tx, scope store.ScopeID, e Embedding, clause string, arg any) (map[string]float64, error) {
	var (
		id      string
		cosine  float64
		cosines = map[string]float64{}
	)
	if e.Vector == nil {
		return cosines, nil
	}
	err := tx.Scan(ctx, []any{&id, &cosine}, func() error { cosines[id] = cosine; return nil },
		"SELECT fact_id, inner_product(embedding, ?) FROM fact_embeddings WHERE scope_id = ? AND model = ? "+clause,
		tx.Vector(e.Vector), scope, e.Model, arg)
	return cosines, err
}

// Akin returns the ids of the facts that have the given fingerprint, that fill the
// same attribute of the same subject, or that were stated last; limit of each.
func Akin(ctx context.Context, tx store.Tx, scope store.ScopeID, fact memory.Fact, fingerprint string, limit int) ([]string, error) {
	var query store.Filter
	add := func(union, condition string, args ...any) {
		query.Then(union+" SELECT id FROM (SELECT id FROM facts WHERE scope_id = ?", scope)
		query.Then(condition, args...)
		query.Then("LIMIT ?) part", limit)
	}
	add("", "ORDER BY stated_at DESC, id DESC")
	add("UNION", "AND fingerprint = ? ORDER BY status <> 'current', id DESC", fingerprint)
	if fact.Key != "" {
		add("UNION", "AND attribute = ? AND subject = ? ORDER BY status <> 'current', id DESC", fact.Key, fact.Subject)
	}
	return store.Column[string](ctx, tx, query.Clause, query.Args...)
}

// WithCurrentVersions reads some facts, and the current version of each, in order of id.
func WithCurrentVersions(ctx context.Context, tx store.Tx, scope store.ScopeID, ids []string) ([]memory.Fact, error) {
	found, err := GetFacts(ctx, tx, scope, ids...)
	if err != nil {
		return nil, err
	}
	var lineages []string
	for _, fact := range found {
		if fact.Status.Ended() {
			lineages = append(lineages, fact.Lineage)
		}
	}
	if len(lineages) == 0 {
		return found, nil
	}
	current, err := complete(ctx, tx, scope, "AND lineage IN ? AND status = 'current' AND NOT (id IN ?) ORDER BY id", lineages, ids)
	return append(found, current...), err
}

// Unembedded reads some of a scope's facts that have no vector, without evidence.
func Unembedded(ctx context.Context, tx store.Tx, scope store.ScopeID, limit int) ([]memory.Fact, error) {
	return facts.Select(ctx, tx, scope, "AND model = '' LIMIT ?", limit)
}

// ScopesWithUnembedded finds scopes that have such facts.
func ScopesWithUnembedded(ctx context.Context, tx store.Tx, limit int) ([]store.ScopeID, error) {
	return store.Column[store.ScopeID](ctx, tx, "SELECT DISTINCT scope_id FROM facts WHERE model = '' LIMIT ?", limit)
}

// ReembedAll makes every fact, in every scope, whose vector is not from the model wait for one.
func ReembedAll(ctx context.Context, tx store.Tx, model string) error {
	return tx.Exec(ctx, "UPDATE facts SET model = '', vector = NULL WHERE model NOT IN ('', ?)", model)
}

// CountFactsSince counts, up to a limit, the facts that changed after a revision.
func CountFactsSince(ctx context.Context, tx store.Tx, scope store.ScopeID, revision, limit int64) (count int64, err error) {
	_, err = tx.Row(ctx, []any{&count}, "SELECT COUNT(*) FROM (SELECT 1 FROM facts WHERE scope_id = ? AND revision > ? LIMIT ?) changed", scope, revision, limit)
	return count, err
}

// NotCurrentThrough returns the ids of the facts that are not current, and have not changed after a revision.
func NotCurrentThrough(ctx context.Context, tx store.Tx, scope store.ScopeID, revision int64) ([]string, error) {
	// The + 0 keeps the planner from the index of revisions, through which it would read every fact.
	return store.Column[string](ctx, tx, "SELECT id FROM facts WHERE scope_id = ? AND status <> 'current' AND revision + 0 <= ?", scope, revision)
}
