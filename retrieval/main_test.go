package retrieval

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

func TestMain(m *testing.M) {
	// Defaults that the command line can override, so that runs repeat.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const day = 24 * time.Hour

var now = time.Date(2026, time.June, 17, 12, 0, 0, 0, time.UTC)

// turn returns a user's one-passage turn from yesterday.
func turn(conversation, seq int64, text string, changes ...func(*Record)) Record {
	r := Record{
		Ref: Ref{Conversation: conversation, Seq: seq}, Span: memory.Span{End: len(text)},
		Role: memory.RoleUser, Time: now.Add(-day), Importance: 0.5, Terms: Terms(text),
	}
	for _, change := range changes {
		change(&r)
	}
	return r
}

func fact(id, text string, changes ...func(*Record)) Record {
	r := turn(0, 0, text, changes...)
	r.Ref, r.Role = Ref{Fact: id}, ""
	return r
}

func aged(age time.Duration) func(*Record) { return func(r *Record) { r.Time = now.Add(-age) } }
func importance(v float64) func(*Record)   { return func(r *Record) { r.Importance = v } }
func by(speaker string) func(*Record)      { return func(r *Record) { r.Speaker = speaker } }
func as(role memory.Role) func(*Record)    { return func(r *Record) { r.Role = role } }
func vector(v ...float32) func(*Record)    { return func(r *Record) { r.Vector = Quantize(v) } }

func indexOf(records ...Record) *Index {
	var ix Index
	for _, r := range records {
		ix.Put(r)
	}
	return &ix
}

func query(text string, vector ...float32) Query {
	return Query{Text: text, Vector: vector, Now: now, WallClock: now, Weights: DefaultWeights(), Limit: 10}
}

func refsOf(hits []Hit) []Ref {
	var refs []Ref
	for _, hit := range hits {
		refs = append(refs, hit.Ref)
	}
	return refs
}

// textOf generates a run of the given fragments, mixed with any characters at all.
func textOf(most int, fragments ...string) *rapid.Generator[string] {
	known := rapid.SampledFrom(fragments)
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(known, known, known, rapid.StringN(1, 3, -1)), 0, most),
		func(parts []string) string { return strings.Join(parts, "") })
}
