package hub

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACachedFileNeedsNoConnection(t *testing.T) {
	hub := newHub(t, answer(content, gitSum))
	file := mustGet(t, unpinned)
	root, err := os.UserCacheDir()
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(root, "carryover", "models", "acme--tiny", fileName), file.Path)

	assert.Equal(t, file, mustGet(t, unpinned))
	assert.Equal(t, file, mustGet(t, pinned))
	assert.EqualValues(t, 1, hub.connections.Load())
}

func TestOnlyAnOptionalFileIsRememberedAsAbsent(t *testing.T) {
	hub := newHub(t, http.NotFound)
	for range 2 {
		_, err := newRepo(t, unpinned).Get(t.Context(), fileName, true)
		require.ErrorIs(t, err, fs.ErrNotExist)
	}
	assert.EqualValues(t, 1, hub.connections.Load())

	_, err := get(t, unpinned)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.EqualValues(t, 2, hub.connections.Load())
}

func TestADamagedCacheIsRepaired(t *testing.T) {
	for name, damage := range map[string]struct{ suffix, data string }{
		"cut":          {"", content[:3]},
		"altered":      {"", "jello\n"},
		"empty record": {recordSuffix, ""},
	} {
		t.Run(name, func(t *testing.T) {
			hub := newHub(t, answer(content, gitSum))
			path := mustGet(t, unpinned).Path
			write(t, path+damage.suffix, damage.data)
			write(t, path+partialSuffix, "left by a process that was killed")
			mustGet(t, unpinned)
			assert.EqualValues(t, 2, hub.connections.Load())
			assert.NoFileExists(t, path+partialSuffix)
		})
	}
}

func TestOffline(t *testing.T) {
	hub := newHub(t, answer(content, gitSum))
	t.Setenv("HF_HUB_OFFLINE", "true")
	_, err := get(t, pinned)
	require.ErrorContains(t, err, "HF_HUB_OFFLINE forbids")
	assert.Zero(t, hub.connections.Load())

	t.Setenv("HF_HUB_OFFLINE", "0")
	mustGet(t, pinned)
	t.Setenv("HF_HUB_OFFLINE", "1")
	mustGet(t, pinned)
}

// Each Repo opens the lock file anew, so they contend as processes do.
func TestDownloadsAtOnceFetchOnce(t *testing.T) {
	hub := newHub(t, func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(100 * time.Millisecond)
		answer(content, gitSum)(w, r)
	})
	var starts sync.WaitGroup
	for range 6 {
		r := newRepo(t, unpinned)
		starts.Go(func() {
			file, err := r.Get(t.Context(), fileName, false)
			if assert.NoError(t, err) {
				assert.Equal(t, sum, file.SHA256)
			}
		})
	}
	starts.Wait()
	assert.EqualValues(t, 1, hub.connections.Load())
}

func TestWaitingForTheLockEndsWithTheContext(t *testing.T) {
	newHub(t, answer(content, gitSum))
	lock, err := newRepo(t, pinned).lock(t.Context())
	require.NoError(t, err)
	defer lock.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = newRepo(t, pinned).Get(ctx, fileName, false)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestAnUnwritableCache(t *testing.T) {
	newHub(t, answer(content, gitSum))
	write(t, string(newRepo(t, pinned).cache), "a file where the folder should be")
	_, err := get(t, pinned)
	require.ErrorContains(t, err, "cannot write the model cache")
}

func TestTheHubClientsCacheIsReusedWhileSound(t *testing.T) {
	for variable, below := range map[string]string{"HF_HUB_CACHE": "", "HF_HOME": "hub", "XDG_CACHE_HOME": "huggingface/hub"} {
		t.Run(variable, func(t *testing.T) {
			hub := newHub(t, answer(content, gitSum))
			t.Setenv(variable, t.TempDir())
			dir := filepath.Join(os.Getenv(variable), below, "models--acme--tiny")
			blob, link := filepath.Join(dir, "blobs", gitSum), filepath.Join(dir, "snapshots", commit, fileName)
			write(t, filepath.Join(dir, "refs", "main"), commit)
			write(t, filepath.Join(dir, ".no_exist", commit, "extra.json"), "")
			write(t, blob, content)
			require.NoError(t, os.MkdirAll(filepath.Dir(link), 0o755))
			require.NoError(t, os.Symlink(blob, link))

			assert.Equal(t, link, mustGet(t, unpinned).Path)
			assert.Equal(t, link, mustGet(t, pinned).Path)
			_, err := newRepo(t, unpinned).Get(t.Context(), "extra.json", true)
			require.ErrorIs(t, err, fs.ErrNotExist)
			assert.Zero(t, hub.connections.Load())

			write(t, blob, "jello\n")
			assert.NotEqual(t, link, mustGet(t, unpinned).Path)
		})
	}
}

func TestNamesStayInsideTheCache(t *testing.T) {
	for _, name := range []string{"", "..", "../a", "a/..", "/a", "a/b/c", "a--b", `a\b`, "a/b?c"} {
		assert.False(t, ValidName(name), name)
	}
	newHub(t, answer(content, gitSum))
	_, err := newRepo(t, unpinned).Get(t.Context(), "../config.json", false)
	require.ErrorContains(t, err, "not a path inside the model")
}
