package hub

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	fileName = "sub/weights"
	content  = "hello\n"
	gitSum   = "ce013625030ba8dba906f756967f9e9ca394464a" // echo hello | git hash-object --stdin
	commit   = "0123456789012345678901234567890123456789"
)

var (
	sum      = sha256Of(content)
	unpinned = Model{Name: "acme/tiny"}
	pinned   = Model{Name: "acme/tiny", Pins: map[string]string{fileName: sum}}
)

func sha256Of(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }

type server struct {
	*httptest.Server
	connections atomic.Int32
}

func newServer(t *testing.T, handler http.HandlerFunc) *server {
	t.Helper()
	s := &server{Server: httptest.NewUnstartedServer(handler)}
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.Start()
	t.Cleanup(s.Close)
	return s
}

// newHub points a clean environment, with empty caches, at a new server.
func newHub(t *testing.T, handler http.HandlerFunc) *server {
	t.Helper()
	s := newServer(t, handler)
	t.Setenv("HF_ENDPOINT", s.URL+"/")
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		t.Setenv(name, "")
	}
	return s
}

// answer replies as the Hub does for a small file.
func answer(body, etag string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("Etag", `"`+etag+`"`)
		_, _ = io.WriteString(w, body)
	}
}

func newRepo(t *testing.T, model Model) *Repo {
	t.Helper()
	r, err := New(model, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(r.Close)
	return r
}

// get starts afresh, as a new process would.
func get(t *testing.T, model Model) (File, error) {
	t.Helper()
	return newRepo(t, model).Get(t.Context(), fileName, false)
}

func mustGet(t *testing.T, model Model) File {
	t.Helper()
	file, err := get(t, model)
	require.NoError(t, err)
	data, err := os.ReadFile(file.Path)
	require.NoError(t, err)
	require.Equal(t, content, string(data))
	require.Equal(t, sum, file.SHA256)
	return file
}

func assertNothingCached(t *testing.T) {
	t.Helper()
	left, err := filepath.Glob(newRepo(t, unpinned).cache.path(fileName) + "*")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func write(t *testing.T, path, data string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(data), 0o644))
}
