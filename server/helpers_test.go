package server_test

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m,
		goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), // the tests' own idle connections
		goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"),
	)
}

const (
	ada      = "ada"
	patience = 2 * time.Minute
	glance   = 20 * time.Millisecond
)

// eachServer runs a test against a server on each database, with no model.
func eachServer(t *testing.T, test func(*testing.T, *servertest.Server)) {
	t.Helper()
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) { test(t, servertest.Start(t, config)) })
}

// eachServerWithModel is eachServer with the embedding model.
func eachServerWithModel(t *testing.T, test func(*testing.T, *servertest.Server)) {
	t.Helper()
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		test(t, servertest.Start(t, servertest.WithModel(t, config)))
	})
}

// must fails the test, by a panic that shows where, if a call that is not under test fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func collect[T any](items iter.Seq2[T, error]) (all []T) {
	for item, err := range items {
		all = append(all, must(item, err))
	}
	return all
}

func user(text string) *pb.Event      { return &pb.Event{Role: "user", Text: text} }
func assistant(text string) *pb.Event { return &pb.Event{Role: "assistant", Text: text} }

func userAt(time, text string) *pb.Event { return &pb.Event{Role: "user", Text: text, Time: time} }

// say appends to one of Ada's conversations and waits for the digest.
func say(t *testing.T, c *client.Client, conversation string, events ...*pb.Event) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	appended, err := c.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: conversation, Events: events, Wait: true})
	require.NoError(t, err)
	require.True(t, appended.Digested)
}

// post appends without waiting.
func post(t *testing.T, c *client.Client, conversation string, events ...*pb.Event) {
	t.Helper()
	_, err := c.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: ada, Conversation: conversation, Events: events})
	require.NoError(t, err)
}

func addFact(t *testing.T, c *client.Client, text string) *pb.Fact {
	t.Helper()
	added, err := c.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Text: text})
	require.NoError(t, err)
	require.NotNil(t, added.Fact, added.Decision)
	return added.Fact
}

func facts(t *testing.T, c *client.Client, statuses ...pb.FactStatus) []*pb.Fact {
	t.Helper()
	return collect(c.Facts(t.Context(), &pb.ListFactsRequest{User: ada, Statuses: statuses}))
}

func onlyFact(t *testing.T, c *client.Client, statuses ...pb.FactStatus) *pb.Fact {
	t.Helper()
	found := facts(t, c, statuses...)
	require.Len(t, found, 1)
	return found[0]
}

func events(t *testing.T, c *client.Client, conversation string) []*pb.Event {
	t.Helper()
	return collect(c.Events(t.Context(), &pb.ListEventsRequest{User: ada, Conversation: conversation}))
}

func decisions(t *testing.T, c *client.Client) []*pb.Decision {
	t.Helper()
	return collect(c.Decisions(t.Context(), &pb.ListDecisionsRequest{User: ada}))
}

func summary(t *testing.T, c *client.Client, conversation string) string {
	t.Helper()
	return joined(collect(c.Summaries(t.Context(), &pb.ListSummariesRequest{User: ada, Conversation: conversation})))
}

func recall(t *testing.T, c *client.Client, query string, tiers ...pb.Tier) *pb.RecallResponse {
	t.Helper()
	recalled, err := c.Recall(t.Context(), &pb.RecallRequest{User: ada, Query: query, Tiers: tiers})
	require.NoError(t, err)
	return recalled
}

func setPolicy(t *testing.T, c *client.Client, yaml string) {
	t.Helper()
	_, err := c.SetPolicy(t.Context(), &pb.SetPolicyRequest{Yaml: yaml})
	require.NoError(t, err)
}

func texts[T interface{ GetText() string }](items []T) []string {
	all := []string{}
	for _, item := range items {
		all = append(all, item.GetText())
	}
	return all
}

func joined[T interface{ GetText() string }](items []T) string {
	return strings.Join(texts(items), "\n")
}

// itemWith returns the one recalled item that holds some words.
func itemWith(t *testing.T, recalled *pb.RecallResponse, words string) *pb.RecallItem {
	t.Helper()
	items := slices.DeleteFunc(slices.Clone(recalled.Items), func(item *pb.RecallItem) bool { return !strings.Contains(item.Text, words) })
	require.Len(t, items, 1, "items with %q in:\n%s", words, recalled.Context)
	return items[0]
}

// tablesWith names the tables that hold a marker, in any case.
func tablesWith(s *servertest.Server, marker string) (tables []string) {
	for table, values := range s.Dump() {
		if strings.Contains(strings.ToLower(values), strings.ToLower(marker)) {
			tables = append(tables, table)
		}
	}
	return tables
}

// call sends JSON over HTTP as the operator.
func call(t *testing.T, s *servertest.Server, method, path, body string) (int, map[string]any) {
	t.Helper()
	req := must(http.NewRequestWithContext(t.Context(), method, "http://"+s.HTTPAddr+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+servertest.OperatorKey)
	response, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer response.Body.Close()
	var decoded map[string]any
	require.NoError(t, json.NewDecoder(response.Body).Decode(&decoded))
	return response.StatusCode, decoded
}
