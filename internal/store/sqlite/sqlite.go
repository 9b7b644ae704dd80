// Package sqlite opens the stores on an embedded SQLite database.
package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"

	"github.com/carryover-memory/carryover/internal/store"
)

// FileName is the database's name within the data folder.
const FileName = "carryover.db"

const (
	usualPatience = "busy_timeout(30000)"
	sharedOptions = "_pragma=" + usualPatience + "&_pragma=temp_store(MEMORY)" // so that no row is spilled to a file that erasure cannot reach
	readerOptions = sharedOptions + "&_pragma=query_only(ON)"
	writerOptions = sharedOptions + "&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=fullfsync(ON)&_pragma=secure_delete(ON)&_pragma=cache_size(-8192)"
)

// Open opens or creates the database in dir and migrates it. Several processes may share dir.
func Open(ctx context.Context, dir string) (*store.DB, error) {
	return openExplained(ctx, dir, (*store.DB).Migrate)
}

// OpenCurrent is Open, but refuses a database that is missing or not current instead of making it so.
func OpenCurrent(ctx context.Context, dir string) (*store.DB, error) {
	if _, err := os.Stat(filepath.Join(dir, FileName)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the data folder %s has no database: check its name, or run 'carryover migrate'", dir)
	}
	return openExplained(ctx, dir, (*store.DB).CheckSchema)
}

func openExplained(ctx context.Context, dir string, readySchema func(*store.DB, context.Context) error) (*store.DB, error) {
	db, err := open(ctx, dir, readySchema)
	if fault := faultOf(err); fault != nil && !errors.Is(err, fault) {
		err = fmt.Errorf("%w (%w)", fault, err)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the data folder %s: %w", dir, err)
	}
	return db, nil
}

func open(ctx context.Context, dir string, readySchema func(*store.DB, context.Context) error) (*store.DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	// Processes take turns to make the database, and to check its log before any of them recovers it.
	// Opening the lock for writing shows a read-only file system as one, which SQLite's error would not.
	turn := flock.New(path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o600))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer turn.Close()
	if err := ensureFile(ctx, path); err != nil {
		return nil, err
	}

	// SQLite has one writer, so writers queue here instead of polling its lock.
	writer, err := pool(path, writerOptions, 1)
	if err != nil {
		return nil, err
	}
	reader, err := pool(path, readerOptions, max(4, 2*runtime.GOMAXPROCS(0))) // a recall holds one while a core embeds its query
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	db := store.NewDB(reader, writer, dialect(reader, writer))
	if err = readySchema(db, ctx); err == nil {
		if err = db.Write(ctx, func(tx store.Tx) error { return primePlanner(ctx, tx) }); errors.Is(err, store.ErrFull) {
			err = nil // reads can go on with what the last start told the planner
		}
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func pool(path, options string, size int) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	plain, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector{plain})
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

func dialect(reader, writer *sql.DB) store.Dialect {
	return store.Dialect{
		Name:          "sqlite",
		Types:         store.Types{ID: "TEXT", Bytes: "BLOB", Vector: "BLOB", Clustered: "WITHOUT ROWID"},
		Placeholder:   func(int) string { return "?" },
		In:            in,
		Vector:        encodeVector,
		BeforeMigrate: func(context.Context, store.Tx) error { return nil }, // an immediate transaction is the lock
		Scrub:         func(ctx context.Context) error { return scrub(ctx, reader, writer) },
		Outage:        isOutage,
		Fault:         faultOf,
	}
}

func in(placeholder string, list any) (string, any) {
	encoded, _ := json.Marshal(list) // strings and integers always encode
	return "IN (SELECT value FROM json_each(" + placeholder + "))", string(encoded)
}
