package classifier_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/writepolicy/internal/classifier"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// A failure means that the data, the features or the encoder changed: run go generate.
func TestTheWeightsFitTheData(t *testing.T) {
	examples, err := classifier.Examples(os.DirFS("."))
	require.NoError(t, err)
	require.Greater(t, len(examples), 1500)

	const stride = 3 // keeps the test quick
	var texts []string
	var statements []lift.Statement
	for i := 0; i < len(examples); i += stride {
		statement := lift.Read(examples[i].Text)
		texts, statements = append(texts, statement.Text), append(statements, statement)
	}
	vectors, err := embedtest.Encoder(t).Embed(t.Context(), texts)
	require.NoError(t, err)

	right, total := map[bool]float64{}, map[bool]float64{}
	for i, statement := range statements {
		score, err := classifier.Score(vectors[i], statement.Features())
		require.NoError(t, err)
		keep := examples[i*stride].Keep
		if total[keep]++; score >= 0.5 == keep {
			right[keep]++
		}
	}
	assert.Greater(t, right[true]/total[true], 0.9, "sentences to keep")
	assert.Greater(t, right[false]/total[false], 0.9, "sentences to drop")
}
