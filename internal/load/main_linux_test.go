package load

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestMain(m *testing.M) { testbin.Main(m) }

var databases = []string{"sqlite", "postgres"}

func serve(tb testing.TB, database string, args ...string) *testbin.Server {
	tb.Helper()
	if database == "postgres" {
		args = append(args, "--database-url", pgtest.URL(tb))
	}
	return testbin.Start(tb, args...)
}

// keyOf makes an admin's key for a tenant.
func keyOf(tb testing.TB, s *testbin.Server, tenant string) string {
	tb.Helper()
	return strings.TrimSpace(s.Output(tb, "keys", "create", "--role", "admin", "--tenant", tenant))
}

func connect(tb testing.TB, s *testbin.Server, key string) *client.Client {
	tb.Helper()
	c, err := client.New(s.GRPCAddr, key)
	require.NoError(tb, err)
	tb.Cleanup(func() { c.Close() })
	return c
}

// peakMiB is the most memory that a running process has had resident, and zero once it has ended.
func peakMiB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	_, _ = fmt.Sscan(peak, &kib)
	return kib >> 10
}

var words = strings.Fields(`garden train invoice river meeting winter recipe ticket doctor museum budget camera harbour lesson
	parcel concert kitchen bicycle contract holiday painting forest airport library market bridge schedule report window island`)

func phrase(length int) string {
	picked := make([]string, length)
	for i := range picked {
		picked[i] = words[rand.N(len(words))]
	}
	return strings.Join(picked, " ")
}

// turns makes a conversation in which a tenth of the turns state a fact.
func turns(count int) []*pb.Event {
	events := make([]*pb.Event, count)
	for i := range events {
		events[i] = &pb.Event{Role: []string{"user", "assistant"}[i%2], Text: fmt.Sprintf("The %s came up again, and so did the %s.", phrase(6), phrase(10))}
		if i%10 == 0 {
			events[i].Text = fmt.Sprintf("I really like the %s.", phrase(2))
		}
	}
	return events
}

func seed(tb testing.TB, c *client.Client, user string, events int) {
	tb.Helper()
	appended, err := c.AppendEvents(tb.Context(), &pb.AppendEventsRequest{User: user, Conversation: "seed", Events: turns(events), Wait: true})
	require.NoError(tb, err)
	require.True(tb, appended.Digested)
}

// timings collects how long calls took.
type timings struct {
	mu  sync.Mutex
	all []time.Duration
}

func (t *timings) add(began time.Time) {
	took := time.Since(began)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = append(t.all, took)
}

// percentile must follow the last add.
func (t *timings) percentile(p int) time.Duration {
	if len(t.all) == 0 {
		return 0
	}
	slices.Sort(t.all)
	return t.all[len(t.all)*p/100].Round(10 * time.Microsecond)
}
