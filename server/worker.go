package server

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/internal/app"
)

// RunWorker does the background work, and takes no calls, until ctx ends. Then it hands back
// the work in progress and returns nil. It reads only what a Config says of the database, the
// embedding model, the LLM and monitoring. MonitorAddr defaults to DefaultMonitorAddr.
func RunWorker(ctx context.Context, config Config) error {
	config = config.withDefaults()
	if err := config.validateWorker(); err != nil {
		return err
	}
	extractor, err := config.LLM.open()
	if err != nil {
		return err
	}
	monitor, err := listenForMonitors(ctx, cmp.Or(config.MonitorAddr, DefaultMonitorAddr))
	if err != nil {
		return err
	}
	defer monitor.Close()
	db, err := openDatabase(ctx, config)
	if err != nil {
		return err
	}
	defer db.Close()

	n := newNode(config, app.Config{DB: db, LLM: extractor})
	stop := n.start(ctx, listeners{monitor: monitor}, n.app.Work, n.app.TendIndexes)
	serving, ended := errgroup.WithContext(ctx)
	stopMonitor := n.serveMonitor(serving, monitor)
	<-ended.Done()

	n.beginShutdown(ctx)
	err = stop()
	stopMonitor()
	return errors.Join(serving.Wait(), err)
}
