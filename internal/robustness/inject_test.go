//go:build unix

package robustness

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"syscall"
	"time"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/robustness/proxy"
)

// A fault is injected while the clients run, and has been mended when inject returns.
type fault struct {
	name         string
	inject       func(*injector, context.Context) error
	postgresOnly bool
	slow         bool // it outlasts a lease or a lock, so a short run leaves it out
}

var (
	killServer    = fault{name: "kill -9 a server", inject: (*injector).killServer}
	killWorker    = fault{name: "kill -9 a worker", inject: (*injector).killWorker}
	loseReplies   = fault{name: "lose replies to clients", inject: (*injector).loseReplies}
	delayRequests = fault{name: "delay clients' requests", inject: (*injector).delayRequests}
	delayModel    = fault{name: "delay a worker's model", inject: (*injector).delayModel}
	freezeWorker  = fault{name: "freeze a worker past its lease", inject: (*injector).freezeWorker, slow: true}

	crashPostgres   = fault{name: "crash PostgreSQL", inject: (*injector).crashPostgres, postgresOnly: true}
	restartPostgres = fault{name: "restart PostgreSQL", inject: (*injector).restartPostgres, postgresOnly: true}
	dropDatabase    = fault{name: "stall and drop database connections", inject: (*injector).dropDatabase, postgresOnly: true}
	loseCommit      = fault{name: "lose the reply to a commit", inject: (*injector).loseCommit, postgresOnly: true}
	silenceServer   = fault{name: "silence a server's transaction", inject: (*injector).silenceServer, postgresOnly: true, slow: true}
	silenceWorker   = fault{name: "silence a worker's transaction", inject: (*injector).silenceWorker, postgresOnly: true, slow: true}
)

// schedule shuffles the kills among the other faults, of which each quick one comes at least once.
func schedule(database string, kills int, seed uint64) []fault {
	var faults []fault
	for i := range kills {
		faults = append(faults, []fault{killServer, killWorker, killServer}[i%3])
	}
	for _, f := range []fault{loseReplies, delayRequests, delayModel, freezeWorker, crashPostgres, restartPostgres, dropDatabase, loseCommit, silenceServer, silenceWorker} {
		count := max(1, kills/10)
		if f.slow {
			count = kills / 100
		}
		if database == postgres || !f.postgresOnly {
			faults = append(faults, f.times(count)...)
		}
	}
	rand.New(rand.NewPCG(seed, seed)).Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func (f fault) times(count int) []fault { return slices.Repeat([]fault{f}, count) }

type injector struct {
	*cluster
	random *rand.Rand
}

func (in *injector) anyServer() *node { return pick(in.random, in.servers) }

func (in *injector) anyWorker() *node { return pick(in.random, in.workers) }

func (in *injector) pause(least, most time.Duration) {
	time.Sleep(least + time.Duration(in.random.Int64N(int64(most-least))))
}

func (in *injector) killServer(ctx context.Context) error { return in.anyServer().killAndStart(ctx) }

// killWorker slows the worker's model first, so that it often dies with a lease in hand.
func (in *injector) killWorker(ctx context.Context) error {
	worker := in.anyWorker()
	resume := worker.model.Stall(proxy.Replies)
	in.pause(0, 600*time.Millisecond)
	worker.process.Kill()
	resume()
	return worker.start(ctx)
}

func (in *injector) crashPostgres(ctx context.Context) error {
	return in.cluster.restartPostgres(ctx, pgtest.Immediate)
}

func (in *injector) restartPostgres(ctx context.Context) error {
	return in.cluster.restartPostgres(ctx, pgtest.Fast)
}

// loseReplies lets writes commit, and cuts their clients off before they hear of it.
func (in *injector) loseReplies(context.Context) error {
	front := in.anyServer().front
	defer front.Stall(proxy.Replies)()
	in.pause(100*time.Millisecond, 300*time.Millisecond)
	front.Drop()
	return nil
}

// delayRequests outlasts the clients' patience, so that a first try may arrive after its retry.
func (in *injector) delayRequests(context.Context) error {
	defer in.anyServer().front.Stall(proxy.Requests)()
	in.pause(firstTimeout, firstTimeout*3/2)
	return nil
}

// delayModel has the worker come back with what it made of events that were erased meanwhile.
func (in *injector) delayModel(context.Context) error {
	defer in.anyWorker().model.Stall(proxy.Replies)()
	in.pause(time.Second, 1400*time.Millisecond)
	return nil
}

// freezeWorker has the worker come back with what it made of events that another has digested meanwhile.
func (in *injector) freezeWorker(context.Context) error {
	worker := in.anyWorker()
	defer worker.model.Stall(proxy.Replies)()
	in.pause(600*time.Millisecond, time.Second) // for it to be caught in a digest
	pid := worker.process.PID()
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		return err
	}
	in.pause(7*time.Second, 8*time.Second)
	return syscall.Kill(pid, syscall.SIGCONT)
}

func (in *injector) dropDatabase(context.Context) error {
	database := pick(in.random, in.nodes()).database
	defer database.Stall(pick(in.random, []proxy.Direction{proxy.Requests, proxy.Replies}))()
	in.pause(100*time.Millisecond, firstTimeout*3/2)
	database.Drop()
	return nil
}

// Pieces of PostgreSQL's replies.
const (
	inserted      = "INSERT 0 1\x00"
	committed     = "COMMIT\x00"
	inTransaction = "Z\x00\x00\x00\x05T"
)

// loseCommit leaves a server unsure of a transaction that did commit.
func (in *injector) loseCommit(ctx context.Context) error {
	return sprung(ctx, in.anyServer().database.DropAt(proxy.Replies, inserted, committed))
}

// silenceServer leaves PostgreSQL holding a scope's lock for a connection that will never speak again.
func (in *injector) silenceServer(ctx context.Context) error {
	return sprung(ctx, in.anyServer().database.SilenceAt(proxy.Replies, inserted, inTransaction))
}

// silenceWorker does the same to background work, which has no caller whose deadline would end its wait.
func (in *injector) silenceWorker(ctx context.Context) error {
	return sprung(ctx, in.anyWorker().database.SilenceAt(proxy.Replies, inserted, inTransaction))
}

func sprung(ctx context.Context, trap <-chan struct{}) error {
	select {
	case <-trap:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return errors.New("the process wrote nothing")
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
