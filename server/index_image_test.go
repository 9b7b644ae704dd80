package server_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// imagedUser is a user with enough turns for an image of the index, which has been stored.
type imagedUser struct {
	*servertest.Server
	t  *testing.T
	db *store.DB
}

func newImagedUser(t *testing.T, config server.Config) *imagedUser {
	t.Helper()
	u := &imagedUser{Server: servertest.Start(t, config), t: t, db: databaseOf(t, config)}
	say(t, u.Client, "home", userAt("2025-01-01T00:00:00Z", "I live in Oslo."), userAt("2025-02-01T00:00:00Z", "I moved to Lima."))
	say(t, u.Client, "echo", assistant("You live in Oslo."))
	var filler []*pb.Event
	for n := range 600 {
		filler = append(filler, &pb.Event{Role: "assistant", Text: fmt.Sprintf("Parcel %d has left.", n), Tags: []string{"zebratag"}})
	}
	say(t, u.Client, "parcels", filler...)
	u.awaitImage()
	return u
}

func (u *imagedUser) count(query string) int64 {
	return must(store.Column[int64](u.t.Context(), u.db.Direct(), query))[0]
}

func (u *imagedUser) awaitImage() {
	u.t.Helper()
	require.Eventually(u.t, func() bool { return u.count("SELECT COUNT(*) FROM index_images WHERE piece = 0") == 1 }, time.Minute, 50*time.Millisecond)
}

// restartAfter changes the database while no server runs.
func (u *imagedUser) restartAfter(statement string) {
	u.t.Helper()
	u.Stop()
	require.NoError(u.t, u.db.Write(u.t.Context(), func(tx store.Tx) error { return tx.Exec(u.t.Context(), statement) }))
	u.Server = servertest.Start(u.t, u.Config)
}

func (u *imagedUser) answer() string {
	return must(u.Recall(u.t.Context(), &pb.RecallRequest{User: ada, Query: "live in Oslo or Lima, parcel 77", Now: timestamppb.New(time.Unix(4e9, 0))})).Context
}

func TestAFirstRecallStartsFromTheImageAndCatchesUp(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		u := newImagedUser(t, config)
		say(t, u.Client, "later", assistant("Parcel 77 reached Lima."))
		u.restartAfter("UPDATE index_images SET piece = -1 WHERE piece = 0") // which hides it
		fromRows := u.answer()
		for _, words := range []string{"Parcel 77 has left", "reached Lima", "outdated"} {
			require.Contains(t, fromRows, words)
		}

		u.restartAfter("UPDATE index_images SET piece = 0 WHERE piece = -1; DELETE FROM passages WHERE revision < (SELECT MAX(revision) FROM passages)")
		assert.Equal(t, fromRows, u.answer())
	})
}

func TestADamagedImageIsPassedOverAndReplaced(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		u := newImagedUser(t, config)
		want := u.answer()
		u.restartAfter("UPDATE index_images SET data = (SELECT terms FROM facts LIMIT 1) WHERE piece = 1")
		assert.Equal(t, want, u.answer())
		require.Eventually(t, func() bool { return u.count("SELECT MIN(id) FROM index_images") > 1 }, time.Minute, 50*time.Millisecond)
	})
}

func TestAnImageGoesWithAnythingThatItHolds(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		u := newImagedUser(t, config)
		require.Contains(t, tablesWith(u.Server, "zebratag"), "index_images")
		must(u.EraseConversation(t.Context(), &pb.EraseConversationRequest{User: ada, Conversation: "parcels"}))
		assert.Empty(t, tablesWith(u.Server, "zebratag"))
		assert.NotContains(t, u.answer(), "Parcel")
	})
}
