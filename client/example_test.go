package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"sync"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/memory"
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

func ExampleClient_Recall() {
	ctx, c, stop := connect()
	defer stop()
	_, err := c.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "tickets", Events: []*pb.Event{
		{Role: "tool", Text: "The printer is jammed", Metadata: `{"priority": 1}`},
		{Role: "tool", Text: "The printer is on fire", Metadata: `{"priority": 10}`},
	}})
	check(err)

	recalled, err := c.Recall(ctx, &pb.RecallRequest{
		User: "ada", Query: "printer", Filter: &pb.RecallFilter{Metadata: `{"priority": {"$gte": 5}}`},
	})
	check(err)
	for _, item := range recalled.Items {
		fmt.Println(item.Text)
	}
	// Output: The printer is on fire
}

func ExampleClient_OpenConversation() {
	ctx, c, stop := connect()
	defer stop()
	_, err := c.PutTask(ctx, &pb.PutTaskRequest{User: "ada", Conversation: "monday", Title: "Book the trip to Lima"})
	check(err)

	opened, err := c.OpenConversation(ctx, &pb.OpenConversationRequest{User: "ada", Conversation: "monday", Query: "Where were we?"})
	check(err)
	fmt.Println(opened.Task.Title) // opened.Context has the task, the history and what was recalled, ready for a prompt
	// Output: Book the trip to Lima
}

func ExampleClient_SupersedeFact() {
	ctx, c, stop := connect()
	defer stop()
	added, err := c.AddFact(ctx, &pb.AddFactRequest{User: "ada", Text: "Lives in Oslo"})
	check(err)

	correction := &pb.SupersedeFactRequest{User: "ada", Id: added.Fact.Id, Text: "Lives in Lima", Reason: "She told support."}
	_, err = c.SupersedeFact(ctx, correction)
	check(err)
	if _, err := c.SupersedeFact(ctx, correction); errors.Is(err, memory.ErrConflict) {
		fmt.Println("someone has corrected it already")
	}
	for fact, err := range c.Facts(ctx, &pb.ListFactsRequest{User: "ada"}) {
		check(err)
		fmt.Println(fact.Text)
	}
	// Output:
	// someone has corrected it already
	// Lives in Lima
}

func ExampleClient_Watch() {
	ctx, c, stop := connect()
	defer stop()
	_, err := c.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "monday", Events: []*pb.Event{{Role: "user", Text: "Hello"}}})
	check(err)
	_, err = c.CloseConversation(ctx, &pb.CloseConversationRequest{User: "ada", Conversation: "monday"})
	check(err)

	for change, err := range c.Watch(ctx, &pb.WatchEventsRequest{User: "ada", Conversation: "monday", AfterSeq: new(int64(0))}) {
		check(err)
		if event := change.GetEvent(); event != nil {
			fmt.Println(event.Seq, event.Text)
		}
	}
	// Output: 1 Hello
}

func ExampleClient_SaveSession() {
	ctx, c, stop := connect()
	defer stop()

	var session struct{ Turns int } // or a framework's own session type
	key := client.SessionKey{User: "ada", Conversation: "monday"}
	revision, err := c.LoadSession(ctx, key, &session)
	check(err)
	session.Turns++
	_, err = c.SaveSession(ctx, key, session, revision)
	check(err)

	_, err = c.SaveSession(ctx, key, session, revision)
	fmt.Println("stale:", errors.Is(err, memory.ErrConflict))
	// Output: stale: true
}

func connect() (_ context.Context, _ *client.Client, stop func()) {
	addr, key, stopServer := startServer()
	c, err := client.New(addr, key)
	check(err)
	return context.Background(), c, func() {
		check(c.Close())
		stopServer()
	}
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
			OnReady: func(at server.Addrs) { ready <- at.GRPC.String() },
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
