package eval

import (
	"context"
	"fmt"
	"time"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const hopelessAttempts = 3

// watchLLM fails if a digest keeps failing before any has worked, and otherwise
// returns nil. The server alone would keep trying a wrong address for hours.
func watchLLM(ctx context.Context, c *client.Client) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollInterval):
		}
		// A call that fails here has nothing to add: the players' calls fail too.
		digests, _ := c.ListDigests(ctx, &pb.ListDigestsRequest{})
		for _, digest := range digests.GetDigests() {
			if digest.GetStatus() != pb.DigestStatus_DIGEST_STATUS_FAILED {
				return nil
			}
		}
		backlog, _ := c.ListBacklog(ctx, &pb.ListBacklogRequest{})
		for _, waiting := range backlog.GetBacklog() {
			if !waiting.GetRunning() && waiting.GetAttempts() >= hopelessAttempts {
				return fmt.Errorf("the LLM has given no usable answer in %d attempts: %s", waiting.GetAttempts(), waiting.GetError())
			}
		}
	}
}
