package server_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func TestOneErasureTakesThousandsOfFacts(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		const count = 2501
		addFact(t, s.Client, "Sponsors a quokka")
		scope, now := control.ScopeName{Tenant: control.DefaultTenant, Kind: control.UserScope, Name: ada}.ID(), time.Now()
		require.NoError(t, databaseOf(t, s.Config).Write(t.Context(), func(tx store.Tx) (err error) {
			for i := 1; i < count && err == nil; i++ {
				id := fmt.Sprint(i)
				fact := memory.Fact{ID: id, Lineage: id, Text: marker, Status: memory.StatusCurrent, StatedAt: now, RecordedAt: now, ChangedAt: now}
				err = semantic.InsertFact(t.Context(), tx, scope, semantic.Indexed{Fact: fact})
			}
			return err
		}))
		assert.EqualValues(t, count, layer(must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: ada})).Receipt, store.LayerFacts).Deleted)
		assertGone(t, s, marker)
	})
}

func TestLabelsNeverChooseTheScope(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		const asEve = `{"user": "eve", "user_id": "eve", "tenant": "rival"}`
		ctx := t.Context()
		say(t, s.Client, "c", &pb.Event{Role: "user", Speaker: "eve", Text: "Hello from the quokka farm", Metadata: asEve})
		first := must(s.AddFact(ctx, &pb.AddFactRequest{User: ada, Text: "Sponsors a quokka", Data: asEve})).Fact
		must(s.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: ada, Id: first.Id, Text: "Sponsors two quokkas", Data: asEve}))

		assert.Empty(t, must(s.Recall(ctx, &pb.RecallRequest{User: "eve", Query: marker})).Items)
		assert.Empty(t, must(s.EraseUser(ctx, &pb.EraseUserRequest{User: "eve"})).Receipt.Layers)
		assert.Contains(t, recall(t, s.Client, marker).Context, "two quokkas")
	})
}

func TestAnAgentsNameFiltersAndIsNoBoundary(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "c", Agent: "g"})
		say(t, s.Client, "c", user("I keep bees."))
		assert.NotEmpty(t, filtered(t, s, "bees", &pb.RecallFilter{Agents: []string{"g"}}))
		assert.NotEmpty(t, filtered(t, s, "bees", nil))
		assert.Empty(t, filtered(t, s, "bees", &pb.RecallFilter{Agents: []string{"h"}}))
	})
}

func TestTenantsThatShareTwoConnectionsSeeOnlyTheirOwn(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		if config.DatabaseURL != "" {
			config.DatabaseURL = pgtest.WithPoolSize(config.DatabaseURL, 2)
		}
		s := servertest.Start(t, config)
		var tenants sync.WaitGroup
		for i := range 20 {
			c, text := s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: fmt.Sprint("t", i)}), fmt.Sprint("marker number ", i)
			tenants.Go(func() {
				must(c.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: ada, Conversation: "s", Events: []*pb.Event{assistant(text)}}))
				assert.Equal(t, []string{text}, texts(must(c.Recall(t.Context(), &pb.RecallRequest{User: ada, Query: "marker"})).Items))
			})
		}
		tenants.Wait()
	})
}
