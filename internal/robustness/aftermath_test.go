//go:build unix

package robustness

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/robustness/history"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// awaitBackground reports whether every event gets its vectors and its digest.
func awaitBackground(ctx context.Context, c *client.Client) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if got, err := c.GetStatus(ctx, &pb.GetStatusRequest{}); err == nil && got.UndigestedEvents+got.UnembeddedEvents == 0 {
			return true
		}
	}
	return false
}

// readEverything ends each object's history with a read, which finds out any write that was lost late.
func (c *caller) readEverything(t *testing.T) {
	objects := map[history.Kind][]string{
		history.ReadLog: conversations, history.ReadState: {stateKey}, history.ReadFact: {factKey}, history.ReadApproval: approvals, history.ReadEffect: effects,
	}
	users := map[string]bool{}
	for _, op := range c.history.Ops {
		users[op.User] = true
	}
	for user := range users {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		for kind, names := range objects {
			for _, name := range names {
				read := c.do(ctx, request{Op: history.Op{Kind: kind, User: user, Object: name}})
				require.Equal(t, history.Done, read.Outcome, "%v", read.Op)
				if kind == history.ReadLog {
					c.history.Conversations = append(c.history.Conversations, digestsOf(t, c.servers[0], read.Op))
				}
			}
		}
		cancel()
	}
}

func digestsOf(t *testing.T, c *client.Client, log history.Op) history.Conversation {
	found := history.Conversation{User: log.User, Name: log.Object, Markers: log.Seen}
	for d, err := range c.Digests(t.Context(), &pb.ListDigestsRequest{User: log.User}) {
		require.NoError(t, err)
		if d.Conversation == log.Object {
			parked := d.Status != pb.DigestStatus_DIGEST_STATUS_STORED && d.Status != pb.DigestStatus_DIGEST_STATUS_NOTHING_TO_STORE
			found.Digests = append(found.Digests, history.Digest{From: d.FromSeq, To: d.ToSeq, Parked: parked})
		}
	}
	for d, err := range c.Decisions(t.Context(), &pb.ListDecisionsRequest{User: log.User, Conversation: log.Object}) {
		require.NoError(t, err)
		found.Judged = append(found.Judged, d.GetEvidence().GetSeq())
	}
	return found
}

// scan kills the processes, and says where each marker is stored: in which of SQLite's files, or of PostgreSQL's tables.
func (c *cluster) scan(t *testing.T) map[string]string {
	for _, n := range c.nodes() {
		n.process.Kill()
	}
	stored := map[string]string{}
	note := func(place string, data []byte) {
		for _, marker := range markersIn(string(data)) {
			stored[marker] = place
		}
	}
	for _, n := range c.nodes() {
		require.Empty(t, markersIn(n.pastLogs+n.process.Logs()), "the log of %s holds content", n.name)
	}
	if c.postgres != nil {
		scanTables(t, c.postgres.URL.String(), note)
		return stored
	}
	files, err := os.ReadDir(c.dataDir)
	require.NoError(t, err)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(c.dataDir, file.Name()))
		require.NoError(t, err)
		note(file.Name(), data)
	}
	return stored
}

func scanTables(t *testing.T, url string, note func(table string, value []byte)) {
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	rows, _ := conn.Query(t.Context(), "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	for _, table := range tables {
		rows, _ := conn.Query(t.Context(), "SELECT * FROM "+table, pgx.QueryResultFormats{pgx.BinaryFormatCode}) // bytes as they are, not in hex
		for rows.Next() {
			for _, value := range rows.RawValues() {
				note(table, value)
			}
		}
		require.NoError(t, rows.Err())
	}
}
