package server

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/inprocess"
	"github.com/carryover-memory/carryover/internal/llm"
)

// Run serves until ctx ends, then finishes the calls in progress and returns nil.
func Run(ctx context.Context, config Config) error {
	guest := inprocess.Pipe(ctx) != nil && config.Model == ""
	config = config.withDefaults()
	if err := config.validate(); err != nil {
		return err
	}
	extractor, err := config.LLM.open()
	if err != nil {
		return err
	}
	tokens, err := config.OIDC.open(config.Logger)
	if err != nil {
		return err
	}
	// Listening comes first, so that a taken port or a bad certificate fails before the database is touched.
	listeners, err := listen(ctx, config)
	if err != nil {
		return err
	}
	defer listeners.close()
	db, err := openDatabase(ctx, config)
	if err != nil {
		return err
	}
	defer db.Close()
	if guest {
		if config.Model, err = guestModel(ctx, db, config.Logger); err != nil {
			return err
		}
	}

	var reranking app.Reranker
	if config.Reranker != NoModel {
		lazy := newLazyReranker(config)
		defer lazy.Close()
		reranking = lazy
	}

	n := newNode(config, app.Config{DB: db, OperatorKey: config.AdminKey, Tokens: tokens, LLM: extractor, Reranker: reranking})
	front, err := newFront(ctx, n, listeners.tls)
	if err != nil {
		return err
	}
	jobs := []func(context.Context){n.app.TendIndexes}
	if !config.NoWorker {
		jobs = append(jobs, n.app.Work)
	}
	if tokens != nil {
		jobs = append(jobs, tokens.Run)
	}
	stop := n.start(ctx, listeners, jobs...)
	serving, ended := errgroup.WithContext(ctx)
	front.serve(serving, listeners)
	stopMonitor := n.serveMonitor(serving, listeners.monitor)
	<-ended.Done()

	n.beginShutdown(ctx)
	front.shutDown(context.WithoutCancel(ctx))
	err = stop()
	stopMonitor()
	return errors.Join(serving.Wait(), err)
}

func (c LLMConfig) open() (*llm.Extractor, error) {
	if c.Model == "" && c.URL == "" {
		return nil, nil
	}
	return llm.New(llm.Config(c))
}
