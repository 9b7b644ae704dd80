package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/internal/importer"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// numberedChat is the user's messages in the conversation "1", with ids from 0.
func numberedChat(turns ...string) string {
	var file strings.Builder
	for i, text := range turns {
		fmt.Fprintf(&file, `{"conversation_id": 1, "id": %d, "role": "user", "content": %q}`+"\n", i, text)
	}
	return file.String()
}

func TestFilesThatReuseIDsLoseNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		first, second := numberedChat("Hi there", "I keep bees."), numberedChat("Hi  there", "I play chess.", "Bye")
		importText(t, s.Client, "a.jsonl", first)
		assert.Equal(t, "already-imported imported imported", importText(t, s.Client, "b.jsonl", second))
		assert.NotRegexp(t, "(^| )imported", importText(t, s.Client, "a.jsonl", first)+" "+importText(t, s.Client, "b.jsonl", second))
		assert.Equal(t, []string{"Hi there|I keep bees.|I play chess.|Bye"}, histories(t, s.Client))

		again := must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{
			User: ada, Conversation: "1", Imported: &pb.Imported{File: "f"}, Events: []*pb.Event{{Id: "1", Role: "user", Text: "I play chess."}},
		}))
		assert.Equal(t, map[string]string{"1": events(t, s.Client, "1")[2].Id}, again.Imported.RenamedIds)
	})
}

func TestAMaskedMessageIsNotTakenForAnother(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		file := numberedChat("Well now. I live in Zanzibar. Is it raining?", "Is bo@example.com right?")
		importText(t, s.Client, "a.jsonl", file)
		must(s.ForgetFact(t.Context(), &pb.ForgetFactRequest{User: ada, Id: onlyFact(t, s.Client).Id}))
		setPolicy(t, s.Client, "redact: {emails: true}")
		assert.Equal(t, "already-imported already-imported", importText(t, s.Client, "a.jsonl", file))
		assert.Empty(t, tablesWith(s, "zanzibar"))
	})
}

func TestOnlyAnAdminsImportsThatChangeSomethingAreAudited(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		importText(t, s.As("agent"), "a.jsonl", `{"role": "user", "content": "Hi"}{"memory": "Plays chess"}`)
		deliver(t, s.Client, "b.jsonl", mixedImport, importer.Delivery{DryRun: true})
		for range 2 {
			importText(t, s.Client, "c.jsonl", `{"role": "user", "content": "Hello"}{"memory": "Keeps bees"}`)
		}
		var actions []string
		for _, entry := range must(s.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{User: ada})).Entries {
			actions = append(actions, entry.Action)
		}
		assert.ElementsMatch(t, []string{"events.import", "fact.import"}, actions)
	})
}
