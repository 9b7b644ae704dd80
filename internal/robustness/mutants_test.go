//go:build unix

package robustness

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var withMutants = flag.Bool("mutants", false, "run the fault tests against the product with each protection taken away")

const (
	moduleRoot     = "../.."
	mutantVariable = "MUTANT_UNDER_TEST"
	// mutantSource joins each package that is mutated. One build holds every mutation, and a run turns one on.
	mutantSource = "package %s\nimport \"os\"\nvar mutantUnderTest = os.Getenv(%q)\n"
)

// mutatedSources gives the text of each file that the mutations change or add, by its path.
func mutatedSources(t *testing.T, mutations []mutation) map[string]string {
	sources := map[string]string{}
	for _, m := range mutations {
		path, err := filepath.Abs(filepath.Join(moduleRoot, m.file))
		require.NoError(t, err)
		if sources[path] == "" {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			sources[path] = string(text)
		}
		require.Equal(t, 1, strings.Count(sources[path], m.old), "%q no longer applies: %s should hold %s once", m.name, m.file, m.old)
		replacement := strings.ReplaceAll(m.replacement, "MUTANT", fmt.Sprintf("(mutantUnderTest == %q)", m.name))
		sources[path] = strings.Replace(sources[path], m.old, replacement, 1)

		parsed, err := parser.ParseFile(token.NewFileSet(), path, sources[path], 0)
		require.NoError(t, err, m.name)
		sources[filepath.Join(filepath.Dir(path), "mutant.go")] = fmt.Sprintf(mutantSource, parsed.Name, mutantVariable)
	}
	return sources
}

func writeOverlay(t *testing.T, sources map[string]string) (overlay string) {
	folder, replace := t.TempDir(), map[string]string{}
	for path, text := range sources {
		replace[path] = filepath.Join(folder, fmt.Sprint(len(replace), ".go"))
		require.NoError(t, os.WriteFile(replace[path], []byte(text), 0o600))
	}
	encoded, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	overlay = filepath.Join(folder, "overlay.json")
	require.NoError(t, os.WriteFile(overlay, encoded, 0o600))
	return overlay
}

func buildMutants(t *testing.T, sources map[string]string) (binary string) {
	overlay, binary := writeOverlay(t, sources), filepath.Join(t.TempDir(), "carryover")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-o", binary, moduleRoot+"/cmd/carryover").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return binary
}

// TestMutations checks that each still applies and, with -mutants, which takes minutes, that its check catches it.
func TestMutations(t *testing.T) {
	sources := mutatedSources(t, mutations)
	if !*withMutants {
		return
	}
	binary := buildMutants(t, sources)
	t.Run("nothing is taken away", func(t *testing.T) {
		r := execute(t, plan{binary: binary, database: postgres, seed: *seed, faults: ordinary})
		assert.Empty(t, r.history.Check(r.floor))
	})
	for _, m := range mutations {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			r := execute(t, plan{binary: binary, database: m.database, seed: *seed, faults: m.faults, env: []string{mutantVariable + "=" + m.name}})
			found := r.history.Check(r.floor)
			require.NotEmpty(t, found[m.caughtBy], "with seed %d, the check %q passed. These failed: %q", *seed, m.caughtBy, slices.Collect(maps.Keys(found)))
			t.Logf("caught by %q, as in: %.200s", slices.Sorted(maps.Keys(found)), found[m.caughtBy][0])
		})
	}
}
