// Package throwaway runs a server that lives only for one call.
package throwaway

import (
	"context"
	"crypto/rand"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/server"
)

// Serve starts a server on free loopback ports, and lends use its address and its operator's client.
func Serve(ctx context.Context, config server.Config, use func(ctx context.Context, addr string, operator *client.Client) error) error {
	ready := make(chan string, 1)
	config.GRPCAddr, config.HTTPAddr, config.AdminKey = "127.0.0.1:0", "127.0.0.1:0", rand.Text()
	config.OnReady = func(at server.Addrs) { ready <- at.GRPC.String() }

	group, ctx := errgroup.WithContext(ctx)
	serving, stop := context.WithCancel(ctx)
	defer stop()
	group.Go(func() error { return server.Run(serving, config) })
	group.Go(func() error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case addr := <-ready:
			operator, err := client.New(addr, config.AdminKey)
			if err != nil {
				return err
			}
			defer stop()
			defer operator.Close()
			return use(ctx, addr, operator)
		}
	})
	return group.Wait()
}
