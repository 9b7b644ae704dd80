package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/testenv"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestManyConversationsAndALongOneArePagedWithinGRPCsUsualLimit(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		const pageLimit = 1000
		conversations, turns := testenv.Size(pageLimit+1, 10_000), testenv.Size(5000, 50_000)
		ctx, usualLimit := t.Context(), grpc.MaxCallRecvMsgSize(4<<20)
		var creating errgroup.Group
		creating.SetLimit(4)
		for n := range conversations {
			creating.Go(func() error {
				_, err := s.CreateConversation(ctx, &pb.CreateConversationRequest{User: ada, Conversation: fmt.Sprint(n), Standalone: true})
				return err
			})
		}
		require.NoError(t, creating.Wait())
		all := numbered(1, turns)
		for _, event := range all[:pageLimit] { // more than a reply can hold
			event.Payload = []byte(strings.Repeat("x", 5<<10))
		}
		for batch := range slices.Chunk(all, 1000) {
			post(t, s.Client, "0", batch...)
		}

		seen, listed := map[string]bool{}, 0
		for req, more := (&pb.ListConversationsRequest{User: ada, PageSize: 100_000}), true; more; more = req.PageToken != "" {
			page := must(s.ListConversations(ctx, req, usualLimit))
			require.LessOrEqual(t, len(page.Conversations), pageLimit)
			for _, c := range page.Conversations {
				seen[c.Id] = true
			}
			listed, req.PageToken = listed+len(page.Conversations), page.NextPageToken
		}
		assert.Equal(t, []int{conversations, conversations}, []int{len(seen), listed})

		var got []string
		for req, more := (&pb.ListEventsRequest{User: ada, Conversation: "0", PageSize: 100_000}), true; more; more = req.PageToken != "" {
			page := must(s.ListEvents(ctx, req, usualLimit))
			require.LessOrEqual(t, len(page.Events), pageLimit)
			got, req.PageToken = append(got, texts(page.Events)...), page.NextPageToken
		}
		assert.True(t, slices.Equal(texts(all), got))
		assert.Contains(t, must(s.OpenConversation(ctx, &pb.OpenConversationRequest{User: ada, Conversation: "0"}, usualLimit)).Context, fmt.Sprint(turns))
	})
}
