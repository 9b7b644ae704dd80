package sqlite

import (
	"context"
	"database/sql"
)

// scrub moves the write-ahead log, which still holds deleted rows, into the
// database and truncates it. It waits for readers of older snapshots.
func scrub(ctx context.Context, writer *sql.DB) error {
	for {
		var busy, frames, moved int
		if err := writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved); err != nil || busy == 0 {
			return err
		}
	}
}
