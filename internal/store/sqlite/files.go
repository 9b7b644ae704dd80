package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/carryover-memory/carryover/internal/store"
)

const logSuffix = "-wal"

// ensureFile makes the database if there is none.
func ensureFile(ctx context.Context, path string) error {
	if err := CheckFiles(path); err != nil {
		return err
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return create(ctx, path)
}

// CheckFiles refuses a database, or the log beside it, from which SQLite would drop data without a word.
// It changes nothing, and leaves the database unopened: closing it would drop this process's locks on it.
func CheckFiles(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		if log, err := os.Stat(path + logSuffix); err == nil && log.Size() > 0 {
			return fmt.Errorf("%w (%s is missing but its log is not; to start afresh, delete %[2]s%s)", store.ErrDamaged, FileName, logSuffix)
		}
		return nil
	case err != nil:
		return err
	case info.Size() == 0:
		return fmt.Errorf("%w (%s is empty; to start afresh, delete it)", store.ErrDamaged, FileName)
	}
	return checkLog(path + logSuffix)
}

// create puts a database in place whole, so that an empty file is always damage.
// It makes the file before SQLite can, which gives the log the same private mode.
func create(ctx context.Context, path string) error {
	draft := path + ".new"
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	db, err := pool(draft, writerOptions, 1)
	if err != nil {
		return err
	}
	if err := errors.Join(db.PingContext(ctx), db.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
