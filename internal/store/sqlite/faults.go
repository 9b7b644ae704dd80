package sqlite

import (
	"errors"
	"io/fs"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/carryover-memory/carryover/internal/store"
)

// faultOf reads SQLite's errors, and the system's from the files that Open makes itself.
func faultOf(err error) error {
	switch primary, extended := codesOf(err); {
	// SQLite takes a quota, or a limit on a file's size, for any other write that fails.
	case primary == sqlite3.SQLITE_FULL, extended == sqlite3.SQLITE_IOERR_WRITE, extended == sqlite3.SQLITE_IOERR_SHMSIZE,
		errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return store.ErrFull
	case primary == sqlite3.SQLITE_READONLY, errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return store.ErrReadOnly
	case primary == sqlite3.SQLITE_CORRUPT, primary == sqlite3.SQLITE_NOTADB:
		return store.ErrDamaged
	}
	return nil
}

func isOutage(err error) bool {
	primary, _ := codesOf(err)
	return primary == sqlite3.SQLITE_BUSY || primary == sqlite3.SQLITE_IOERR || primary == sqlite3.SQLITE_CANTOPEN
}

func codesOf(err error) (primary, extended int) {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		extended = failure.Code()
	}
	return extended & 0xff, extended
}
