package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestAnotherUsersFactIsAnsweredExactlyAsAnUnknownOne(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		theirs := addFact(t, s.Client, "Keeps bees").Id
		gone := must(s.AddFact(t.Context(), &pb.AddFactRequest{User: "zoe", Text: "Keeps hens"})).Fact.Id
		must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: "zoe"}))
		must(s.AddFact(t.Context(), &pb.AddFactRequest{User: "eve", Text: "Keeps goats"}))
		before := s.Dump()["facts"]
		for _, route := range []string{"get", "history", "supersede", "retract", "restore", "confirm", "pin", "approve", "reject", "forget"} {
			ask := func(id string) (int, string) {
				method, query, body := http.MethodPost, "", `{"user": "eve", "id": "`+id+`"}`
				switch route {
				case "get", "history":
					method, query, body = http.MethodGet, "?user=eve&id="+id, ""
				case "retract", "restore":
					body = `{"reason": "why not", ` + body[1:]
				case "supersede":
					body = `{"text": "Keeps wasps", ` + body[1:]
				}
				code, reply := call(t, s, method, "/v1/facts:"+route+query, body)
				return code, strings.ReplaceAll(reply["message"].(string), id, "ID")
			}
			code, message := ask(theirs)
			_, unknown := ask(gone)
			assert.Equal(t, http.StatusNotFound, code, route)
			assert.Contains(t, message, "fact", route)
			assert.Equal(t, unknown, message, route)
		}
		assert.Equal(t, before, s.Dump()["facts"])
	})
}

func TestErasingOneUserLeavesAnothersExportAsItWas(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", user("I keep bees."))
		must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: "eve", Conversation: "c", Events: []*pb.Event{user("I keep bees.")}, Wait: true}))
		before := recordsOf(exported(t, s.Client, &pb.ExportRequest{User: ada}))
		require.Contains(t, strings.Join(before, ""), "bees")
		assert.NotEmpty(t, must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: "eve"})).Receipt.Layers)
		assert.Equal(t, before, recordsOf(exported(t, s.Client, &pb.ExportRequest{User: ada})))
	})
}

func TestAParentNamedInAPayloadIsNeverChecked(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		post(t, s.Client, "c", numbered(1, 6)...)
		for _, through := range []int64{2, 4, 6} {
			must(s.CompactConversation(t.Context(), &pb.CompactConversationRequest{User: ada, Conversation: "c", ToSeq: through, Summary: "Counting."}))
		}
		s = restarted(t, s)
		orphan := &pb.Event{Role: "user", Text: "Where were we?", Payload: []byte(`{"uuid": "b", "parentUuid": "never-stored"}`), PayloadFormat: "json"}
		post(t, s.Client, "c", orphan)
		window := windowOf(t, s.Client, "c")
		assert.Equal(t, "Counting.", window.Summary)
		require.Len(t, window.Events, 1)
		assert.Equal(t, orphan.Payload, window.Events[0].Payload)
	})
}

func TestAReversalEndsTheOldFactAndBeginsTheNewOrDoesNeither(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", user("I enjoy jazz."))
		setPolicy(t, s.Client, "extractor: summarizer")
		post(t, s.Client, "c", user("I can't stand jazz now."))
		notes := submission(nextLease(t, s.Client, time.Hour), "I can't stand jazz now")
		for _, table := range []string{"statements", "decisions", "digests"} {
			s.WithoutTable(table, func() {
				_, err := s.SubmitNotes(t.Context(), notes)
				require.Error(t, err, table)
			})
			assert.Contains(t, onlyFact(t, s.Client).Text, "enjoy")
		}
		must(s.SubmitNotes(t.Context(), notes))
		assert.Contains(t, onlyFact(t, s.Client).Text, "can't stand")
	})
}
