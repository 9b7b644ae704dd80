package e2e

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/embed/hub"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const weightsFile = "model.safetensors"

// modelFiles returns the paths of the default model's files, by their names in its repository.
func modelFiles(t *testing.T) map[string]string {
	t.Helper()
	embedtest.Encoder(t)
	cached := must(hub.New(hub.Model{Name: embed.DefaultModel}, slog.New(slog.DiscardHandler)))
	defer cached.Close()
	paths := map[string]string{}
	for _, name := range []string{"config.json", "tokenizer.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json", weightsFile} {
		paths[name] = must(cached.Get(t.Context(), name, false)).Path
	}
	return paths
}

// modelArrives checks that a server does without its model and says why, and catches up by itself once the fault is mended.
func modelArrives(t *testing.T, s *testbin.Server, problem string, mend func()) {
	t.Helper()
	c := connect(t, s, s.AdminKey)
	ask := func(query string) *pb.RecallResponse {
		return must(c.Recall(t.Context(), &pb.RecallRequest{User: "ada", Query: query}))
	}
	s.Output(t, "append", "--user", "ada", "--conversation", "c", "--wait", "I adopted a greyhound.")
	assert.Regexp(t, problem, s.Output(t, "status"))
	assert.NotEmpty(t, ask("greyhound").Items)
	assert.Empty(t, ask("pets").Items)
	mend()
	require.Eventually(t, func() bool { return len(ask("pets").Items) > 0 }, 2*time.Minute, 100*time.Millisecond)
	assert.NotRegexp(t, problem, s.Output(t, "status"))
}

func TestAHalfDownloadedModelIsFetchedAgainWithoutARestart(t *testing.T) {
	t.Parallel()
	paths := modelFiles(t)
	weights := must(os.ReadFile(paths[weightsFile]))
	var mended atomic.Bool
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, name, _ := strings.Cut(r.URL.Path, "/resolve/main/"); name != weightsFile || mended.Load() {
			http.ServeFile(w, r, paths[name])
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		_, _ = w.Write(weights[:1<<20])
	}))
	defer mirror.Close()

	// A kill leaves the one, and a power cut the other.
	cache := t.TempDir()
	folder := filepath.Join(cache, "carryover", "models", strings.ReplaceAll(embed.DefaultModel, "/", "--"))
	require.NoError(t, os.MkdirAll(folder, 0o700))
	for _, name := range []string{weightsFile + ".partial", weightsFile} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), weights[:1000], 0o600))
	}
	const key = "the-operator-key-of-this-test"
	s := testbin.NewEnv(t).With("CARRYOVER_ADMIN_KEY="+key, "XDG_CACHE_HOME="+cache, "HF_HUB_CACHE="+cache, "HF_ENDPOINT="+mirror.URL, "HF_HUB_OFFLINE=").Serve(t)
	s.AdminKey = key
	modelArrives(t, s, "the download of model.safetensors broke off after 1048576 bytes", func() { mended.Store(true) })
	assert.True(t, bytes.Equal(weights, must(os.ReadFile(filepath.Join(folder, weightsFile)))))
	assert.NoFileExists(t, filepath.Join(folder, weightsFile+".partial"))
}

func TestAModelThatIsStillBeingCopiedIntoItsFolderLoadsOnceItIsWhole(t *testing.T) {
	t.Parallel()
	paths, folder := modelFiles(t), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "1_Pooling"), 0o700))
	for name, path := range paths {
		data := must(os.ReadFile(path))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), data[:min(len(data), 1<<20)], 0o600))
	}
	modelArrives(t, testbin.Start(t, "--model", folder), "model.safetensors.*cut short", func() {
		require.NoError(t, os.WriteFile(filepath.Join(folder, weightsFile), must(os.ReadFile(paths[weightsFile])), 0o600))
	})
}
