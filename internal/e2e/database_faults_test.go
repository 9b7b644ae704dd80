package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// writesStop checks a server before, during and after a fault that keeps its database from taking writes.
func writesStop(t *testing.T, s *testbin.Server, fault error, begin, end func()) {
	t.Helper()
	ctx := t.Context()
	agent := connect(t, s, strings.TrimSpace(s.Output(t, "keys", "create", "--role", "agent")))
	turn := func(text string) *pb.AppendEventsRequest {
		return &pb.AppendEventsRequest{User: "ada", Conversation: "c", RequestId: text, Wait: true, Events: []*pb.Event{{Role: "user", Text: text}}}
	}
	must(agent.AppendEvents(ctx, turn("I keep bees.")))

	begin()
	_, err := agent.AppendEvents(ctx, turn("I play the cello."))
	require.ErrorIs(t, err, memory.ErrUnavailable)
	require.EqualError(t, err, fault.Error())
	erasure := s.Run(t, "erase", "--user", "ada", "--yes")
	assert.NotZero(t, erasure.Code)
	assert.Contains(t, erasure.Stderr, fault.Error())
	recalled := must(agent.Recall(ctx, &pb.RecallRequest{User: "ada", Query: "bees cello", TraceId: "traced"}))
	assert.Contains(t, recalled.Context, "I keep bees")
	assert.NotContains(t, recalled.Context, "cello")
	ready, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.HTTPAddr+"/readyz", nil)))
	require.NoError(t, err)
	ready.Body.Close()
	assert.Equal(t, http.StatusOK, ready.StatusCode, "a balancer must go on sending reads")

	end()
	retried := must(agent.AppendEvents(ctx, turn("I play the cello.")))
	assert.True(t, retried.Digested)
	assert.EqualValues(t, 2, retried.LastSeq)
	s.Restart()
	assert.Len(t, must(connect(t, s, s.AdminKey).ListFacts(ctx, &pb.ListFactsRequest{User: "ada"})).Facts, 2)
	assert.NotRegexp(t, "bees|cello", s.Logs())
}

// onPostgres starts a server, and returns a way to run SQL behind its back.
func onPostgres(t *testing.T) (s *testbin.Server, execute func(script string)) {
	t.Helper()
	url := pgtest.URL(t)
	db := must(sql.Open("pgx", url))
	t.Cleanup(func() { db.Close() })
	// A write that fails drops one unfit session, so a small pool is sound again within one call's retries.
	return testbin.Start(t, "--database-url", pgtest.WithPoolSize(url, 3), "--model", "none"), func(script string) { must(db.ExecContext(t.Context(), script)) }
}

func TestWhilePostgresHasNoRoomReadsGoOn(t *testing.T) {
	t.Parallel()
	s, execute := onPostgres(t)
	writesStop(t, s, store.ErrFull, func() {
		execute(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`)
		for _, table := range []string{"events", "erasures", "recalls"} {
			execute("CREATE TRIGGER no_room BEFORE INSERT ON " + table + " FOR EACH ROW EXECUTE FUNCTION no_room()")
		}
	}, func() {
		execute("CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'")
	})
}

func TestWhilePostgresIsReadOnlyReadsGoOn(t *testing.T) {
	t.Parallel()
	s, execute := onPostgres(t)
	// As with a standby, the setting stays with the sessions that began under it.
	readOnly := func(value string) {
		execute(fmt.Sprintf(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %%I SET default_transaction_read_only = %s', current_database()); END $$`, value))
	}
	writesStop(t, s, store.ErrReadOnly, func() {
		readOnly("on")
		execute("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
	}, func() { readOnly("off") })
}

func TestDamagedPagesFailOnlyTheCallsThatNeedThem(t *testing.T) {
	t.Parallel()
	ctx, dir := t.Context(), t.TempDir()
	s := testbin.Start(t, "--data", dir, "--model", "none")
	c := connect(t, s, s.AdminKey)
	must(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "c", Wait: true, Events: []*pb.Event{{Role: "user", Text: "I keep bees."}}}))
	must(c.PutState(ctx, &pb.PutStateRequest{User: "eve", Key: "k", Value: "quokka"}))
	require.NoError(t, s.Stop())

	const pageSize = 4096
	path := filepath.Join(dir, sqlite.FileName)
	backup := must(os.ReadFile(path))
	damaged := bytes.Clone(backup)
	clear(damaged[bytes.Index(damaged, []byte("quokka"))/pageSize*pageSize:][:pageSize])
	require.NoError(t, os.WriteFile(path, damaged, 0o600))
	s.Restart()
	c = connect(t, s, s.AdminKey)
	_, err := c.GetState(ctx, &pb.GetStateRequest{User: "eve", Key: "k"})
	require.EqualError(t, err, store.ErrDamaged.Error())
	assert.NotEmpty(t, must(c.Recall(ctx, &pb.RecallRequest{User: "ada", Query: "bees"})).Items)
	require.NoError(t, s.Stop())

	require.NoError(t, os.WriteFile(path, backup[:len(backup)/2], 0o600))
	refused := s.With("CARRYOVER_GRPC_ADDR=127.0.0.1:0").Run(t, "serve", "--data", dir, "--model", "none")
	assert.NotZero(t, refused.Code)
	assert.Contains(t, refused.Stderr, dir+": "+store.ErrDamaged.Error())

	require.NoError(t, os.WriteFile(path, backup, 0o600))
	s.Restart()
	assert.Contains(t, must(connect(t, s, s.AdminKey).GetState(ctx, &pb.GetStateRequest{User: "eve", Key: "k"})).String(), "quokka")
}
