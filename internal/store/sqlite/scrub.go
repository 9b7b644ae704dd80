package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"modernc.org/sqlite"
)

// secure_delete zeroes a row where it lies. But when SQLite rebalances a page, it
// leaves old copies of the rows that it moved in the page's unallocated middle.
// Scrubbing zeroes those, which VACUUM would do only by stopping all writes to
// copy the whole database. See https://www.sqlite.org/fileformat.html#b_tree_pages.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("has_residue", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		page, _ := args[0].([]byte)
		gap := unallocated(page)
		return bytes.Count(gap, []byte{0}) < len(gap), nil
	})
	sqlite.MustRegisterDeterministicScalarFunction("without_residue", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		page, _ := args[0].([]byte)
		page = slices.Clone(page)
		clear(unallocated(page))
		return page, nil
	})
}

const (
	pagesPerScrub = 1000
	// Other pages begin with a page number. Well below 2<<24 pages, its first byte cannot be taken for a b-tree's.
	maxScrubbablePages = 1 << 24 // 64 GiB
)

var btreeHeaderSize = map[byte]int{0x02: 12, 0x05: 12, 0x0a: 8, 0x0d: 8}

// unallocated returns the space between a b-tree page's cell pointers and its cells, and nothing of any other page.
func unallocated(page []byte) []byte {
	if len(page) < 512 || btreeHeaderSize[page[0]] == 0 {
		return nil
	}
	start := btreeHeaderSize[page[0]] + 2*int(binary.BigEndian.Uint16(page[3:]))
	end := int(binary.BigEndian.Uint16(page[5:]))
	if start > end || end > len(page) {
		return nil
	}
	return page[start:end]
}

// scrub clears what deleted rows have left in the database and in its log.
func scrub(ctx context.Context, reader, writer *sql.DB) error {
	var pages int64
	if err := reader.QueryRowContext(ctx, "PRAGMA page_count").Scan(&pages); err != nil {
		return err
	}
	if pages < maxScrubbablePages {
		if err := clearResidue(ctx, reader, writer); err != nil {
			return err
		}
	}
	return truncateLog(ctx, writer)
}

// clearResidue can look first and write later, because only live rows are ever copied to another page.
func clearResidue(ctx context.Context, reader, writer *sql.DB) error {
	var (
		found []byte
		pages []int64
	)
	if err := reader.QueryRowContext(ctx, "SELECT json_group_array(pgno) FROM sqlite_dbpage WHERE has_residue(data)").Scan(&found); err != nil {
		return err
	}
	if err := json.Unmarshal(found, &pages); err != nil {
		return err
	}
	for batch := range slices.Chunk(pages, pagesPerScrub) {
		clause, list := in("?", batch)
		if _, err := writer.ExecContext(ctx, "UPDATE sqlite_dbpage SET data = without_residue(data) WHERE pgno "+clause, list); err != nil {
			return err
		}
	}
	return nil
}

// truncateLog moves the write-ahead log into the database and empties it. That must wait
// for readers of older snapshots, and stops writes while it does, so it makes brief tries.
func truncateLog(ctx context.Context, writer *sql.DB) error {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if done, err := tryToTruncate(ctx, writer); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func tryToTruncate(ctx context.Context, writer *sql.DB) (done bool, err error) {
	conn, err := writer.Conn(ctx)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	ctx = context.WithoutCancel(ctx) // the connection must go back with its usual patience
	if _, err := conn.ExecContext(ctx, "PRAGMA busy_timeout(50)"); err != nil {
		return false, err
	}
	var busy, frames, moved int
	err = conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved)
	_, restoreErr := conn.ExecContext(ctx, "PRAGMA "+usualPatience)
	return busy == 0, errors.Join(err, restoreErr)
}
