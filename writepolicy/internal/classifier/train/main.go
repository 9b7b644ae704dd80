// Command train fits the classifier to the sentences in data/ and writes
// weights.json. Run it with go generate. It uses no randomness.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/writepolicy/internal/classifier"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

const (
	steps    = 1500
	rate     = 0.5
	momentum = 0.9
	decay    = 5e-4 // the weight of the L2 penalty
	folds    = 5
)

type row struct {
	vector, features []float32
	keep             bool
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	rows, err := load(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("%d sentences, accuracy %.3f in %d-fold cross-validation\n", len(rows), crossValidate(rows), folds)
	weights, err := json.Marshal(rounded(fit(rows)))
	if err != nil {
		return err
	}
	return os.WriteFile("weights.json", append(weights, '\n'), 0o644)
}

// load prepares each sentence as the extractor would.
func load(ctx context.Context) ([]row, error) {
	examples, err := classifier.Examples(os.DirFS("."))
	if err != nil {
		return nil, err
	}
	rows, texts := make([]row, len(examples)), make([]string, len(examples))
	for i, example := range examples {
		statement := lift.Read(example.Text)
		rows[i], texts[i] = row{features: statement.Features(), keep: example.Keep}, statement.Text
	}
	encoder, err := embed.Open(ctx, embed.DefaultModel, nil)
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	vectors, err := encoder.Embed(ctx, texts)
	for i, vector := range vectors {
		rows[i].vector = vector
	}
	return rows, err
}

// fit is gradient descent with momentum over the whole set.
func fit(rows []row) classifier.Model {
	dimensions, features := len(rows[0].vector), len(rows[0].features)
	weights := make([]float64, dimensions+features+1)
	velocity, gradient := make([]float64, len(weights)), make([]float64, len(weights))
	model := classifier.Model{Embedding: weights[:dimensions], Features: weights[dimensions : dimensions+features]}
	for range steps {
		clear(gradient)
		for _, r := range rows {
			miss := model.Score(r.vector, r.features)
			if r.keep {
				miss--
			}
			accumulate(gradient, r.vector, miss)
			accumulate(gradient[dimensions:], r.features, miss)
			gradient[len(gradient)-1] += miss
		}
		for i := range weights {
			velocity[i] = momentum*velocity[i] - rate*(gradient[i]/float64(len(rows))+decay*weights[i])
			weights[i] += velocity[i]
		}
		model.Bias = weights[len(weights)-1]
	}
	return model
}

func accumulate(sums []float64, inputs []float32, factor float64) {
	for i, input := range inputs {
		sums[i] += factor * float64(input)
	}
}

func crossValidate(rows []row) float64 {
	right := 0
	for fold := range folds {
		var training []row
		for i, r := range rows {
			if i%folds != fold {
				training = append(training, r)
			}
		}
		model := fit(training)
		for i := fold; i < len(rows); i += folds {
			if model.Score(rows[i].vector, rows[i].features) >= 0.5 == rows[i].keep {
				right++
			}
		}
	}
	return float64(right) / float64(len(rows))
}

// rounded drops the digits that differ between processors.
func rounded(model classifier.Model) classifier.Model {
	round := func(weight float64) float64 { return math.Round(weight*1000) / 1000 }
	model.Bias = round(model.Bias)
	for _, weights := range [][]float64{model.Embedding, model.Features} {
		for i, weight := range weights {
			weights[i] = round(weight)
		}
	}
	return model
}
