package retrieval

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func imageOf(t require.TestingT, ix *Index) []byte {
	var image bytes.Buffer
	written, err := ix.WriteTo(&image)
	require.NoError(t, err)
	require.EqualValues(t, image.Len(), written)
	return image.Bytes()
}

func reloaded(t require.TestingT, ix *Index) (read Index) {
	stream := bytes.NewBuffer(append(imageOf(t, ix), "what follows"...))
	_, err := read.ReadFrom(stream)
	require.NoError(t, err)
	require.Equal(t, "what follows", stream.String())
	return read
}

func TestAnImageAnswersAsItsIndexDidAndGoesOnGrowing(t *testing.T) {
	c := newCorpus(2500, 20)
	for i := range c.records {
		c.records[i].Tags, c.records[i].Metadata = []string{[]string{"odd", "even"}[i%2]}, `{"n": 1}`
	}
	whole, resumed := indexOf(c.records...), reloaded(t, indexOf(c.records[:1500]...))
	for _, r := range c.records[1400:] {
		resumed.Put(r)
	}
	assert.Equal(t, whole.Len(), resumed.Len())
	assert.InEpsilon(t, whole.Bytes(), resumed.Bytes(), 0.05)
	for _, q := range c.queries {
		q.Filter.Labels = func(tags []string, metadata string) bool { return len(tags) == 1 && tags[0] == "odd" && metadata != "" }
		require.NotEmpty(t, whole.Search(q))
		assert.Equal(t, whole.Search(q), resumed.Search(q))
	}
}

func TestAnImageThatIsCutShortOrForeignLeavesTheIndexAlone(t *testing.T) {
	image := imageOf(t, indexOf(turn(1, 1, "a red kayak", vector(1, 0), by("Ada")), fact("f", "I paddle")))
	ix := indexOf(fact("kept", "I row"))
	for size := range image {
		_, err := ix.ReadFrom(bytes.NewReader(image[:size]))
		require.Error(t, err)
	}
	image[0]++
	_, err := ix.ReadFrom(bytes.NewReader(image))
	require.ErrorContains(t, err, "another release")
	assert.Equal(t, []Ref{{Fact: "kept"}}, refsOf(ix.Search(query("row"))))
}
