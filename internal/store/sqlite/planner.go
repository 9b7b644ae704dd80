package sqlite

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
)

// primePlanner tells the query planner the shape of the data, in place of statistics
// that would have to be gathered and kept fresh. Left to guess, it takes a scope for a
// handful of rows, and scans one rather than use an index.
// See https://www.sqlite.org/optoverview.html#manual_control_of_query_plans_using_sqlite_stat_tables.
func primePlanner(ctx context.Context, tx store.Tx) error {
	// Each figure is how many rows match when one more of the index's columns is given.
	return tx.Exec(ctx, `ANALYZE sqlite_schema;
		DELETE FROM sqlite_stat1;
		INSERT INTO sqlite_stat1 (tbl, idx, stat)
		SELECT t.name, CASE WHEN t.wr AND i.origin = 'pk' THEN t.name ELSE i.name END,
			CASE WHEN i.partial AND NOT i."unique" THEN '1000' ELSE '1000000' END || (
				SELECT group_concat(' ' || CASE
					WHEN i."unique" AND c.seqno = (SELECT MAX(seqno) FROM pragma_index_info(i.name)) THEN 1
					WHEN c.name IN ('scope_id', 'tenant') AND i.partial AND NOT i."unique" THEN 10
					WHEN c.name IN ('scope_id', 'tenant') THEN 20000
					WHEN c.name IN ('conversation', 'status', 'kind') THEN CASE WHEN i.partial AND NOT i."unique" THEN 5 ELSE 500 END
					ELSE 2 END, '' ORDER BY c.seqno)
				FROM pragma_index_info(i.name) c) || ' noskipscan'
		FROM pragma_table_list t, pragma_index_list(t.name) i WHERE t.schema = 'main' AND t.name NOT LIKE 'sqlite%';
		ANALYZE sqlite_schema`)
}
