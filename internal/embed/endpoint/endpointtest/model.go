package endpointtest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// Vector is the server's embedding of a text, which is not of unit length: the sum
// of a random direction for each word. Each model has its own directions.
func Vector(model, text string, width int) []float32 {
	vector := make([]float32, width)
	for _, word := range words(text) {
		random := rand.New(rand.NewPCG(xxhash.Sum64String(model), xxhash.Sum64String(word)))
		for i := range vector {
			vector[i] += random.Float32() - 0.5
		}
	}
	return vector
}

// Relevance is the server's rerank score: the share of the query's words that the text has.
func Relevance(query, text string) float32 {
	asked, given, found := words(query), words(text), 0
	for _, word := range asked {
		if slices.Contains(given, word) {
			found++
		}
	}
	return float32(found) / float32(len(asked))
}

// words gives at least one.
func words(text string) []string {
	found := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(found) == 0 {
		return []string{text}
	}
	return found
}

// embeddings answers last to first, which the protocol allows.
func embeddings(request Request, width int) any {
	var data []map[string]any
	for i, text := range slices.Backward(request.Texts) {
		data = append(data, map[string]any{"object": "embedding", "index": i, "embedding": Vector(request.Model, text, width)})
	}
	usage := map[string]int{"prompt_tokens": len(words(strings.Join(request.Texts, " ")))}
	return map[string]any{"object": "list", "model": request.Model, "data": data, "usage": usage}
}

func rerank(request Request, _ int) any {
	type result struct {
		Index int     `json:"index"`
		Score float32 `json:"relevance_score"`
	}
	var results []result
	for i, text := range request.Texts {
		results = append(results, result{i, Relevance(request.Query, text)})
	}
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(b.Score, a.Score) })
	return map[string]any{"results": results}
}
