package sqlite

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
)

const (
	logName   = FileName + logSuffix
	frameSize = frameHeaderSize + 4096
	writes    = 8
)

// image is the files of a data folder, by name.
type image map[string][]byte

func imageOf(t *testing.T, dir string) image {
	t.Helper()
	files := image{}
	for _, name := range []string{FileName, logName} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			files[name] = data
		}
	}
	return files
}

func (files image) with(name string, data []byte) image {
	files = maps.Clone(files)
	if files[name] = data; data == nil {
		delete(files, name)
	}
	return files
}

func (files image) folder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

func flipped(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 0x10
	return data
}

func put(t *testing.T, db *store.DB, n int) error {
	t.Helper()
	return db.Write(t.Context(), func(tx store.Tx) error {
		return tx.Exec(t.Context(), "INSERT INTO settings VALUES (?, ?)", fmt.Sprint("write ", n), string(bytes.Repeat([]byte{'x'}, 10_000)))
	})
}

func written(t *testing.T, db *store.DB) (count int) {
	t.Helper()
	_, err := db.Direct().Row(t.Context(), []any{&count}, "SELECT COUNT(*) FROM settings WHERE name LIKE 'write %'")
	require.NoError(t, err)
	return count
}

func writtenIn(t *testing.T, dir string) int {
	t.Helper()
	db, err := Open(t.Context(), dir)
	require.NoError(t, err)
	defer db.Close()
	return written(t, db)
}

// crashed returns the files as a kill would leave them, with some writes in the log alone, and the log's length after each.
func crashed(t *testing.T) (files image, ends []int) {
	t.Helper()
	dir := t.TempDir()
	db, err := Open(t.Context(), dir)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Scrub(t.Context())) // which empties the log
	for n := range writes {
		require.NoError(t, put(t, db, n))
		files = imageOf(t, dir)
		ends = append(ends, len(files[logName]))
	}
	return files, ends
}

func TestDamagedFilesAreRefusedAndLeftAsTheyAre(t *testing.T) {
	files, _ := crashed(t)
	whole, closed := files[FileName], files.with(logName, nil)
	for name, damaged := range map[string]image{
		"garbage":            closed.with(FileName, bytes.Repeat([]byte("garbage "), 1000)),
		"cut in half":        closed.with(FileName, whole[:len(whole)/2]),
		"cut in its header":  closed.with(FileName, whole[:50]),
		"emptied":            files.with(FileName, []byte{}),
		"only the log":       files.with(FileName, nil),
		"the log's header":   files.with(logName, flipped(files[logName], 17)),
		"garbage in the log": files.with(logName, bytes.Repeat([]byte("garbage "), 1000)),
	} {
		dir := damaged.folder(t)
		_, err := Open(t.Context(), dir)
		require.ErrorIs(t, err, store.ErrDamaged, name)
		require.ErrorContains(t, err, dir)
		assert.True(t, maps.EqualFunc(damaged, imageOf(t, dir), bytes.Equal), name)
	}
}

func TestDamageInTheLogNeverDropsAWriteUnnoticed(t *testing.T) {
	files, ends := crashed(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		// Damage to the last two writes can pass for one write that a crash cut short.
		at := logHeaderSize + random.IntN(ends[writes-3]-logHeaderSize)
		dir := files.with(logName, flipped(files[logName], at)).folder(t)
		_, err := Open(t.Context(), dir)
		require.ErrorIs(t, err, store.ErrDamaged, "at byte %d", at)

		advised, err := strconv.ParseInt(regexp.MustCompile(`truncate the log to (\d+)`).FindStringSubmatch(err.Error())[1], 10, 64)
		require.NoError(t, err)
		require.NoError(t, os.Truncate(filepath.Join(dir, logName), advised))
		assert.Equal(t, slices.IndexFunc(ends, func(end int) bool { return end > at }), writtenIn(t, dir), "the writes before the damage")
	}
}

func TestALastWriteThatACrashCutShortIsNoDamage(t *testing.T) {
	files, ends := crashed(t)
	log, last := files[logName], ends[writes-2]
	require.Greater(t, len(log)-last, 2*frameSize)
	// An earlier crash can leave the header of a commit, without its page, beyond the log's end.
	twice := slices.Concat(log[:len(log)-100], make([]byte, 100), log[len(log)-frameSize:len(log)-100], make([]byte, 100))
	require.NotZero(t, binary.BigEndian.Uint32(twice[len(log)+4:]))
	for name, torn := range map[string][]byte{
		"its end is missing":        log[:len(log)-100],
		"its start never arrived":   slices.Concat(log[:last], make([]byte, frameSize), log[last+frameSize:]),
		"after another that failed": flipped(flipped(twice, len(log)-1), len(twice)-1),
	} {
		assert.Equal(t, writes-1, writtenIn(t, files.with(logName, torn).folder(t)), name)
	}
	assert.Equal(t, writes, writtenIn(t, files.folder(t)))
}
