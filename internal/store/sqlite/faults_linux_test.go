package sqlite

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
)

// The limit holds for the whole process, so this test cannot run beside another.
func TestADatabaseOpensForReadingOnAFullDisk(t *testing.T) {
	files, ends := crashed(t)
	dir := files.folder(t)
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	makeRoom := func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(ends[writes-1]), Max: usual.Max}))
	defer makeRoom()

	db, err := Open(t.Context(), dir)
	require.NoError(t, err)
	defer db.Close()
	require.ErrorIs(t, put(t, db, writes), store.ErrFull)
	assert.Equal(t, writes, written(t, db))
	makeRoom()
	require.NoError(t, put(t, db, writes))
}
