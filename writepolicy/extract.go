package writepolicy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/classifier"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// Batch is a range of one conversation for the built-in extractor.
type Batch struct {
	Events []memory.Event // in order, already redacted
	Before []memory.Event // a few events before them, for context only
	Known  []memory.Fact  // the scope's most recently stated current facts, newest first
}

// EmbedFunc returns a unit vector for each text, from the default model
// (all-MiniLM-L6-v2). The extractor's classifier is fitted to that model alone.
type EmbedFunc func(ctx context.Context, texts []string) ([][]float32, error)

// Extract is the built-in extractor. It reads English, clause by clause. Rules
// settle what they can, and a small classifier the rest, with one call to
// embed; if embed is nil, rules decide alone.
//
// Every proposal goes through the gate. Clauses of one event that are rejected
// by the same rule are reported once, and ineligible events not at all.
func (p *Policy) Extract(ctx context.Context, batch Batch, embed EmbedFunc, now time.Time) ([]Candidate, error) {
	before := batch.Before[max(len(batch.Before)-lookBack, 0):]
	gate := p.newGate(slices.Concat(before, batch.Events), now)
	var turns []*turn
	for i, event := range gate.events {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if p.Eligible(event.Role) && i >= len(before)-contextEvents {
			turns = append(turns, readTurn(gate, i))
		}
	}
	if err := classify(ctx, turns, embed); err != nil {
		return nil, err
	}

	x := extraction{gate: gate, topics: map[voice]*topic{}}
	for _, fact := range batch.Known {
		x.known = append(x.known, readFact(fact))
	}
	var candidates []Candidate
	for _, t := range turns {
		if found := x.settle(t); t.index >= len(before) {
			candidates = append(candidates, found...)
		}
	}
	return candidates, nil
}

const (
	// contextEvents is how far back a question or a statement can explain a turn.
	contextEvents = 2
	// maxClassified bounds the model's work on one turn. From the middle of a longer
	// one, only what rules are sure of is kept.
	maxClassified = 64
)

// classify has the model score the statements that rules leave open.
func classify(ctx context.Context, turns []*turn, embed EmbedFunc) error {
	if embed == nil {
		return nil
	}
	var open []*finding
	for _, t := range turns {
		t.classified = true
		own := slices.DeleteFunc(slices.Clone(t.findings), func(f *finding) bool { return !f.open() })
		if len(own) > maxClassified {
			own = slices.DeleteFunc(own, func(f *finding) bool { return f.Worth < lift.Likely })
		}
		if len(own) > maxClassified {
			own = slices.Delete(own, maxClassified/2, len(own)-maxClassified/2)
		}
		open = append(open, own...)
	}
	if len(open) == 0 {
		return nil
	}
	texts := make([]string, len(open))
	for i, f := range open {
		texts[i] = f.Text
	}
	vectors, err := embed(ctx, texts)
	if err != nil {
		return fmt.Errorf("embed sentences: %w", err)
	}
	if len(vectors) != len(texts) {
		return fmt.Errorf("embed sentences: got %d vectors for %d texts", len(vectors), len(texts))
	}
	for i, f := range open {
		if f.score, err = classifier.Score(vectors[i], f.Features()); err != nil {
			return err
		}
	}
	return nil
}
