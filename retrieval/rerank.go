package retrieval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
)

const (
	// rerankShare is what the cross-encoder counts for beside relevance, which knows an item's neighbours, speaker and date.
	rerankShare = 0.3
	// A cross-encoder's scores crowd towards 0 and 1, so they are compared as log-odds, within this bound.
	maxLogOdds = 12
)

// Rerank has score read the best items, at most depth of them, and blends its answers, from 0 to 1, into their totals.
// The other items count as having scored 0. It sorts its argument, and changes no total if score fails.
func Rerank(items []Item, depth int, weights Weights, score func(texts []string) ([]float32, error)) error {
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(b.Score.Total, a.Score.Total), newerFirst(a, b)) })
	texts := make([]string, min(depth, len(items)))
	if len(texts) == 0 {
		return nil
	}
	for i := range texts {
		texts[i] = attributed(items[i])
	}
	scores, err := score(texts)
	if err != nil {
		return err
	}
	if len(scores) != len(texts) {
		return fmt.Errorf("the reranker gave %d scores for %d texts", len(scores), len(texts))
	}
	share := weights.shares(true).Relevance * rerankShare
	for i := range items {
		item, verdict := &items[i], 0.0
		if i < len(scores) {
			p := unit(float64(scores[i]))
			item.Rerank, verdict = &p, unit(0.5+math.Log(p/(1-p))/(2*maxLogOdds))
		}
		item.Score.Total = unit(item.Score.Total + share*(verdict-item.Score.Relevance))
	}
	return nil
}

// attributed puts before the text the question that it answers, and a name, so that "I" can answer a query about that person.
func attributed(item Item) string {
	text, name := item.Text, item.Speaker
	if item.Fact != nil {
		name = item.Fact.Subject
	}
	if name != "" {
		text = name + ": " + text
	}
	if question := analyze.LastQuestion(item.PrecedingText); question != "" {
		text = question + " " + text
	}
	return text
}
