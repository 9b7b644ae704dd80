package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// limitFiles makes the server's writes fail beyond a size of file, as they would on a full disk.
func limitFiles(t *testing.T, s *testbin.Server, size uint64) {
	t.Helper()
	var limit unix.Rlimit
	require.NoError(t, unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, nil, &limit))
	limit.Cur = min(size, limit.Max)
	require.NoError(t, unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, &limit, nil))
}

func TestOnAFullDiskReadsGoOnAndWritesResumeWithRoom(t *testing.T) {
	t.Parallel()
	s := testbin.Start(t, "--data", t.TempDir(), "--model", "none")
	c := connect(t, s, s.AdminKey)
	writesStop(t, s, store.ErrFull, func() {
		// The disk fills in the middle of a write.
		limitFiles(t, s, 3<<20)
		var err error
		for n := 0; err == nil; n++ {
			require.Less(t, n, 100)
			_, err = c.PutState(t.Context(), &pb.PutStateRequest{User: "eve", Key: fmt.Sprint(n), Value: strings.Repeat("x", 100_000)})
		}
		require.EqualError(t, err, store.ErrFull.Error())
		limitFiles(t, s, 0)
	}, func() { limitFiles(t, s, unix.RLIM_INFINITY) })
}

func TestAnErasureThatFillsTheDiskHidesAtOnceAndEndsWithRoom(t *testing.T) {
	t.Parallel()
	ctx, dir := t.Context(), t.TempDir()
	s := testbin.Start(t, "--data", dir, "--model", "none")
	c := connect(t, s, s.AdminKey)
	must(c.AddFact(ctx, &pb.AddFactRequest{User: "eve", Text: "Sponsors a quokka"}))
	for n := range 20 {
		must(c.PutState(ctx, &pb.PutStateRequest{User: "eve", Key: fmt.Sprint(n), Value: strings.Repeat("quokka ", 15_000)}))
	}
	must(c.EraseUser(ctx, &pb.EraseUserRequest{User: "nobody"})) // which empties the log
	onDisk := func() bool {
		path := filepath.Join(dir, sqlite.FileName)
		return strings.Contains(string(must(os.ReadFile(path)))+string(must(os.ReadFile(path+"-wal"))), "quokka")
	}

	limitFiles(t, s, 1<<20) // room for the fence, and not for the purge
	_, err := c.EraseUser(ctx, &pb.EraseUserRequest{User: "eve"})
	require.EqualError(t, err, store.ErrFull.Error(), "no receipt says that it is purged")
	assert.Empty(t, must(c.Recall(ctx, &pb.RecallRequest{User: "eve", Query: "quokka"})).Items)
	require.True(t, onDisk())

	limitFiles(t, s, unix.RLIM_INFINITY)
	require.Eventually(t, func() bool { return !onDisk() }, time.Minute, 100*time.Millisecond)
}

// obeyFileModes keeps the processes that this test starts from ignoring a file's mode, as root's do.
func obeyFileModes(t *testing.T) {
	t.Helper()
	if os.Geteuid() == 0 {
		runtime.LockOSThread() // for good, so that the thread ends with the test
		require.NoError(t, unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_OVERRIDE, 0, 0, 0))
	}
}

func TestAReadOnlyDataFolderIsRefusedUntilItCanBeWritten(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	flags := []string{"--data", dir, "--model", "none"}
	s := testbin.Start(t, flags...)
	s.Output(t, "append", "--user", "ada", "--conversation", "c", "I keep bees.")
	require.NoError(t, s.Stop())

	obeyFileModes(t)
	for _, path := range []string{dir, filepath.Join(dir, sqlite.FileName+".lock"), filepath.Join(dir, sqlite.FileName)} {
		require.NoError(t, os.Chmod(path, 0o500))
		refused := s.With("CARRYOVER_GRPC_ADDR=127.0.0.1:0").Run(t, append([]string{"serve"}, flags...)...)
		require.NoError(t, os.Chmod(path, 0o700))
		assert.NotZero(t, refused.Code)
		assert.Contains(t, refused.Stderr, dir+": "+store.ErrReadOnly.Error(), path)
	}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*"))) { // SQLite gave its own files the database's mode
		require.NoError(t, os.Chmod(path, 0o600))
	}
	s.Restart()
	assert.Contains(t, s.Output(t, "recall", "--user", "ada", "bees"), "I keep bees")
}
