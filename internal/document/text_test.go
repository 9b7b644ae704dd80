package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func textsAt(t *testing.T, value, path string) []string {
	t.Helper()
	parsed, err := ParsePath(path)
	require.NoError(t, err, path)
	return Texts(value, []Path{parsed}, func(text string) string { return text })
}

func TestPathsLeadToText(t *testing.T) {
	const value = `{"title": "Notes", "id": 9007199254740993, "none": null, "by": [{"name": "Ada"}, {"name": "Mary"}], "m": {"y": "b", "x": "a"}}`
	for path, want := range map[string][]string{
		"$":     {"name: Ada\nname: Mary\nid: 9007199254740993\nx: a\ny: b\ntitle: Notes"},
		"title": {"Notes"}, "m": {"x: a\ny: b"}, "m.*": {"a", "b"}, "{title, m.y,absent}": {"Notes", "b"},
		"by[*].name": {"Ada", "Mary"}, "by[0].name": {"Ada"}, "by[-1].{name}": {"Mary"},
		"by[2]": nil, "by[-3]": nil, "title[0]": nil, "title.x": nil, "none": nil,
	} {
		assert.Equal(t, want, textsAt(t, value, path), path)
	}
	for _, path := range []string{"a[", "a[x]", "a..b", "a.", "{a}.b", "{a[0]}", "{}"} {
		_, err := ParsePath(path)
		assert.Error(t, err, path)
	}
}

func TestTheTextOfADocumentIsBounded(t *testing.T) {
	longName := `{"` + strings.Repeat("n", 100_000) + `": [` + strings.Repeat("1,", 100_000) + `1]}`
	for _, value := range []string{longName, `"` + strings.Repeat("é", textBudget) + `"`} {
		size := len(strings.Join(textsAt(t, value, "$"), ""))
		assert.Positive(t, size)
		assert.LessOrEqual(t, size, textBudget)
	}
}
