package compat

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// payload stands for a framework's bytes, in base64. It has every byte's value, so it is neither text nor JSON.
var payload = func() string {
	data := make([]byte, 256)
	for i := range data {
		data[i] = byte(i)
	}
	return base64.StdEncoding.EncodeToString(data)
}()

// largePayload is large enough to be stored in chunks.
var largePayload = func() string {
	var data []byte
	for len(data) < 5<<10 {
		sum := sha256.Sum256(data)
		data = append(data, sum[:]...)
	}
	return base64.StdEncoding.EncodeToString(data)
}()

const authority = `"authority": {"policyVersion": "3", "authorization": "refunds"}`

// contents are the calls that fill a release's databases. A new table needs a call here that writes to it.
var contents = [][2]string{
	{"SetPolicy", `{"yaml": "min_importance: 0.25"}`},
	{"AppendEvents", `{"user": "ada", "conversation": "monday", "agent": "concierge", "joinKeys": {"runId": "run-1"}, "requestId": "first", "wait": true, "events": [
		{"id": "home", "role": "user", "text": "I live in Oslo.", "time": "2024-01-08T09:00:00+01:00", "tags": ["intro"], "metadata": "{\"via\": \"web\"}"},
		{"id": "call", "role": "assistant", "callIds": ["c1"], "time": "2024-01-08T09:00:05+01:00", "payloadFormat": "opaque", "payload": "` + payload + `"},
		{"id": "result", "role": "tool", "callIds": ["c1"], "text": "The ferry to Nesodden leaves at noon. Ærlig talt, 天気がいい 🙂", "time": "2024-01-08T09:00:06+01:00"},
		{"id": "pet", "role": "user", "speaker": "Ada", "text": "I have a parrot called Mango.", "time": "2024-01-08T09:01:00+01:00"},
		{"id": "slip", "role": "user", "text": "Never mind that last one.", "time": "2024-01-08T09:02:00+01:00"}]}`},
	{"ReplaceEvents", `{"user": "ada", "conversation": "monday", "last": 1}`},
	{"AppendEvents", `{"user": "ada", "conversation": "friday", "wait": true, "events": [
		{"id": "move", "role": "user", "text": "I moved to Lima.", "time": "2024-06-07T18:00:00-05:00"},
		{"id": "regret", "role": "user", "text": "My neighbour plays the tuba.", "time": "2024-06-07T18:01:00-05:00"}]}`},
	{"EraseEvents", `{"user": "ada", "conversation": "friday", "eventIds": ["regret"]}`},
	{"AddFact", `{"user": "ada", "text": "Ada's employer is Initech.", "key": "employer", "source": "SOURCE_USER"}`},
	{"AddFact", `{"user": "ada", "text": "Ada's employer is Globex.", "key": "employer", "source": "SOURCE_AGENT"}`},
	{"AddFact", `{"space": "team", "text": "Releases ship on Tuesdays.", "data": "{\"weekday\": 2}", "tags": ["process"]}`},
	{"Recall", `{"user": "ada", "query": "parrot", "traceId": "trace-1"}`},

	{"PutState", `{"user": "ada", "key": "cart", "value": "[1, 2]"}`},
	{"PutTask", `{"user": "ada", "conversation": "friday", "id": "trip", "title": "Book a trip", "steps": [{"text": "Choose dates", "done": true}, {"text": "Pay"}]}`},
	{"RequestApproval", `{"user": "ada", "conversation": "friday", "id": "refund", "action": "Refund 40 euros", "state": "` + payload + `", ` + authority + `}`},
	{"BeginEffect", `{"user": "ada", "conversation": "friday", "key": "charge"}`},
	{"CompleteEffect", `{"user": "ada", "key": "charge", "result": "receipt 7"}`},
	{"PutDocument", `{"user": "ada", "namespace": ["notes", "food"], "key": "soup", "value": "{\"text\": \"Lentil soup needs cumin.\"}"}`},
	{"PutCheckpoint", `{"user": "ada", "checkpoint": {"thread": "graph", "id": "step-1", "metadata": "{\"step\": 1}", "body": {"type": "msgpack", "data": "` + payload + `"},
		"channels": [{"name": "messages", "version": "1", "value": {"type": "msgpack", "data": "` + largePayload + `"}}]}}`},
	{"PutCheckpointWrites", `{"user": "ada", "thread": "graph", "checkpointId": "step-1",
		"writes": [{"taskId": "t1", "channel": "messages", "value": {"type": "pickle", "data": "` + payload + `"}}]}`},

	{"CreateSession", `{}`},
	{"AppendEvents", `{"user": "erased", "conversation": "only", "wait": true, "events": [{"role": "user", "text": "I live in Quito."}]}`},
	{"EraseUser", `{"user": "erased"}`},
}

// A question is a call whose answer no later release may change. Nothing that expires can be asked about.
type question struct {
	RPC, Request string
	// Holds is a part of the answer, which shows that the question has found what it is about.
	Holds string `json:"-"`
	// Ignore names the fields that follow the clock or the ranking, which may improve.
	Ignore []protoreflect.Name `json:",omitempty"`
	// Unarchived is set if archives leave out what it asks about.
	Unarchived bool            `json:",omitempty"`
	Answer     json.RawMessage `json:",omitempty"`
}

var ranking = []protoreflect.Name{"score", "age", "context", "context_tokens", "timings"}

var questions = []question{
	{RPC: "ListEvents", Request: `{"user": "ada", "conversation": "monday"}`, Holds: payload},
	{RPC: "ListEvents", Request: `{"user": "ada", "conversation": "friday"}`, Holds: "Lima"},
	{RPC: "ListEvents", Request: `{"user": "erased", "conversation": "only"}`, Holds: "{}"},
	{RPC: "ListEvents", Request: `{"user": "half erased", "conversation": "only"}`, Holds: "{}"},
	{RPC: "ListConversations", Request: `{"user": "ada"}`, Holds: "concierge"},
	{RPC: "FindConversations", Request: `{"joinKey": "run-1"}`, Holds: "monday"},
	{RPC: "ListSummaries", Request: `{"user": "ada", "conversation": "monday"}`, Holds: "Mango"},
	{RPC: "ListDigests", Request: `{"user": "ada"}`, Holds: "DIGEST_STATUS_STORED"},
	{RPC: "ListFacts", Request: `{"user": "ada"}`, Holds: "conflictsWith"},
	{RPC: "ListFacts", Request: `{"user": "ada", "statuses": ["FACT_STATUS_SUPERSEDED"]}`, Holds: "Oslo"},
	{RPC: "ListFacts", Request: `{"user": "ada", "validAt": "2024-03-01T00:00:00Z"}`, Holds: "Oslo"},
	{RPC: "ListFacts", Request: `{"user": "restored"}`, Holds: "Accra"},
	{RPC: "ListFacts", Request: `{"space": "team"}`, Holds: "Tuesdays"},
	{RPC: "ListDecisions", Request: `{"user": "ada"}`, Holds: "OUTCOME_SUPERSEDE"},
	// The first shares no word with what it finds, so it needs the vectors. The second needs the words.
	{RPC: "Recall", Request: `{"user": "ada", "query": "Which bird?", "tiers": ["TIER_SEMANTIC"], "limit": 1}`, Holds: "Mango", Ignore: ranking},
	{RPC: "Recall", Request: `{"user": "ada", "query": "Nesodden", "tiers": ["TIER_EPISODIC"], "signals": ["SIGNAL_WORDS"], "limit": 1}`, Holds: "ferry", Ignore: ranking},
	{RPC: "Recall", Request: `{"user": "ada", "query": "boat departure", "tiers": ["TIER_EPISODIC"], "signals": ["SIGNAL_SIMILARITY"], "limit": 1}`, Holds: "ferry", Ignore: ranking},
	{RPC: "GetState", Request: `{"user": "ada", "key": "cart"}`, Holds: "[1, 2]"},
	{RPC: "ListTasks", Request: `{"user": "ada"}`, Holds: "Choose dates"},
	{RPC: "ListApprovals", Request: `{"user": "ada"}`, Holds: "APPROVAL_STATUS_PENDING"},
	{RPC: "ListEffects", Request: `{"user": "ada"}`, Holds: "receipt 7"},
	{RPC: "SearchDocuments", Request: `{"user": "ada", "query": "a spice"}`, Holds: "cumin", Ignore: ranking},
	{RPC: "GetCheckpoint", Request: `{"user": "ada", "thread": "graph"}`, Holds: largePayload},
	{RPC: "GetPolicy", Request: `{}`, Holds: "0.25"},
	{RPC: "ListKeys", Request: `{}`, Holds: "concierge", Unarchived: true},
	{RPC: "ListAuditEntries", Request: `{"user": "ada"}`, Holds: "ada", Unarchived: true},
	{RPC: "ListErasures", Request: `{}`, Holds: "events", Unarchived: true},
}

// answers is what a release's database must give.
type answers struct {
	// AgentKey works only in that database.
	AgentKey  string
	Questions []question
}
