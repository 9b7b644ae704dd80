package admit

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

var heavy, light = Flow{Tenant: "heavy"}, Flow{Tenant: "light"}

// visit is a call at a gate, within a synctest bubble.
type visit struct {
	leave func()
	err   error
}

func (v *visit) inside() bool  { synctest.Wait(); return v.leave != nil }
func (v *visit) refused() bool { synctest.Wait(); return v.err != nil }

func arrive(ctx context.Context, g *Gate, flow Flow, size int64) *visit {
	v := &visit{}
	go func() { v.leave, v.err = g.Enter(ctx, flow, size) }()
	synctest.Wait()
	return v
}

func crowd(ctx context.Context, g *Gate, flow Flow, calls int) (visits []*visit) {
	for range calls {
		visits = append(visits, arrive(ctx, g, flow, 1))
	}
	return visits
}

func TestAFullQueueRefusesAtOnceWithAHint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := crowd(t.Context(), NewGate("reads", 1, 2), heavy, 4)
		assert.True(t, calls[0].inside())
		assert.False(t, calls[2].inside() || calls[2].refused())
		var refusal *memory.Error
		require.ErrorAs(t, calls[3].err, &refusal)
		require.ErrorIs(t, refusal, memory.ErrOverloaded)
		assert.Positive(t, refusal.RetryAfter)

		calls[0].leave()
		calls[0].leave()
		assert.True(t, calls[1].inside())
		assert.False(t, calls[2].inside(), "leaving twice frees one slot")
	})
}

func TestAWaitEndsInTimeForTheCallerToHear(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate("reads", 1, 8)
		arrive(t.Context(), g, heavy, 1)
		hurried, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		refusedAfter := func(ctx context.Context) time.Duration {
			began := time.Now()
			_, err := g.Enter(ctx, heavy, 1)
			require.ErrorIs(t, err, memory.ErrOverloaded)
			return time.Since(began)
		}
		assert.Equal(t, time.Second/2, refusedAfter(hurried))
		assert.Equal(t, longestWait, refusedAfter(t.Context()))

		assert.Equal(t, overloadedWait, refusedAfter(t.Context()), "the tenant is now known to have too much")
		other := arrive(t.Context(), g, light, 1)
		time.Sleep(overloadMemory)
		assert.False(t, other.refused())
		assert.Equal(t, longestWait, refusedAfter(t.Context()))
	})
}

func TestNoTenantOrUserTakesEverySlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate("reads", 16, 100)
		calls := crowd(t.Context(), g, Flow{"heavy", "busy"}, 20)
		assert.True(t, calls[3].inside() && !calls[4].inside())
		calls = crowd(t.Context(), g, heavy, 20)
		assert.True(t, calls[7].inside() && !calls[8].inside())
		assert.True(t, arrive(t.Context(), g, light, 1).inside())
	})
}

func TestALightCallerDisplacesAHeavyOneAndGoesFirst(t *testing.T) {
	for name, flows := range map[string][2]Flow{"tenant": {heavy, light}, "user": {{"one", "heavy"}, {"one", "light"}}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := NewGate("reads", 1, 3)
				calls := crowd(t.Context(), g, flows[0], 4)
				newcomer := arrive(t.Context(), g, flows[1], 1)
				assert.True(t, calls[3].refused() && !newcomer.refused())
				calls[0].leave()
				assert.True(t, newcomer.inside())
			})
		})
	}
}

func TestSmallLoansDoNotOvertakeALargeOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate("bytes", 100, 8)
		first, large, small := arrive(t.Context(), g, heavy, 10), arrive(t.Context(), g, heavy, 500), arrive(t.Context(), g, heavy, 10)
		assert.False(t, large.inside() || small.inside())
		first.leave()
		assert.True(t, large.inside(), "a loan beyond the capacity takes all of it")
	})
}

func TestAGateKeepsItsBoundsAndForgetsEveryone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const capacity, maxQueued = 12, 5
		type step struct {
			Tenant, Owner, Size, End uint8
		}
		steps := rapid.SliceOfN(rapid.Make[step](), 1, 60).Draw(t, "steps")
		rapid.SyncTest(t, func(t *rapid.T) {
			g := NewGate("bytes", capacity, maxQueued)
			var (
				visits []*visit
				ends   []func()
				sizes  = map[*visit]int64{}
			)
			for _, s := range steps {
				ctx, cancel := context.WithCancel(t.Context())
				size := int64(s.Size%8) + 1
				v := arrive(ctx, g, Flow{fmt.Sprint(s.Tenant % 3), "xx"[:s.Owner%3]}, size)
				visits, sizes[v] = append(visits, v), size
				ends = append(ends, func() {
					if cancel(); v.inside() {
						v.leave()
					}
					delete(sizes, v)
				})
				if s.End%2 == 0 {
					ends[int(s.End/2)%len(ends)]()
				}
				var held, queued int64
				for _, v := range visits {
					if v.inside() {
						held += sizes[v]
					} else if !v.refused() {
						queued++
					}
				}
				require.LessOrEqual(t, held, int64(capacity))
				require.LessOrEqual(t, queued, int64(maxQueued))
				require.False(t, held == 0 && queued > 0, "a call waits at an empty gate")
			}
			for _, end := range ends {
				end()
			}
			require.Empty(t, g.accounts)
			require.Zero(t, g.held)
		})
	})
}
