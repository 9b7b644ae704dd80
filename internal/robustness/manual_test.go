package robustness

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTestThatTheGuaranteesNameExists(t *testing.T) {
	const docs = "../../docs"
	page, err := os.ReadFile(filepath.Join(docs, "guarantees.md"))
	require.NoError(t, err)
	named := regexp.MustCompile(`\b(Test[A-Z]\w*)(?:]\(([^)]+)\))?`).FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, named)
	for _, match := range named {
		name, link := match[1], match[2]
		source, err := os.ReadFile(filepath.Join(docs, link))
		if assert.NoError(t, err, "%s must link to its file", name) {
			assert.True(t, regexp.MustCompile(`(?m)^func `+name+`\(`).Match(source), "%s is not in %s", name, link)
		}
	}
}
