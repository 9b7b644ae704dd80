// Package classifier scores how likely a statement is to be worth remembering.
// It is a logistic regression over the statement's all-MiniLM-L6-v2 embedding
// and a few features of its grammar. README.md says where its data came from.
package classifier

import (
	_ "embed" // for the weights
	"encoding/json"
	"fmt"
	"math"
	"sync"
)

//go:generate go run ./train

// Model is the fitted weights.
type Model struct {
	Bias      float64   `json:"bias"`
	Features  []float64 `json:"features"`
	Embedding []float64 `json:"embedding"`
}

//go:embed weights.json
var weights []byte

var fitted = sync.OnceValues(func() (Model, error) {
	var model Model
	err := json.Unmarshal(weights, &model)
	return model, err
})

// Score returns a probability from the committed weights.
func Score(vector, features []float32) (float64, error) {
	model, err := fitted()
	if err != nil {
		return 0, fmt.Errorf("read the classifier's weights: %w", err)
	}
	if len(vector) != len(model.Embedding) || len(features) != len(model.Features) {
		return 0, fmt.Errorf("the classifier takes %d dimensions and %d features, not %d and %d",
			len(model.Embedding), len(model.Features), len(vector), len(features))
	}
	return model.Score(vector, features), nil
}

// Score returns the probability for inputs of the model's own sizes.
func (m Model) Score(vector, features []float32) float64 {
	return 1 / (1 + math.Exp(-m.Bias-dot(m.Embedding, vector)-dot(m.Features, features)))
}

func dot(weights []float64, inputs []float32) float64 {
	sum := 0.0
	for i, input := range inputs {
		sum += weights[i] * float64(input)
	}
	return sum
}
