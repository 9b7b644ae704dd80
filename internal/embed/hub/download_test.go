package hub

import (
	"context"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testenv"
)

func TestAWrongChecksumIsRefused(t *testing.T) {
	const other = "jello\n"
	for name, c := range map[string]struct {
		model Model
		etag  string
	}{
		"by the pin, whatever the hub says": {pinned, sha256Of(other)},
		"by the hub's SHA-256":              {unpinned, sum},
		"by the hub's Git id":               {unpinned, gitSum},
	} {
		t.Run(name, func(t *testing.T) {
			newHub(t, answer(other, c.etag))
			_, err := get(t, c.model)
			require.ErrorIs(t, err, errChecksum)
			assertNothingCached(t)
		})
	}
}

func TestAMirrorMayReportNoChecksum(t *testing.T) {
	newHub(t, answer(content, "6-19a2f"))
	mustGet(t, unpinned)
}

func TestAPinnedFileOutlivesTheMainBranch(t *testing.T) {
	newHub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/acme/tiny/resolve/"+commit+"/"+fileName {
			answer(content, gitSum)(w, r)
		} else {
			answer("newer", sha256Of("newer"))(w, r)
		}
	})
	model := pinned
	model.Commit = commit
	mustGet(t, model)
}

func TestAMissingPinnedFileIsNeverTakenAsOptional(t *testing.T) {
	newHub(t, http.NotFound)
	_, err := newRepo(t, pinned).Get(t.Context(), fileName, true)
	require.Error(t, err)
	require.NotErrorIs(t, err, fs.ErrNotExist)
}

func TestRedirectsToStorage(t *testing.T) {
	const token = "hf_" + "madeup"
	storage := newServer(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"), "the token left the hub")
		w.Header().Set("Etag", sha256Of("not the content"))
		_, _ = io.WriteString(w, content)
	})
	for linked, want := range map[string]error{sum: nil, "": nil, sha256Of("other"): errChecksum} {
		newHub(t, func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, "Bearer "+token, r.Header.Get("Authorization"))
			if r.URL.Path != "/renamed" {
				http.Redirect(w, r, "/renamed", http.StatusTemporaryRedirect)
				return
			}
			w.Header().Set("X-Linked-Etag", `"`+linked+`"`)
			http.Redirect(w, r, storage.URL, http.StatusFound)
		})
		t.Setenv("HF_TOKEN", token)
		_, err := get(t, unpinned)
		require.ErrorIs(t, err, want)
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	half := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		_, _ = io.WriteString(w, content[:3])
		w.(http.Flusher).Flush()
	}
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for name, c := range map[string]struct {
		handler       http.HandlerFunc
		timeout, want string
	}{
		"gated":   {status(http.StatusUnauthorized), "", "needs a valid HF_TOKEN"},
		"unknown": {status(http.StatusNotFound), "", "check the model's name"},
		"down":    {status(http.StatusServiceUnavailable), "", "HTTP 503 for sub/weights: try again"},
		"cut":     {half, "", "broke off after 3 bytes"},
		"silent":  {hang, "0.1", "timed out"},
		"stalled": {func(w http.ResponseWriter, r *http.Request) { half(w, r); hang(w, r) }, "0.3", "timed out"},
		"loop":    {http.RedirectHandler("/", http.StatusFound).ServeHTTP, "", "too many redirects"},
	} {
		t.Run(name, func(t *testing.T) {
			newHub(t, c.handler)
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", c.timeout)
			_, err := get(t, unpinned)
			require.ErrorContains(t, err, c.want)
			assertNothingCached(t)
		})
	}
}

func TestAnUnreachableHub(t *testing.T) {
	newHub(t, http.NotFound) // for its empty cache
	vacant := testenv.ReserveAddr(t)
	t.Setenv("HF_ENDPOINT", "http://"+vacant)
	_, err := get(t, pinned)
	require.ErrorContains(t, err, "cannot reach "+vacant)
	require.ErrorContains(t, err, "HF_ENDPOINT for a mirror")

	t.Setenv("HF_ENDPOINT", vacant)
	_, err = get(t, pinned)
	require.ErrorContains(t, err, "HF_ENDPOINT must be a URL")
}

func TestASlowDownloadIsNotAStalledOne(t *testing.T) {
	newHub(t, func(w http.ResponseWriter, _ *http.Request) {
		for _, c := range []byte(content) {
			_, _ = w.Write([]byte{c})
			w.(http.Flusher).Flush()
			time.Sleep(time.Second)
		}
	})
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "4")
	mustGet(t, pinned)
}

func TestCancellingADownload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	newHub(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	_, err := newRepo(t, pinned).Get(ctx, fileName, false)
	require.ErrorIs(t, err, context.Canceled)
}

func TestALargeDownloadReportsProgress(t *testing.T) {
	body := strings.Repeat("x", 5e6)
	newHub(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		answer(body, sha256Of(body))(w, r)
	})
	var log strings.Builder
	r := newRepo(t, unpinned)
	r.log = slog.New(slog.NewTextHandler(&log, nil))
	_, err := r.Get(t.Context(), fileName, false)
	require.NoError(t, err)
	assert.Contains(t, log.String(), "0 of 5 MB")
	assert.Contains(t, log.String(), "downloaded a file of the model")
}

// Loopback addresses are never proxied, so this asks for the route and connects to nothing.
func TestProxySettings(t *testing.T) {
	proxy := newServer(t, http.NotFound)
	for _, name := range []string{"HTTPS_PROXY", "https_proxy"} {
		t.Setenv(name, proxy.URL)
	}
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		t.Setenv(name, "mirror.test")
	}
	route, err := newTransport().Proxy(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://hub.test/", nil))
	require.NoError(t, err)
	assert.Equal(t, proxy.URL, route.String())

	route, err = newTransport().Proxy(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://mirror.test/", nil))
	require.NoError(t, err)
	assert.Nil(t, route)
}
