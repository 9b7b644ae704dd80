// Command handler is a stateless support agent, to copy and adapt. Each run of it
// loads a conversation, runs one turn, saves it and exits:
//
//	export CARRYOVER_API_KEY=$(carryover keys create --role agent)
//	go run ./examples/handler -request r1 "Please refund order 1042."
//	carryover approvals grant --user ana refund-r1
//	go run ./examples/handler -request r2 "Any news?"
//
// To use your own model and payment system, replace scriptedModel and printRefund.
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/client"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var (
		req request
		h   = handler{model: scriptedModel, refund: printRefund}
	)
	flag.StringVar(&req.id, "request", rand.Text(), "the request's id; give the same one to retry it")
	flag.StringVar(&req.user, "user", "ana", "who is speaking")
	flag.StringVar(&req.conversation, "conversation", "support", "the conversation's id")
	flag.StringVar(&req.rights, "rights", "customer", "the user's rights, which a real handler takes from its own sign-in")
	flag.StringVar(&h.policyVersion, "policy-version", "v1", "the version of the refund rules")
	flag.Parse()
	if req.text = strings.Join(flag.Args(), " "); req.text == "" {
		return errors.New(`say something, such as "Please refund order 1042."`)
	}

	key := os.Getenv("CARRYOVER_API_KEY")
	if key == "" {
		return errors.New("set CARRYOVER_API_KEY to a key from `carryover keys create --role agent`")
	}
	var err error
	if h.memory, err = client.New(cmp.Or(os.Getenv("CARRYOVER_GRPC_ADDR"), "127.0.0.1:7411"), key); err != nil {
		return err
	}
	defer h.memory.Close()

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	reply, err := h.handle(ctx, req)
	if err == nil {
		fmt.Println(reply)
	}
	return err
}

var refundAsked = regexp.MustCompile(`(?i)refund order (\d+)`)

// scriptedModel stands in for a model. A real one gets the recalled block in its prompt, apart from what was said.
func scriptedModel(_ context.Context, _, said string) (decision, error) {
	if match := refundAsked.FindStringSubmatch(said); match != nil {
		return decision{refundOrder: match[1]}, nil
	}
	return decision{say: "I can refund an order. Which one?"}, nil
}

// printRefund stands in for a payment system.
func printRefund(_ context.Context, order string) (string, error) {
	log.Printf("paying back order %s", order)
	return "receipt-" + order, nil
}
