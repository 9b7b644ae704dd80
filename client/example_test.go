package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"
	"os"
	"sync"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func Example() {
	addr, key, stop := startServer() // or "127.0.0.1:7411", and a key from "carryover keys create"
	defer stop()

	ctx := context.Background()
	c, err := client.New(addr, key)
	check(err)
	defer c.Close()

	_, err = c.AppendEvents(ctx, &pb.AppendEventsRequest{
		User: "ada", Conversation: "monday", Wait: true,
		Events: []*pb.Event{
			{Role: "user", Text: "Hi! I live in Oslo. Any tips for the weekend?"},
			{Role: "assistant", Text: "Try the sculpture park."},
		},
	})
	check(err)

	recalled, err := c.Recall(ctx, &pb.RecallRequest{User: "ada", Query: "Where do I live?", TokenBudget: new(int32(500))})
	check(err)
	for _, item := range recalled.Items { // recalled.Context holds the same, ready for a prompt
		fmt.Println(item.Tier, item.Trust, item.Text)
	}
	// Output:
	// TIER_SEMANTIC TRUST_UNVERIFIED I live in Oslo
	// TIER_EPISODIC TRUST_UNVERIFIED Hi! I live in Oslo. Any tips for the weekend?
}

// startServer runs a throwaway server in this process.
func startServer() (addr, key string, stop func()) {
	dir, err := os.MkdirTemp("", "carryover-example")
	check(err)
	ctx, cancel := context.WithCancel(context.Background())
	ready, key := make(chan string), "an-admin-key-for-this-example"
	var running sync.WaitGroup
	running.Go(func() {
		check(server.Run(ctx, server.Config{
			DataDir: dir, AdminKey: key, GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0", Model: server.NoModel,
			Logger:  slog.New(slog.DiscardHandler),
			OnReady: func(grpcAddr, _ net.Addr) { ready <- grpcAddr.String() },
		}))
	})
	return <-ready, key, func() {
		cancel()
		running.Wait()
		check(os.RemoveAll(dir))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
