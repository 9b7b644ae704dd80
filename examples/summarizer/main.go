// Command summarizer is an outside summarizer, to copy and adapt. It digests
// the conversations of a tenant whose policy says "extractor: summarizer":
//
//	CARRYOVER_API_KEY=$(carryover keys create --role summarizer) go run ./examples/summarizer
//
// Any number of them can run at once. To use your own model, replace summarize.
package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/carryover-memory/carryover/client"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	key := os.Getenv("CARRYOVER_API_KEY")
	if key == "" {
		return errors.New("set CARRYOVER_API_KEY to a key from `carryover keys create --role summarizer`")
	}
	c, err := client.New(cmp.Or(os.Getenv("CARRYOVER_GRPC_ADDR"), "127.0.0.1:7411"), key)
	if err != nil {
		return err
	}
	defer c.Close()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return worker{client: c, summarize: summarize, ttl: time.Minute, pause: 2 * time.Second}.run(ctx)
}
