package load

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

var importEvents = flag.Int("import-events", 2000, "how many events each import of BenchmarkYield has")

// recallUntil makes about twenty recalls a second, at uneven times.
func recallUntil[T any](b *testing.B, c *client.Client, done <-chan T) *timings {
	b.Helper()
	took := &timings{}
	for {
		select {
		case <-done:
			return took
		case <-time.After(rand.N(100 * time.Millisecond)):
		}
		began := time.Now()
		_, err := c.Recall(b.Context(), &pb.RecallRequest{User: "reader", Query: "What did I say about the " + phrase(4) + "?"})
		require.NoError(b, err)
		took.add(began)
	}
}

func writeHistory(b *testing.B, name string) (path string) {
	b.Helper()
	var lines strings.Builder
	for i, event := range turns(*importEvents) {
		fmt.Fprintf(&lines, `{"conversation": "%s-%d", "role": %q, "text": %q}`+"\n", name, i/500, event.Role, event.Text)
	}
	path = filepath.Join(b.TempDir(), name+".jsonl")
	require.NoError(b, os.WriteFile(path, []byte(lines.String()), 0o600))
	return path
}

// BenchmarkYield times recalls on an idle server, and while "carryover import" runs for another user and for the same one.
func BenchmarkYield(b *testing.B) {
	for _, database := range databases {
		b.Run(database, func(b *testing.B) {
			s := serve(b, database)
			c := connect(b, s, s.AdminKey)
			seed(b, c, "reader", 1000)
			importFor := func(user string) (eventsPerSecond float64) {
				path, began := writeHistory(b, user), time.Now()
				result := s.Run(b, "import", path, "--user", user)
				assert.Zero(b, result.Code, result.Stderr)
				return float64(*importEvents) / time.Since(began).Seconds()
			}
			alone := importFor("first")
			idle := recallUntil(b, c, time.After(5*time.Second))
			fmt.Printf("%s: import alone %.0f events/s; recall alone p50 %v p95 %v\n", database, alone, idle.percentile(50), idle.percentile(95))

			for _, user := range []string{"other", "reader"} {
				var rate float64
				done := make(chan struct{})
				go func() {
					defer close(done)
					rate = importFor(user)
				}()
				busy := recallUntil(b, c, done)
				ratio := float64(busy.percentile(95)) / float64(idle.percentile(95))
				fmt.Printf("%s: import for %q %.0f events/s; %d recalls p50 %v p95 %v, %.1f times idle\n", database, user, rate, len(busy.all), busy.percentile(50), busy.percentile(95), ratio)
				assert.LessOrEqual(b, ratio, 3.0, "recall's p95 during an import, over its idle figure")
				assert.Greater(b, rate, alone/4, "the import was starved")
			}
		})
	}
}
