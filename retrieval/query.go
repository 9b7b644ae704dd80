package retrieval

import (
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Weights set what relevance, recency and importance count for in a total. Each
// runs from 0 to 1, and only their proportions matter.
type Weights struct{ Relevance, Recency, Importance float64 }

// DefaultWeights lets recency and importance settle close calls and no more.
func DefaultWeights() Weights { return Weights{Relevance: 1, Recency: 0.02, Importance: 0.05} }

// shares returns the weights scaled to a sum of 1, or zeros if none applies.
func (w Weights) shares(hasQuery bool) Weights {
	w = Weights{unit(w.Relevance), unit(w.Recency), unit(w.Importance)}
	if w == (Weights{}) {
		w = DefaultWeights()
	}
	if !hasQuery {
		w.Relevance = 0
	}
	sum := w.Relevance + w.Recency + w.Importance
	if sum == 0 {
		return w
	}
	return Weights{w.Relevance / sum, w.Recency / sum, w.Importance / sum}
}

// Query asks an Index for its best records.
type Query struct {
	Text         string    // blank to rank by recency and importance alone
	Vector       []float32 // the text's embedding; nil without a model
	Now          time.Time // the time to rank against; zero for WallClock
	WallClock    time.Time // the wall clock, by which records expire; zero for the present
	Weights      Weights   // all zero for the defaults
	Limit        int       // the most hits to return
	Signals      []Signal  // those that relevance is made of; empty for all
	Filter       Filter
	MinRelevance float64
}

// Score explains a rank. Higher is better, and the scores of one query compare
// across indexes.
type Score struct {
	Total, Relevance, Recency, Importance float64 // each from 0 to 1

	Words      float64 // the best passage's raw BM25
	Similarity float64 // its raw cosine; zero without vectors
}

// Hit is a turn or a fact that a search found.
type Hit struct {
	Ref   Ref
	Span  memory.Span // its best passage
	Score Score
}

// unit clamps x to the range 0 to 1, and NaN to 0.
func unit(x float64) float64 {
	switch {
	case x > 1:
		return 1
	case x > 0:
		return x
	default:
		return 0
	}
}
