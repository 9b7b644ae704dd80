package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// goTest returns what go test says of a package with these test functions.
func goTest(t *testing.T, tests string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "test", "-json", "-vet=off")
	cmd.Dir = t.TempDir()
	require.NoError(t, os.CopyFS(cmd.Dir, fstest.MapFS{
		"go.mod":         {Data: []byte("module sample\n")},
		"sample_test.go": {Data: []byte("package sample\nimport \"testing\"\n" + tests)},
	}))
	output, _ := cmd.Output() // some samples fail on purpose
	require.NotEmpty(t, output)
	return output
}

func TestReport(t *testing.T) {
	const passes = "func TestPasses(t *testing.T) { t.Log(\"noise\") }\n"
	for name, tc := range map[string]struct {
		tests string
		shows []string
		fails bool
	}{
		"passing": {
			tests: passes,
			shows: []string{"ok  \tsample", "\n1 passed, 0 failed, 0 skipped\nNo test was left out.\n"},
		},
		"skipping": {
			tests: passes + `func TestSkips(t *testing.T) { t.Skip("for want of a database") }`,
			shows: []string{"1 passed, 0 failed, 1 skipped", "NOT RUN, for want of a database\n    sample TestSkips\n"},
		},
		"failing": {
			tests: passes + `func TestFails(t *testing.T) { t.Error("wrong sum") }`,
			shows: []string{"wrong sum", "--- FAIL: TestFails", "FAIL\tsample", "1 passed, 1 failed"},
			fails: true,
		},
		"crashing": {
			tests: passes + `func TestCrashes(t *testing.T) { go func() { panic("lost") }(); select {} }`,
			shows: []string{"panic: lost", "FAIL\tsample"},
			fails: true,
		},
		"not compiling": {
			tests: `func TestTypo(t *testing.T) { misspelt() }`,
			shows: []string{"undefined: misspelt", "[build failed]"},
			fails: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var out strings.Builder
			err := run(bytes.NewReader(goTest(t, tc.tests)), &out)

			assert.Equal(t, tc.fails, err != nil, "error: %v", err)
			for _, text := range tc.shows {
				assert.Contains(t, out.String(), text)
			}
			assert.NotContains(t, out.String(), "noise")
		})
	}
}

func TestAnUnfinishedRunFails(t *testing.T) {
	for name, input := range map[string]string{
		"never started": "",
		"cut short":     `{"Action":"pass","Package":"sample","Test":"TestPasses"}`,
	} {
		assert.Error(t, run(strings.NewReader(input), new(strings.Builder)), name)
	}
}
