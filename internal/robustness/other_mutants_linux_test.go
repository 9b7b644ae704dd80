package robustness

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const loadRun = "./internal/load -run ^$ -benchtime 1x -bench "

// otherMutations are caught outside the fault test: by a run of "go test", which must fail and say why.
var otherMutations = []struct {
	mutation
	goTest, says string
}{
	{mutation{
		name: "tenants share their scopes", file: "internal/store/control/scopes.go",
		old: `store.NewScopeID(n.Tenant,`, replacement: `store.NewScopeID(map[bool]string{false: n.Tenant}[MUTANT],`,
	}, "./internal/robustness/reference -rapid.nofailfile -rapid.shrinktime 1s", "[rapid] failed"},
	{mutation{
		name: "JSON nests without limit", file: "server/internal/intercept/json.go",
		old: `if depth > maxJSONDepth {`, replacement: `if !MUTANT && depth > maxJSONDepth {`,
	}, "./internal/load -run TestInputPastALimit", "limit of 200 levels"},
	{mutation{
		name: "large requests need no room", file: "server/internal/intercept/admission.go",
		old: `if size <= SmallRequestBytes {`, replacement: `if MUTANT || size <= SmallRequestBytes {`,
	}, "./internal/load -run TestLargeRequestsTakeTurns", `is not less than "768"`},
	{mutation{
		name: "every call is taken on", file: "internal/admit/gate.go",
		old: `l := g.ask(flow,`, replacement: `if MUTANT { return func(int64) {}, nil }; l := g.ask(flow,`,
	}, loadRun + "Overload/sqlite/gRPC", "nothing was shed"},
	{mutation{
		name: "background work does not yield", file: "internal/app/cores.go",
		old: `return last != nil &&`, replacement: `return !MUTANT && last != nil &&`,
	}, loadRun + "Yield/sqlite", "recall's p95 during an import"},
	{mutation{
		name: "a recall leaks a goroutine", file: "internal/app/recall.go",
		old: `r, err := a.newRecall(ctx, query)`, replacement: `if MUTANT { go func() { select {} }() }; r, err := a.newRecall(ctx, query)`,
	}, loadRun + "Soak", "goroutines grew"},
}

// TestOtherMutations is TestMutations for the reference test and the tests of load. They run one at a time, because some of them measure time.
func TestOtherMutations(t *testing.T) {
	var all []mutation
	for _, m := range otherMutations {
		all = append(all, m.mutation)
	}
	sources := mutatedSources(t, all)
	if !*withMutants {
		return
	}
	flags := os.Getenv("GOFLAGS") + " -overlay=" + writeOverlay(t, sources) // so that it reaches the binary that a test builds
	for _, m := range otherMutations {
		t.Run(m.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "go", strings.Fields("test -vet=off -count 1 "+m.goTest)...)
			cmd.Dir, cmd.Env = moduleRoot, append(os.Environ(), "GOFLAGS="+flags, mutantVariable+"="+m.name)
			output, err := cmd.CombinedOutput()
			require.Error(t, err, "it passed:\n%s", output)
			assert.Contains(t, string(output), m.says)
		})
	}
}
