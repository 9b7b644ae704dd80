package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/throwaway"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// Options describes the server to measure. The zero value is the default one.
type Options struct {
	// Config names the models. Its addresses, key and database are the run's to set, but a DataDir keeps what was played for the next run.
	server.Config
	// Policy is YAML. Empty means the default policy.
	Policy string
	// Misses is how many of each measure's worst to report.
	Misses int
	// Ablate also asks with each signal left out, and Rerank with the cross-encoder.
	Ablate, Rerank bool
	// Progress, if set, is told of each stage as it begins, and returns what to tell of its steps, from several goroutines.
	Progress func(stage string, steps int) func(done int)
}

// Run measures a new server on the suite.
func Run(ctx context.Context, suite *Suite, options Options) (*Report, error) {
	switch {
	case suite.questions == 0 && !suite.judgesWrites:
		return nil, errors.New("there is nothing to measure: no user has questions, keep labels, changes or standing groups")
	case suite.questions == 0 && (options.Ablate || options.Rerank):
		return nil, errors.New("--ablate and --rerank need questions, and this suite has none")
	}
	if options.Progress == nil {
		options.Progress = func(string, int) func(int) { return func(int) {} }
	}
	folder, err := openFolder(options)
	if err != nil {
		return nil, err
	}
	defer folder.close()

	var report *Report
	err = withServer(ctx, folder.dir, options, func(ctx context.Context, c *client.Client) error {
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
			report, err = measure(ctx, c, suite, folder, options)
			return err
		})
		return group.Wait()
	})
	return report, err
}

// withServer lends a client of a server that lives only for the call.
func withServer(ctx context.Context, dir string, options Options, use func(context.Context, *client.Client) error) error {
	config := options.Config
	config.DataDir, config.DatabaseURL = dir, ""
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	return throwaway.Serve(ctx, config, func(ctx context.Context, _ string, c *client.Client) error { return use(ctx, c) })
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
	case options.Rerank:
		return tryRerank(ctx, c)
	}
	return nil
}

func measure(ctx context.Context, c *client.Client, suite *Suite, folder *folder, options Options) (*Report, error) {
	start := time.Now()
	seen, err := playAll(ctx, c, suite, folder, options)
	if err != nil {
		return nil, err
	}
	ways := waysFor(options)
	if err := askAll(ctx, c, seen, ways.all(), options.Progress("asking", suite.questions)); err != nil {
		return nil, err
	}
	report := score(seen, options.Misses)
	report.Format, report.Events, report.LeftOut, report.Reused = suite.format, suite.events, suite.leftOut, folder.reused
	if report.Recall != nil {
		report.Baselines, report.Ablations = scoreWays(seen, ways.baselines), scoreWays(seen, ways.ablations)
	}
	if options.Rerank {
		report.Rerank = &Rerank{Recall: *scoreRecall(seen, reranked.name)}
		if err := timeRerank(ctx, c, seen, report.Rerank); err != nil {
			return nil, err
		}
	}
	report.Seconds = time.Since(start).Seconds()
	return report, describeServer(ctx, c, report)
}

// playAll reads only as far into the suite as it is playing.
func playAll(ctx context.Context, c *client.Client, suite *Suite, folder *folder, options Options) ([]*observation, error) {
	progress := options.Progress("loading", suite.events)
	var seen []*observation
	group, playing := errgroup.WithContext(ctx)
	// Twice the cores, because a user spends part of the time waiting for commits.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	readErr := suite.each(func(user User) error {
		o := &observation{user: user.withoutFiller()}
		seen = append(seen, o)
		group.Go(func() (err error) {
			p := &player{client: c, user: user, scope: user.Name, progress: progress, explain: options.Misses > 0}
			if o.kept, err = folder.ensurePlayed(playing, p); err == nil {
				err = p.observe(playing, o)
			}
			return aboutUser(user, err)
		})
		return playing.Err()
	})
	return seen, cmp.Or(group.Wait(), readErr)
}

func aboutUser(user User, err error) error {
	if err != nil {
		return fmt.Errorf("the user %q: %w", user.Name, err)
	}
	return nil
}

func describeServer(ctx context.Context, c *client.Client, report *Report) error {
	status, err := c.GetStatus(ctx, &pb.GetStatusRequest{})
	if err != nil {
		return err
	}
	report.Model, report.Extractor = cmp.Or(status.GetModel(), server.NoModel), lower(status.GetExtractor(), "ORIGIN_")
	report.LLMInputTokens, report.LLMOutputTokens = status.GetLlmInputTokens(), status.GetLlmOutputTokens()
	for digest, err := range c.Digests(ctx, &pb.ListDigestsRequest{Status: pb.DigestStatus_DIGEST_STATUS_FAILED}) {
		if err != nil {
			return err
		}
		report.FailedDigests++
		report.DigestError = cmp.Or(report.DigestError, digest.GetError())
	}
	return nil
}
