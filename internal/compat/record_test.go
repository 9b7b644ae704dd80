package compat

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/carryover-memory/carryover/internal/archive/remote"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

var version = flag.String("record", "", "keep the fixtures that TestRecord makes, as those of this `version`")

// TestRecord makes the fixtures of this version. It runs even when they are not
// to be kept, so that a table which they would leave empty is noticed at once.
func TestRecord(t *testing.T) {
	r := release(t.TempDir())
	r.write(t, protoFile, protoFiles(t))
	r.writeJSON(t, migrationsFile, migrations(t))
	config := servertest.WithModel(t, servertest.SQLite(t))
	r.record(t, config)
	config.DataDir, config.DatabaseURL = "", pgtest.URL(t)
	r.record(t, config)
	if *version != "" && !t.Failed() {
		folder := filepath.Join("testdata", *version)
		require.NoError(t, os.RemoveAll(folder))
		require.NoError(t, os.CopyFS(folder, os.DirFS(string(r))))
	}
}

func protoFiles(t *testing.T) []byte {
	t.Helper()
	var set descriptorpb.FileDescriptorSet
	seen := map[string]bool{}
	var add func(protoreflect.FileDescriptor) bool
	add = func(file protoreflect.FileDescriptor) bool {
		if !seen[file.Path()] {
			seen[file.Path()] = true
			for i := range file.Imports().Len() {
				add(file.Imports().Get(i))
			}
			set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
		}
		return true
	}
	protoregistry.GlobalFiles.RangeFilesByPackage(protoPackage, add)
	data, err := proto.Marshal(&set)
	require.NoError(t, err)
	return data
}

func (r release) record(t *testing.T, config server.Config) {
	t.Helper()
	s := servertest.Start(t, config)
	c := r.caller(t, s)
	key := c.call("CreateKey", `{"role": "agent", "name": "concierge", "grants": [{"space": "team"}]}`)
	given := answers{AgentKey: key.Get(key.Descriptor().Fields().ByName("secret")).String(), Questions: slices.Clone(questions)}
	for _, step := range contents {
		c.call(step[0], step[1])
	}
	c.call("AppendEvents", `{"user": "half erased", "conversation": "only", "wait": true, "events": [{"role": "user", "text": "I live in Perth."}]}`)

	// Two tables have rows only while work is under way. They are left as a crash would leave them.
	resume := stallDeletes(t, config, "restores", "purges")
	_, err := remote.Restore(t.Context(), s, bytes.NewReader(r.archiveOfAnotherServer(t)), false)
	require.NoError(t, err)
	c.call("EraseConversation", `{"user": "half erased", "conversation": "only", "wait": false}`)
	s.Stop()
	resume()

	rows := s.Dump()
	for _, table := range store.Inventory {
		if table.Name != "index_images" { // a cache of large scopes, which a later release is free to refuse
			assert.NotEmpty(t, rows[table.Name], "the fixtures leave the table %s empty: add to their contents", table.Name)
		}
	}
	r.write(t, databaseFile(config), snapshot(t, config))

	s = servertest.Start(t, config)
	defer s.Stop()
	c = r.caller(t, s)
	for i, q := range given.Questions {
		answer := c.ask(q)
		assert.Contains(t, answer, q.Holds, "%s %s", q.RPC, q.Request)
		given.Questions[i].Answer = []byte(answer)
	}
	r.writeJSON(t, databaseFile(config)+answersSuffix, given)
	if config.DatabaseURL == "" {
		r.write(t, archiveFile, export(t, s))
	}
}

func (r release) archiveOfAnotherServer(t *testing.T) []byte {
	t.Helper()
	s := servertest.Start(t, servertest.SQLite(t))
	defer s.Stop()
	r.caller(t, s).call("AddFact", `{"user": "restored", "text": "Kofi lives in Accra."}`)
	return export(t, s)
}

func export(t *testing.T, s *servertest.Server) []byte {
	t.Helper()
	var archive bytes.Buffer
	_, err := remote.Export(t.Context(), s, &pb.ExportRequest{}, &archive)
	require.NoError(t, err)
	return archive.Bytes()
}

// stallDeletes makes every deletion of a row of the tables fail, until resume is called.
func stallDeletes(t *testing.T, config server.Config, tables ...string) (resume func()) {
	t.Helper()
	stall := "CREATE TRIGGER stall_TABLE_NAME BEFORE DELETE ON TABLE_NAME BEGIN SELECT RAISE(ABORT, 'stalled'); END"
	undo := "DROP TRIGGER stall_TABLE_NAME"
	if config.DatabaseURL != "" {
		stall = `CREATE FUNCTION stall_TABLE_NAME() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''stalled''; END';
			CREATE TRIGGER stall BEFORE DELETE ON TABLE_NAME FOR EACH ROW EXECUTE FUNCTION stall_TABLE_NAME()`
		undo = "DROP FUNCTION stall_TABLE_NAME CASCADE"
	}
	onEach := func(statements string) {
		for _, table := range tables {
			execute(t, config, strings.ReplaceAll(statements, "TABLE_NAME", table))
		}
	}
	onEach(stall)
	return func() { onEach(undo) }
}

// sessionLines are those of a dump that only psql understands, or that would outlast it on a pooled connection.
var sessionLines = regexp.MustCompile(`(?m)^(\\(un)?restrict |SET |SELECT pg_catalog\.set_config\().*\n`)

// snapshot returns the database of a server that has stopped: SQLite's file, or PostgreSQL's dump.
func snapshot(t *testing.T, config server.Config) []byte {
	t.Helper()
	if config.DatabaseURL == "" {
		execute(t, config, "PRAGMA wal_checkpoint(TRUNCATE)")
		data, err := os.ReadFile(sqlitePath(config))
		require.NoError(t, err)
		return data
	}
	if *version == "" {
		return nil // the tests may run on a server whose programs are not here
	}
	programs, err := pgtest.Find()
	require.NoError(t, err)
	dump := exec.CommandContext(t.Context(), filepath.Join(programs, "pg_dump"), "--column-inserts", "--no-owner", "--no-privileges", "--no-comments", config.DatabaseURL)
	dump.Stderr = t.Output()
	data, err := dump.Output()
	require.NoError(t, err)
	return sessionLines.ReplaceAll(data, nil)
}
