//go:build unix

package robustness

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testbin"
)

var (
	seed  = flag.Uint64("seed", 1, "decides the faults and the traffic")
	kills = flag.Int("kills", 3, "how many processes to kill on each database; the other faults are in proportion")
)

func TestMain(m *testing.M) { testbin.Main(m) }

func TestPromisesHoldUnderFaults(t *testing.T) {
	t.Parallel()
	for _, database := range []string{sqlite, postgres} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			t.Logf("make faults SEED=%d KILLS=%d", *seed, *kills)
			r := execute(t, plan{binary: testbin.Path(t), database: database, seed: *seed, faults: schedule(database, *kills, *seed)})
			t.Log(r.summary())
			for check, found := range r.history.Check(r.floor) {
				t.Errorf("%s: %d violations\n%s", check, len(found), strings.Join(found[:min(len(found), 5)], "\n"))
			}
			if t.Failed() {
				t.Log("the history, a drawing of it and the logs are in", r.save(t))
			}
		})
	}
}

func (r *run) summary() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d requests", len(r.history.Ops))
	tally := r.history.Tally()
	for _, what := range slices.Sorted(maps.Keys(tally)) {
		fmt.Fprintf(&text, "\n%8d  %s", tally[what], what)
	}
	return text.String()
}

// save writes what is needed to understand a failure to a folder that outlives the test.
func (r *run) save(t *testing.T) (folder string) {
	folder, err := os.MkdirTemp("", "carryover-faults-") //nolint:usetesting // it must not be removed
	require.NoError(t, err)
	r.cluster.saveLogs(t, folder)
	encoded, err := json.MarshalIndent(r.history, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "history.json"), encoded, 0o600))
	var drawing strings.Builder
	require.NoError(t, r.history.Visualize(&drawing))
	if drawing.Len() > 0 {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "history.html"), []byte(drawing.String()), 0o600))
	}
	return folder
}
