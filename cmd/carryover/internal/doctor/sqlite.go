package doctor

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/server"
)

const (
	tooLittleSpace = 16 << 20
	littleSpace    = 1 << 30

	// What a mode lets everyone do. A group is often given access on purpose.
	read, enter fs.FileMode = 0o004, 0o001
)

func checkSQLite(ctx context.Context, config server.Config) (findings []Finding, model string) {
	if config.DataDir == "" {
		return nil, "" // the check of the flags says so
	}
	dir, err := filepath.Abs(config.DataDir)
	if err != nil {
		return []Finding{Fail("data folder", err.Error(), "Give --data a full path.")}, ""
	}
	path := filepath.Join(dir, sqlite.FileName)
	findings = []Finding{checkFolder(dir, path), checkSpace(nearestExisting(dir))}
	if err := sqlite.CheckFiles(path); errors.Is(err, store.ErrDamaged) { // any other error is the folder's
		return append(findings, Fail("integrity", err.Error(), damageRemedy)), ""
	}
	if _, err := os.Stat(path); err != nil {
		return append(findings, checkSchema(0, config)), ""
	}
	pool, err := openUntouched(path)
	if err != nil {
		return append(findings, Fail("integrity", err.Error(), "Check the file's permissions.")), ""
	}
	defer pool.Close()
	var version int
	_ = pool.QueryRowContext(ctx, "SELECT MAX(version) FROM schema_versions").Scan(&version) // no table is version 0, and damage is found below
	rest := []Finding{checkSchema(version, config)}
	if version == store.SchemaVersion() {
		var contents []Finding
		contents, model = checkContents(ctx, store.NewDB(pool, pool, plainDialect), config)
		rest = append(rest, contents...)
	}
	integrity := checkIntegrity(ctx, pool) // last, since it may take all the time there is
	if findings = append(findings, integrity); integrity.Status == Failure {
		return findings, ""
	}
	return append(findings, rest...), model
}

// plainDialect is enough for simple reads.
var plainDialect = store.Dialect{Placeholder: func(int) string { return "?" }, Outage: func(error) bool { return false }}

// openUntouched opens a database to read. Even a reader would leave a log beside one that has none, unless it is called immutable.
func openUntouched(path string) (*sql.DB, error) {
	options := "mode=ro&_pragma=busy_timeout(5000)"
	if _, err := os.Stat(path + "-wal"); err != nil {
		options += "&immutable=1"
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return sql.Open("sqlite", address.String())
}

const damageRemedy = "Stop the server and keep a copy of the folder. Then restore a backup or an archive into an empty one."

func checkIntegrity(ctx context.Context, pool *sql.DB) Finding {
	const check = "integrity"
	var verdict string
	switch err := pool.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); {
	case err != nil && ctx.Err() != nil:
		return Warn(check, "the check did not finish", "Raise --timeout.")
	case err != nil:
		return Fail(check, err.Error(), damageRemedy)
	case verdict != "ok":
		return Fail(check, verdict, damageRemedy)
	}
	return Good(check, "SQLite's quick_check passes")
}

func checkFolder(dir, database string) Finding {
	const (
		check  = "data folder"
		remedy = "Run as the folder's owner, give it to this user with chown, or name another with --data."
	)
	existing := nearestExisting(dir)
	if info, err := os.Stat(existing); err == nil && !info.IsDir() {
		return Fail(check, existing+" is not a folder", "Name a folder with --data.")
	}
	for _, path := range []string{existing, database, database + "-wal", database + "-shm"} {
		if err := mayWrite(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Fail(check, fmt.Sprintf("%s cannot be written: %v", path, err), remedy)
		}
	}
	switch {
	case existing != dir:
		return Good(check, "%s does not exist; the first start makes it", dir)
	case othersMay(dir, enter) && othersMay(database, read):
		return Warn(check, "other users can read "+database, "Run: chmod -R go-rwx "+dir)
	}
	return Good(check, "%s", dir)
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

func checkSpace(dir string) Finding {
	free, err := freeBytes(dir)
	if err != nil {
		return Warn("free space", "cannot be measured: "+err.Error(), "Check the disk of "+dir+" by other means.")
	}
	return judgeSpace(free)
}

func judgeSpace(free uint64) Finding {
	const (
		check  = "free space"
		remedy = "Make room on the data folder's disk. Once it is full, writes are refused."
	)
	switch found := fmt.Sprintf("%d MiB", free>>20); {
	case free < tooLittleSpace:
		return Fail(check, found, remedy)
	case free < littleSpace:
		return Warn(check, found, remedy)
	}
	return Good(check, "%.1f GiB", float64(free)/(1<<30))
}
