package server_test

import (
	"context"
	"log"
	"os"
	"os/signal"

	"github.com/carryover-memory/carryover/server"
)

func ExampleRun() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := server.Run(ctx, server.Config{
		DataDir:  "memory",
		AdminKey: os.Getenv("CARRYOVER_ADMIN_KEY"),
		OnReady:  func(at server.Addrs) { log.Print("serving at ", at.GRPC) },
	})
	if err != nil {
		log.Print(err)
	}
}
