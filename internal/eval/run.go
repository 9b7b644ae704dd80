package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// Options describes the server to measure. The zero value is the default one.
type Options struct {
	Model string
	// Policy is YAML. Empty means the default policy.
	Policy string
	LLM    server.LLMConfig
	// Misses is how many of each measure's worst to report.
	Misses int
	// Logger gets the server's log. Nil discards it.
	Logger *slog.Logger
	// Progress, if set, is told of steps as they are done, from several goroutines.
	Progress func(steps int)
}

// Run measures a new server on the users.
func Run(ctx context.Context, users []User, options Options) (*Report, error) {
	if !slices.ContainsFunc(users, User.labelled) {
		return nil, errors.New("there is nothing to measure: no user has questions, keep labels, changes or standing groups")
	}
	if options.Progress == nil {
		options.Progress = func(int) {}
	}
	var report *Report
	err := withServer(ctx, options, func(ctx context.Context, c *client.Client) error {
		if err := configure(ctx, c, options); err != nil {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		watching, stopWatching := context.WithCancel(ctx)
		if options.LLM.Model != "" {
			group.Go(func() error { return watchLLM(watching, c) })
		}
		group.Go(func() (err error) {
			defer stopWatching()
			report, err = measure(ctx, c, users, options)
			return err
		})
		return group.Wait()
	})
	return report, err
}

// withServer lends a client of a server that lives, with its data, only for the call.
func withServer(ctx context.Context, options Options, use func(context.Context, *client.Client) error) error {
	dir, err := os.MkdirTemp("", "carryover-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	ready := make(chan string, 1)
	config := server.Config{
		DataDir: dir, GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0", AdminKey: rand.Text(),
		Model: options.Model, LLM: options.LLM,
		Logger:  cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		OnReady: func(grpcAddr, _ net.Addr) { ready <- grpcAddr.String() },
	}
	group, ctx := errgroup.WithContext(ctx)
	serving, stop := context.WithCancel(ctx)
	defer stop()
	group.Go(func() error { return server.Run(serving, config) })
	group.Go(func() error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case addr := <-ready:
			c, err := client.New(addr, config.AdminKey)
			if err != nil {
				return err
			}
			defer stop()
			defer c.Close()
			return use(ctx, c)
		}
	})
	return group.Wait()
}

// configure sets the policy, and refuses a server that is not the one asked for.
func configure(ctx context.Context, c *client.Client, options Options) error {
	if options.Policy != "" {
		if _, err := c.SetPolicy(ctx, &pb.SetPolicyRequest{Yaml: options.Policy}); err != nil {
			return fmt.Errorf("the policy: %w", err)
		}
	}
	status, err := c.GetStatus(ctx, &pb.GetStatusRequest{})
	if err != nil {
		return err
	}
	usesLLM := status.GetExtractor() == pb.Origin_ORIGIN_LLM
	switch {
	case options.Model != server.NoModel && status.GetModelState() != pb.ModelState_MODEL_STATE_READY:
		return fmt.Errorf("the model %s did not load, so the figures would be for words alone: %s\nTo measure that, ask for --model none", status.GetModel(), status.GetModelError())
	case status.GetExtractor() == pb.Origin_ORIGIN_SUMMARIZER:
		return errors.New("the policy leaves extraction to an outside summarizer, which cannot reach this server; use the extractor builtin or llm")
	case usesLLM && options.LLM.Model == "":
		return errors.New(`the policy says "extractor: llm", so give --llm-model`)
	case !usesLLM && options.LLM.Model != "":
		return errors.New(`the LLM would never be called: give a --policy that says "extractor: llm", or drop --llm-model and its variable`)
	}
	return nil
}

func measure(ctx context.Context, c *client.Client, users []User, options Options) (*Report, error) {
	start := time.Now()
	seen := make([]*observation, len(users))
	group, playing := errgroup.WithContext(ctx)
	// Twice the cores, because a user spends part of the time waiting for commits.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, user := range users {
		group.Go(func() (err error) {
			p := player{client: c, user: user, progress: options.Progress, explain: options.Misses > 0}
			if seen[i], err = p.play(playing); err != nil {
				return fmt.Errorf("the user %q: %w", user.Name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	report := score(seen, options.Misses)
	report.Seconds = time.Since(start).Seconds()
	return report, describeServer(ctx, c, report)
}

func describeServer(ctx context.Context, c *client.Client, report *Report) error {
	status, err := c.GetStatus(ctx, &pb.GetStatusRequest{})
	if err != nil {
		return err
	}
	report.Model, report.Extractor = cmp.Or(status.GetModel(), server.NoModel), lower(status.GetExtractor(), "ORIGIN_")
	report.LLMInputTokens, report.LLMOutputTokens = status.GetLlmInputTokens(), status.GetLlmOutputTokens()
	for digest, err := range c.Digests(ctx, &pb.ListDigestsRequest{State: pb.DigestState_DIGEST_STATE_FAILED}) {
		if err != nil {
			return err
		}
		report.FailedDigests++
		report.DigestError = cmp.Or(report.DigestError, digest.GetError())
	}
	return nil
}
