//go:build unix

package pgtest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testenv"
)

func TestNothingOutlivesAKilledTestBinary(t *testing.T) {
	const victimVariable = "PGTEST_VICTIM"
	if os.Getenv(victimVariable) != "" {
		conn := connect(t, URL(t))
		var data string
		require.NoError(t, conn.QueryRow(t.Context(), "SHOW data_directory").Scan(&data))
		fmt.Printf("%s %q\n", conn.PgConn().Conn().RemoteAddr(), filepath.Dir(data))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	if _, err := Find(); err != nil {
		testenv.Missing(t, "PostgreSQL with pgvector", err)
	}

	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimVariable+"=1", urlVariable+"=")
	victim.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := victim.StdinPipe()
	require.NoError(t, err)
	output, err := victim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, victim.Start())

	var address, folder string
	_, err = fmt.Fscanf(bufio.NewReader(output), "%s %q", &address, &folder)
	require.NoError(t, err)
	require.DirExists(t, folder)

	require.NoError(t, syscall.Kill(-victim.Process.Pid, syscall.SIGKILL))
	require.Error(t, victim.Wait())

	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.NoDirExists(t, folder) }, patience, 50*time.Millisecond)
	_, err = new(net.Dialer).DialContext(t.Context(), "tcp", address)
	assert.ErrorIs(t, err, syscall.ECONNREFUSED)
}

func TestAPrivateFolderIsNotOpenToAll(t *testing.T) {
	private := t.TempDir()
	require.NoError(t, os.Chmod(private, 0o700))
	require.NoError(t, os.Mkdir(filepath.Join(private, "bin"), 0o755))

	require.ErrorContains(t, openToAll(filepath.Join(private, "bin")), "cannot enter")
	assert.NoError(t, openToAll("/usr/bin"))
}
