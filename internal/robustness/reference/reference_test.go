package reference

import (
	"context"
	"flag"
	"fmt"
	"iter"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and overrides these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.steps": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// user is the model of one user's memory, and the means to ask the server about the real one.
type user struct {
	stores
	client *client.Client
	name   string
	ctx    context.Context
	// lastRevision outlasts an erasure, because no revision is ever reused.
	lastRevision int64
	// retries send a write that succeeded again, with its request id.
	retries []func() error
}

// stores is all that erasing a user removes.
type stores struct {
	conversations map[string]*conversation
	facts         map[string][]statement // by key
	state         map[stateKey]entry
	documents     []*pb.Document // the last written first
	approvals     []*approval    // the last requested first
	effects       []*pb.Effect   // the last begun first
}

func newStores() stores {
	return stores{conversations: map[string]*conversation{}, facts: map[string][]statement{}, state: map[stateKey]entry{}}
}

// An action changes one user, and then its check compares what it may have changed.
type action struct{ act, check func(*user, *rapid.T) }

var actions = map[string]action{
	"append":             {(*user).append, (*user).checkEvents},
	"append more":        {(*user).append, (*user).checkEvents},
	"cut":                {(*user).cut, (*user).checkEvents},
	"fork":               {(*user).fork, (*user).checkEvents},
	"erase an event":     {(*user).eraseEvent, (*user).checkEvents},
	"add a fact":         {(*user).addFact, (*user).checkFacts},
	"change a fact":      {(*user).changeFact, (*user).checkFacts},
	"change state":       {(*user).changeState, (*user).checkState},
	"change documents":   {(*user).changeDocuments, (*user).checkDocuments},
	"request approval":   {(*user).requestApproval, (*user).checkApprovals},
	"decide an approval": {(*user).decideApproval, (*user).checkApprovals},
	"claim an approval":  {(*user).claimApproval, (*user).checkApprovals},
	"change an effect":   {(*user).changeEffect, (*user).checkEffects},
	"retry":              {(*user).retry, (*user).checkAll},
	"erase":              {(*user).erase, (*user).checkAll},
}

func TestBothDatabasesAgreeWithTheReference(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		s, ctx := servertest.Start(t, config), t.Context()
		otherTenant := s.WithKey(&pb.CreateKeyRequest{Role: "admin", Tenant: "other"})
		rapid.Check(t, func(t *rapid.T) {
			name := unique("ada")
			users := []*user{{client: s.Client, name: name}, {client: otherTenant, name: name}, {client: s.Client, name: name + "%"}}
			for _, u := range users {
				u.stores, u.ctx = newStores(), ctx
			}
			steps := map[string]func(*rapid.T){}
			for label, a := range actions {
				steps[label] = func(t *rapid.T) {
					u := users[oneOf(t, "user", 0, 0, 0, 0, 0, 0, 1, 2)] // mostly one, so that its memory grows deep
					a.act(u, t)
					a.check(u, t)
				}
			}
			t.Repeat(steps)
			for _, u := range users {
				u.checkAll(t)
			}
		})
	})
}

func (u *user) checkAll(t *rapid.T) {
	u.checkEvents(t)
	u.checkFacts(t)
	u.checkState(t)
	u.checkDocuments(t)
	u.checkApprovals(t)
	u.checkEffects(t)
}

// write sends a request that must end with a code, and keeps it for a retry if it succeeds.
func write[Request, Response, Option any](u *user, t *rapid.T, want codes.Code, send func(context.Context, Request, ...Option) (Response, error), req Request) (got Response, ok bool) {
	got, err := send(u.ctx, req)
	require.Equal(t, want, status.Code(err), "%v: %v", req, err)
	if err == nil {
		u.retries = append(u.retries, func() error { _, err := send(u.ctx, req); return err })
	}
	return got, err == nil
}

// retry changes nothing, even if what it wrote has been erased since.
func (u *user) retry(t *rapid.T) {
	if len(u.retries) == 0 {
		t.Skip("nothing has been written")
	}
	err := u.retries[rapid.IntRange(0, len(u.retries)-1).Draw(t, "write")]()
	require.Contains(t, []codes.Code{codes.OK, codes.NotFound, codes.FailedPrecondition}, status.Code(err), err)
}

func (u *user) erase(t *rapid.T) {
	if oneOf(t, "what", "conversation", "conversation", "conversation", "user") == "conversation" {
		u.eraseConversation(t)
		return
	}
	write(u, t, codes.OK, u.client.EraseUser, &pb.EraseUserRequest{User: u.name, RequestId: unique("request")})
	u.stores = newStores()
}

var serial atomic.Int64

func unique(prefix string) string { return fmt.Sprint(prefix, serial.Add(1), "x") }

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	t.Helper()
	return rapid.SampledFrom(choices).Draw(t, label)
}

func pageSize(t *rapid.T) int32 { return oneOf[int32](t, "page size", 0, 1, 2, 5) }

// unless gives a code if a condition does not hold.
func unless(holds bool, code codes.Code) codes.Code {
	if holds {
		return codes.OK
	}
	return code
}

// described reads every page, and spells each item.
func described[T any](t *rapid.T, items iter.Seq2[T, error], describe func(T) string) (all []string) {
	for item, err := range items {
		require.NoError(t, err)
		all = append(all, describe(item))
	}
	return all
}

func describeAll[T any](items []T, describe func(T) string) (all []string) {
	for _, item := range items {
		all = append(all, describe(item))
	}
	return all
}
