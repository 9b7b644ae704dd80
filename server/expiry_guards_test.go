package server_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestAnErasedUsersRetryGuardsExpire(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, db := t.Context(), databaseOf(t, s.Config)
		post(t, s.Client, "c", &pb.Event{Id: "1", Role: "user", Text: "I keep bees."})
		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))
		require.NoError(t, db.Write(ctx, func(tx store.Tx) error {
			aged, err := tx.Affect(ctx, "UPDATE retry_guards SET expires_at = ?", 1)
			require.Positive(t, aged)
			return err
		}))
		require.Eventually(t, func() bool {
			return len(must(store.Column[string](ctx, db.Direct(), "SELECT hash FROM retry_guards"))) == 0
		}, patience, glance)
	})
}
