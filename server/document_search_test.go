package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func searchDocuments(t *testing.T, c *client.Client, req *pb.SearchDocumentsRequest) *pb.SearchDocumentsResponse {
	t.Helper()
	req.User = ada
	return must(c.SearchDocuments(t.Context(), req))
}

func foundKeys(t *testing.T, c *client.Client, req *pb.SearchDocumentsRequest) (keys []string) {
	t.Helper()
	for _, match := range searchDocuments(t, c, req).Matches {
		keys = append(keys, match.Document.Key)
	}
	return keys
}

func TestDocumentFiltersAreTyped(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		for key, n := range map[string]string{
			"9": `9`, "10": `10.0`, "100": `1e2`, "text": `"n/a"`, "big": `9007199254740993`, "nearly": `9007199254740992`, "nested": `{"m": [1, "\u0000"]}`,
		} {
			putDocument(t, s.Client, "n/"+key, `{"n": `+n+`}`, nil)
		}
		for condition, want := range map[string]string{
			`10`: "10", `"10"`: "", `9007199254740993`: "big", `{"$eq": 100}`: "100", `{"m": [1, "\u0000"]}`: "nested",
			`{"$gte": 10}`: "10 100 nearly big", `{"$gt": 9007199254740992}`: "big", `{"$lt": 10}`: "9", `{"$gt": 9, "$lte": 100}`: "10 100",
			`{"$ne": 9}`: "10 100 text big nearly nested", `{"$in": [9, "n/a"]}`: "9 text", `{"$nin": [9, 10, 100, "n/a"]}`: "big nearly nested",
		} {
			assert.ElementsMatch(t, strings.Fields(want), foundKeys(t, s.Client, &pb.SearchDocumentsRequest{Filter: `{"n": ` + condition + `}`}), condition)
		}
	})
}

func TestDocumentPagesFollowTheFilterAndAreBounded(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		unindexed := &pb.DocumentOptions{Unindexed: true}
		for batch := range 2 {
			var changes []*pb.DocumentChange
			for i := 600 * batch; i < 600*(batch+1); i++ {
				changes = append(changes, &pb.DocumentChange{Namespace: []string{"n"}, Key: fmt.Sprint(i), Value: new(fmt.Sprintf(`{"rest": %d}`, i%300)), Options: unindexed})
			}
			must(s.ChangeDocuments(t.Context(), &pb.ChangeDocumentsRequest{User: ada, Changes: changes}))
		}
		assert.Equal(t, []string{"607", "307"}, foundKeys(t, s.Client, &pb.SearchDocumentsRequest{Filter: `{"rest": 7}`, Offset: 1, Limit: new(int32(2))}))
		assert.Equal(t, []string{"1", "0"}, foundKeys(t, s.Client, &pb.SearchDocumentsRequest{Offset: 1198}))
		assert.Len(t, foundKeys(t, s.Client, &pb.SearchDocumentsRequest{}), 10)
		assert.Empty(t, foundKeys(t, s.Client, &pb.SearchDocumentsRequest{Limit: new(int32(0))}))

		for i := range 4 {
			putDocument(t, s.Client, fmt.Sprint("n/large", i), `"`+strings.Repeat("x", 1<<20)+`"`, unindexed)
		}
		seen := map[string]bool{}
		for offset := new(int32(0)); offset != nil; {
			page := searchDocuments(t, s.Client, &pb.SearchDocumentsRequest{Offset: *offset, Limit: new(int32(5000))})
			assert.Less(t, proto.Size(page), 4<<20)
			assert.LessOrEqual(t, len(page.Matches), 1000)
			for _, match := range page.Matches {
				require.False(t, seen[match.Document.Key])
				seen[match.Document.Key] = true
			}
			offset = page.NextOffset
		}
		assert.Len(t, seen, 1204)
	})
}

func TestDocumentsAreFoundByTheMeaningOfTheirBestField(t *testing.T) {
	eachServerWithModel(t, func(t *testing.T, s *servertest.Server) {
		paths := func(paths ...string) *pb.DocumentOptions { return &pb.DocumentOptions{IndexPaths: paths} }
		putDocument(t, s.Client, "n/off", `{"text": "My puppy chews bones"}`, &pb.DocumentOptions{Unindexed: true})
		putDocument(t, s.Client, "n/list", `{"notes": [{"text": "Taxes are due in April"}, {"text": "My puppy chews bones"}]}`, paths("notes[*].text"))
		putDocument(t, s.Client, "n/title", `{"title": "Mortgage rates", "body": "My puppy chews bones"}`, paths("title"))
		putDocument(t, s.Client, "n/whole", `{"animal": "A kitten sleeps on the sofa", "year": 2020}`, nil)
		putDocument(t, s.Client, "other/same", `"My puppy chews bones"`, nil)

		search := &pb.SearchDocumentsRequest{NamespacePrefix: []string{"n"}, Query: "dog"}
		assert.Equal(t, []string{"list", "whole", "title", "off"}, foundKeys(t, s.Client, search))
		search.Query = "My puppy chews bones"
		matches := searchDocuments(t, s.Client, search).Matches
		assert.InDelta(t, 1, matches[0].GetScore(), 1e-4)
		assert.Nil(t, matches[3].Score)
		search.Filter, search.Limit = `{"year": 2020}`, new(int32(1))
		assert.Equal(t, []string{"whole"}, foundKeys(t, s.Client, search))
	})
}

func TestIndexedTextIsRedactedAndTheDocumentIsNot(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		token, password := "ghp_"+"Zx81Qw7Lk2Vb9Nm4Rt6Yu3Io5Pa0SdFgHjKc", "tr0ub4"+"dor-horse"
		value := fmt.Sprintf(`{"note": "deploy with %s", "password": %q}`, token, password)
		for _, paths := range [][]string{nil, {"note", "password"}} {
			putDocument(t, s.Client, "n/k", value, &pb.DocumentOptions{IndexPaths: paths})
			assert.Contains(t, s.Dump()["document_passages"], "deploy with [REDACTED]")
			assert.Equal(t, []string{"documents"}, tablesWith(s, token))
			assert.Equal(t, []string{"documents"}, tablesWith(s, password))
		}
	})
}

func TestWithoutAModelDocumentsAreFoundByWordsAndEmbeddedLater(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		s := servertest.Start(t, config)
		putDocument(t, s.Client, "n/pet", `{"text": "My puppy chews bones"}`, nil)
		putDocument(t, s.Client, "n/tax", `{"text": "Taxes are due in April"}`, nil)
		matches := searchDocuments(t, s.Client, &pb.SearchDocumentsRequest{Query: "chewing \x00 puppies"}).Matches
		assert.Equal(t, "pet", matches[0].Document.Key)
		assert.Positive(t, matches[0].GetScore())
		assert.Nil(t, matches[1].Score)

		embedded := func() bool {
			best := searchDocuments(t, s.Client, &pb.SearchDocumentsRequest{Query: "dog"}).Matches[0]
			return best.Document.Key == "pet" && best.Score != nil
		}
		require.False(t, embedded())
		s.Stop()
		s = servertest.Start(t, servertest.WithModel(t, config))
		require.Eventually(t, embedded, patience, glance)

		s.Stop()
		require.NoError(t, databaseOf(t, config).Write(t.Context(), func(tx store.Tx) error {
			return tx.Exec(t.Context(), "UPDATE document_passages SET model = 'another'; UPDATE settings SET value = 'another'")
		}))
		s = servertest.Start(t, servertest.WithModel(t, config))
		require.Eventually(t, embedded, patience, glance, "after a change of model")
	})
}
