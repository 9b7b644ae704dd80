package cli

import (
	"bufio"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testbin"
)

// useHome gives this process an empty home, and returns where the operator's key belongs.
func useHome(t *testing.T) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "CARRYOVER_DATA", adminKeyVariable} {
		t.Setenv(name, "")
	}
	path, err := configKeyPath()
	require.NoError(t, err)
	return path
}

func TestTheFirstStartNeedsNoSetup(t *testing.T) {
	t.Parallel()
	config, data := t.TempDir(), t.TempDir()
	server := testbin.NewEnv(t).With("XDG_CONFIG_HOME="+config, "XDG_DATA_HOME="+data).Serve(t, "--model", "none")
	addFact(t, server.Env, "--user", "ana", "Ana likes tea.")
	require.NoError(t, server.Stop(), "SIGTERM is a clean stop")
	server.Restart()

	assert.Equal(t, []string{"Ana likes tea."}, listFacts(t, server.Env, "--user", "ana"))
	assert.DirExists(t, filepath.Join(data, "carryover"))
	_, path, found := strings.Cut(server.Logs(), `"path":"`)
	require.True(t, found)
	path, _, _ = strings.Cut(path, `"`)
	key, err := readKey(path)
	require.NoError(t, err)
	assert.NotContains(t, server.Logs(), key)
}

func TestWithNoConfigFolderTheKeyIsKeptWithTheData(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	server := testbin.NewEnv(t).With("HOME=", "XDG_CONFIG_HOME=", "CARRYOVER_DATA="+data).Serve(t, "--model", "none")
	assert.Contains(t, server.Logs(), "no usable config folder")
	assert.FileExists(t, filepath.Join(data, adminKeyFile))
	assert.Contains(t, server.Output(t, "status"), "sqlite")

	nowhere := testbin.NewEnv(t).With("HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=")
	assertFails(t, nowhere.Run(t, words("serve --model none")...), exitFailed, "Set CARRYOVER_ADMIN_KEY")
}

func TestServersThatStartTogetherAgreeOnOnePrivateKey(t *testing.T) {
	path := useHome(t)
	keys := make([]string, 16)
	var starts sync.WaitGroup
	for i := range keys {
		starts.Go(func() {
			var err error
			keys[i], err = ensureAdminKey("", slog.New(slog.DiscardHandler))
			assert.NoError(t, err)
		})
	}
	starts.Wait()

	stored, err := readKey(path)
	require.NoError(t, err)
	assert.Equal(t, []string{stored}, slices.Compact(keys))
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, files, 1)
	info, err := files[0].Info()
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestTheKeyFileIsOnlyForLoopback(t *testing.T) {
	require.NoError(t, createKey(useHome(t)))
	for host, allowed := range map[string]bool{
		"127.0.0.1": true, "::1": true, "localhost": true,
		"192.0.2.1": false, "localhost.example": false, "127.0.0.1.example": false,
	} {
		var c connection
		err := c.findKey(host) // which opens no connection
		assert.Equal(t, allowed, err == nil, host)
		assert.Equal(t, allowed, c.key != "", host)
	}
}

func TestASecondSignalDoesNotWaitForCallsInProgress(t *testing.T) {
	t.Parallel()
	server := testbin.Start(t, "--model", "none")
	upload, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.HTTPAddr)
	require.NoError(t, err)
	defer upload.Close()
	_, err = fmt.Fprintf(upload, "POST /v1/recall HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n", server.AdminKey)
	require.NoError(t, err)
	reply, err := bufio.NewReader(upload).ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, reply, "100 Continue", "the server now waits for a body that never comes")

	first := make(chan error, 1)
	go func() { first <- server.Stop() }()
	require.Eventually(t, func() bool { return strings.Contains(server.Logs(), "shutting down") }, time.Minute, 10*time.Millisecond)
	require.EqualError(t, server.Stop(), fmt.Sprint("exit status ", exitInterrupted))
	require.Error(t, <-first)
}
