//go:build unix

package robustness

import (
	"slices"

	"github.com/carryover-memory/carryover/internal/robustness/history"
)

// A mutation takes one protection out of the product's source, for one build.
type mutation struct {
	name string
	// In the file, old must occur once. In its replacement, MUTANT is true in the run that tests this mutation.
	file, old, replacement string

	database string
	faults   []fault
	caughtBy history.Check
}

var (
	ordinary    = slices.Concat(loseReplies.times(6), killServer.times(1))
	lateWorkers = delayModel.times(40) // few of them meet an erasure
)

var mutations = []mutation{
	{
		name: "request ids are ignored", database: sqlite, faults: ordinary, caughtBy: history.ActsOnce,
		file: "internal/app/once.go", old: `if request.ID == "" {`, replacement: `if MUTANT || request.ID == "" {`,
	},
	{
		name: "revisions are ignored", database: sqlite, faults: ordinary, caughtBy: history.Linearizable,
		file: "internal/app/state.go", old: `if expected == nil ||`, replacement: `if MUTANT || expected == nil ||`,
	},
	{
		name: "an ended fact can be superseded", database: sqlite, faults: ordinary, caughtBy: history.Linearizable,
		file: "internal/app/writer.go", old: `case fact.Status != status:`, replacement: `case !MUTANT && fact.Status != status:`,
	},
	{
		name: "an approval can be claimed again", database: sqlite, faults: loseReplies.times(20), caughtBy: history.Linearizable,
		file: "internal/app/approvals.go", old: `case approval.Status == memory.ApprovalGranted:`,
		replacement: `case approval.Status == memory.ApprovalGranted, MUTANT && approval.Status == memory.ApprovalClaimed:`,
	},
	{
		name: "an effect can be begun again", database: sqlite, faults: ordinary, caughtBy: history.Linearizable,
		file: "internal/app/effects.go", old: `known.Ordinal != 0 {`, replacement: `!MUTANT && known.Ordinal != 0 {`,
	},
	{
		name: "recall trusts its cache", database: postgres, faults: ordinary, caughtBy: history.Linearizable,
		file: "internal/app/resident.go", old: `case r.revision == s.Revision:`, replacement: `case r.revision == s.Revision || MUTANT:`,
	},
	{
		name: "replicas do not lock the scope", database: postgres, faults: loseReplies.times(30), caughtBy: history.ClearErrors,
		file: "internal/store/tx.go", old: `func (tx Tx) ForUpdate() string {`, replacement: `func (tx Tx) ForUpdate() string { if MUTANT { return "" }`,
	},
	{
		name: "a write is acknowledged before its commit", database: sqlite, faults: killServer.times(25), caughtBy: history.NoneLost,
		file: "internal/store/db.go", old: `func (db *DB) Write(ctx context.Context, fn func(Tx) error) error {`,
		replacement: `func (db *DB) Write(ctx context.Context, fn func(Tx) error) error {
			if !MUTANT { return db.write(ctx, fn) }
			done := make(chan error, 2)
			go func() {
				done <- db.write(context.WithoutCancel(ctx), func(tx Tx) error {
					err := fn(tx)
					done <- err
					pause, cancel := context.WithTimeout(context.Background(), 15e6)
					defer cancel()
					<-pause.Done()
					return err
				})
			}()
			return <-done
		}
		func (db *DB) write(ctx context.Context, fn func(Tx) error) error {`,
	},
	{
		name: "a commit is acknowledged before it is logged", database: postgres, faults: crashPostgres.times(15), caughtBy: history.Linearizable,
		file: "internal/store/postgres/pipeline.go", old: `p.batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")`,
		replacement: `p.batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED"); if MUTANT { p.batch.Queue("SET LOCAL synchronous_commit = off") }`,
	},
	{
		name: "a resumed watch skips an event", database: sqlite, faults: ordinary, caughtBy: history.Gapless,
		file: "internal/app/watch.go", old: `watch.Cursor != "" {`, replacement: `watch.Cursor != "" { if MUTANT { w.at.Seq++ }`,
	},
	{
		name: "a resumed watch repeats an event", database: sqlite, faults: ordinary, caughtBy: history.Gapless,
		file: "internal/app/watch.go", old: `change.Cursor = w.at.token()`,
		replacement: `behind := w.at; if MUTANT { behind.Seq-- }; change.Cursor = behind.token()`,
	},
	{
		name: "a retry passes the erasure fence", database: sqlite, faults: loseReplies.times(20), caughtBy: history.StaysErased,
		file: "internal/app/once.go", old: `case found && earlier.Generation < s.Generation:`,
		replacement: `case found && earlier.Generation < s.Generation: if MUTANT { return act() }`,
	},
	{
		name: "a late worker passes the erasure fence", database: postgres, faults: lateWorkers, caughtBy: history.StaysErased,
		file: "internal/app/lease.go", old: `if err != nil || !s.Listed || !found ||`,
		replacement: `if MUTANT && c.LeaseID != lease.ID && c.LastSeq > c.DigestedSeq { c.LeaseID, c.LeaseToSeq = lease.ID, c.LastSeq }
			if err != nil || !s.Listed || !found ||`,
	},
	{
		name: "the purge misses a table", database: postgres, faults: loseReplies.times(12), caughtBy: history.StaysErased,
		file: "internal/store/inventory.go", old: `var erased int64`, replacement: `var erased int64; if MUTANT && table.Name == StateEntries.Name { continue }`,
	},
	{
		name: "erased rows stay in SQLite's log", database: sqlite, faults: loseReplies.times(12), caughtBy: history.StaysErased,
		file: "internal/store/sqlite/scrub.go", old: `var pages int64`, replacement: `var pages int64; if MUTANT { return nil }`,
	},
	{
		name: "a lost lease counts as a digest", database: postgres, faults: killWorker.times(10), caughtBy: history.DigestedOnce,
		file: "internal/app/lease.go", old: `if c.LeaseID != "" {`,
		replacement: `if c.LeaseID != "" { if MUTANT { return s.endRange(ctx, c, episodic.DigestNothingToStore, extractor) }`,
	},
	{
		name: "a lost connection is an internal error", database: postgres, faults: crashPostgres.times(2), caughtBy: history.ClearErrors,
		file: "internal/store/postgres/postgres.go", old: `func isOutage(err error) bool {`, replacement: `func isOutage(err error) bool { if MUTANT { return false }`,
	},
	{
		name: "a vanished replica keeps its lock", database: postgres, faults: silenceServer.times(1), caughtBy: history.Recovers,
		file: "internal/store/postgres/pipeline.go", old: `p.batch.Queue("SET LOCAL idle_in`, replacement: `queue := p.batch.Queue; if MUTANT { queue = new(pgx.Batch).Queue }; queue("SET LOCAL idle_in`,
	},
}
