package writepolicy_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/writepolicy"
)

func TestTheManualShowsTheDefaultPolicy(t *testing.T) {
	page, err := os.ReadFile("../docs/write-policy.md")
	require.NoError(t, err)
	preset, err := writepolicy.Preset("default")
	require.NoError(t, err)
	assert.Contains(t, string(page), "```yaml\n"+string(preset)+"```\n")
}
