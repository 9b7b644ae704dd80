// Package compat proves that what each release stored still opens. A folder of testdata holds one
// release's databases, archive and answers, and baseline holds the API that the latest one had.
package compat

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/server"
)

// The files of a release, each of which is compressed.
const (
	protoFile      = "proto.binpb"
	migrationsFile = "migrations.json"
	archiveFile    = "archive.jsonl"
	sqliteFile     = "sqlite.db"
	postgresFile   = "postgres.sql"
	answersSuffix  = ".answers.json" // after the name of a database's file
)

// release is the folder of one.
type release string

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	folders, err := filepath.Glob("testdata/v*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, release(folder)) })
	}
}

func (r release) read(t *testing.T, name string) []byte {
	t.Helper()
	zipped, err := os.ReadFile(filepath.Join(string(r), name+".gz"))
	require.NoError(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	require.NoError(t, err)
	data, err := io.ReadAll(reader)
	require.NoError(t, err)
	return data
}

func (r release) write(t *testing.T, name string, data []byte) {
	t.Helper()
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := writer.Write(data)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	require.NoError(t, os.WriteFile(filepath.Join(string(r), name+".gz"), zipped.Bytes(), 0o644))
}

func (r release) writeJSON(t *testing.T, name string, value any) {
	t.Helper()
	data, err := json.MarshalIndent(value, "", " ")
	require.NoError(t, err)
	r.write(t, name, data)
}

func readJSON[T any](t *testing.T, r release, name string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(r.read(t, name), &value))
	return value
}

// databaseFile names the file that holds a database of the configuration's kind.
func databaseFile(config server.Config) string {
	if config.DatabaseURL == "" {
		return sqliteFile
	}
	return postgresFile
}

func sqlitePath(config server.Config) string { return filepath.Join(config.DataDir, sqlite.FileName) }

// load fills the configuration's empty database with the release's.
func (r release) load(t *testing.T, config server.Config) {
	t.Helper()
	data := r.read(t, databaseFile(config))
	if config.DatabaseURL == "" {
		require.NoError(t, os.WriteFile(sqlitePath(config), data, 0o600))
		return
	}
	execute(t, config, string(data))
}

func execute(t *testing.T, config server.Config, statements string) {
	t.Helper()
	driver, source := "pgx", config.DatabaseURL
	if source == "" {
		driver, source = "sqlite", sqlitePath(config)+"?_pragma=busy_timeout(30000)"
	}
	db, err := sql.Open(driver, source)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	require.NoError(t, err)
}

// migrations returns the hash of each script, by its migration's folder and its name.
func migrations(t *testing.T) map[string]map[string]string {
	t.Helper()
	scripts, err := filepath.Glob("../store/migrations/*/*")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	hashes := map[string]map[string]string{}
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		require.NoError(t, err)
		folder, sum := filepath.Base(filepath.Dir(script)), sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
		if hashes[folder] == nil {
			hashes[folder] = map[string]string{}
		}
		hashes[folder][filepath.Base(script)] = hex.EncodeToString(sum[:])
	}
	return hashes
}
