package server_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestWritesThatRaceATenantsErasureLeaveNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		admin := s.WithKey(&pb.CreateKeyRequest{Role: "admin", Tenant: "acme"})
		var (
			writers sync.WaitGroup
			written atomic.Int64
		)
		for writer := range 6 {
			writers.Go(func() {
				var err error
				for i := 0; err == nil; i++ {
					if written.Add(1); writer == 0 {
						_, err = admin.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", Name: marker})
					} else {
						_, err = admin.PutState(ctx, &pb.PutStateRequest{User: fmt.Sprint(marker, writer, i%(writer*writer)), Key: "k", Value: marker})
					}
				}
				assert.ErrorIs(t, err, memory.ErrUnauthenticated)
			})
		}
		require.Eventually(t, func() bool { return written.Load() > 30 }, patience, glance/10)
		must(admin.EraseTenant(ctx, &pb.EraseTenantRequest{Tenant: "acme"}))
		writers.Wait()
		assert.Empty(t, tablesWith(s, marker))
	})
}

func TestATenantStartsAfreshOnEveryReplicaAndKeepsItsLedger(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, replica := t.Context(), servertest.Start(t, s.Config)
		setPolicy(t, s.Client, "redact: {patterns: {pet: bees}}")
		post(t, replica.Client, "c", user("I keep bees."))
		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: "eve"}))
		erase := &pb.EraseTenantRequest{Tenant: "default", RequestId: "e"}
		must(s.EraseTenant(ctx, erase))

		setPolicy(t, s.Client, "redact: {patterns: {pet: goats}}")
		post(t, replica.Client, "c", user("I keep bees and goats."))
		assert.True(t, must(s.EraseTenant(ctx, erase)).Receipt.AlreadyDone)
		assert.Equal(t, []string{"I keep bees and [REDACTED]."}, texts(events(t, s.Client, "c")))

		kinds := func(req *pb.ListErasuresRequest) (all []string) {
			for more := true; more; more = req.PageToken != "" {
				page := must(s.ListErasures(ctx, req))
				all, req.PageToken = append(all, page.Erasures[0].Kind), page.NextPageToken
			}
			return all
		}
		assert.Equal(t, []string{"user", "tenant"}, kinds(&pb.ListErasuresRequest{PageSize: 1}))
		assert.Equal(t, []string{"tenant"}, kinds(&pb.ListErasuresRequest{PageSize: 1, User: ada}))
	})
}
