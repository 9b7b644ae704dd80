package cli

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/telemetry/scrape"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// onEachDatabase gives a test a way to make new databases, each as the flags that name it.
func onEachDatabase(t *testing.T, test func(t *testing.T, newDatabase func() []string)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, func() []string { return []string{"--data", t.TempDir()} })
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, func() []string { return []string{"--database-url", pgtest.URL(t)} })
	})
}

func TestAWorkerInAnotherProcessDoesWhatCallersWaitFor(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() []string) {
		embedtest.Encoder(t)
		database := newDatabase()
		server := testbin.Start(t, append(database, "--no-worker")...)
		metrics := scrape.Target{Addr: server.HTTPAddr, Key: server.AdminKey}
		c, err := client.New(server.GRPCAddr, server.AdminKey)
		require.NoError(t, err)
		defer c.Close()

		// An archive with no vectors, so that its restore needs the worker.
		archive, wordsOnly := filepath.Join(t.TempDir(), "archive"), serve(t)
		wordsOnly.Output(t, words("append --user di --conversation c --wait", "I live in Quito.")...)
		wordsOnly.Output(t, "export", "--output", archive)

		server.Output(t, words("append --user ana --conversation c", "I live in Oslo.")...)
		server.Output(t, words("append --user bo --conversation c", "I live in Lima.")...)
		_, err = c.EraseUser(t.Context(), &pb.EraseUserRequest{User: "bo", Wait: new(false)})
		require.NoError(t, err)
		assert.Positive(t, metrics.Await(t, "carryover_erasures_unfinished", 1)[`carryover_backlog{work="digest"}`])

		worker := testbin.NewEnv(t).Work(t, database...)
		server.Output(t, words("append --user ana --conversation c --wait", "I keep bees.")...)
		assert.Contains(t, listFacts(t, server.Env, "--user", "ana"), "I live in Oslo")
		assertFails(t, server.Pipe(t, `[{"role": "user", "content": "I live in Cork."}]`, words("import - --user cy")...), 0)
		assert.Equal(t, []string{"I live in Cork"}, listFacts(t, server.Env, "--user", "cy"))
		server.Output(t, "restore", archive)
		status := answer(t, server.Env, &pb.GetStatusResponse{}, "status")
		assert.Equal(t, []int64{4, 0, 0}, []int64{status.GetEvents(), status.GetUnembeddedEvents(), status.GetUndigestedEvents()})

		var watched []string
		for change, err := range c.Watch(t.Context(), &pb.WatchEventsRequest{User: "ana", Conversation: "c", AfterSeq: new(int64(1))}) {
			require.NoError(t, err)
			if text := change.GetEvent().GetText(); text != "" {
				if watched = append(watched, text); len(watched) == 2 {
					break
				}
				server.Output(t, words("append --user ana --conversation c --wait", "I like tea.")...)
			}
		}
		assert.Equal(t, []string{"I keep bees.", "I like tea."}, watched)

		_, err = c.EraseUser(t.Context(), &pb.EraseUserRequest{User: "cy"})
		require.NoError(t, err)
		assert.Empty(t, listFacts(t, server.Env, "--user", "cy"))

		const digested = `carryover_work_duration_seconds_count{outcome="ok",work="digest"}`
		monitor := scrape.Target{Addr: worker.MonitorAddr}
		assert.Positive(t, monitor.Await(t, "carryover_erasures_unfinished", 0)[digested])
		assert.NotContains(t, metrics.Read(t), digested)
		code, _ := scrape.Target{Addr: worker.MonitorAddr, Key: server.AdminKey}.Get(t, "/v1/facts?user=ana")
		assert.Equal(t, http.StatusNotFound, code)
		assert.Equal(t, "ready\n", worker.Output(t, "health", "--monitor-addr", worker.MonitorAddr))
		assert.NotContains(t, worker.Logs(), "key")
		require.NoError(t, worker.Stop())
		assertFails(t, worker.Run(t, "health", "--monitor-addr", worker.MonitorAddr), exitFailed, "refused")
	})
}
