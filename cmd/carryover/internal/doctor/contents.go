package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/pending"
	"github.com/carryover-memory/carryover/server"
)

const staleBacklog = 10 * time.Minute

func checkSchema(version int, config server.Config) Finding {
	const check = "schema"
	wanted := store.SchemaVersion()
	found := fmt.Sprintf("version %d, and this release works with %d", version, wanted)
	switch {
	case version == wanted:
		return Good(check, "version %d", version)
	case version > wanted:
		return Fail(check, found, "Run a newer release of Carryover.")
	case config.NoMigrate:
		return Fail(check, found, "Run 'carryover migrate' as the tables' owner.")
	case version == 0:
		return Good(check, "none yet; the first start makes it")
	}
	return Warn(check, found, "The next start migrates it. Take a backup first.")
}

// checkContents looks into a database whose schema is current, and returns the id of its vectors' model.
func checkContents(ctx context.Context, db *store.DB, config server.Config) (_ []Finding, model string) {
	work, err := pending.Read(ctx, db.Direct())
	if err == nil {
		model, err = control.Model(ctx, db.Direct())
	}
	if err != nil {
		return []Finding{Fail("backlog", "cannot be read: "+err.Error(), "Check that the tables are whole, and that this user may read them.")}, ""
	}
	return []Finding{checkBacklog(work, config.Model != server.NoModel), checkDigests(work)}, model
}

func checkBacklog(work pending.Work, embeds bool) Finding {
	const check = "backlog"
	stale := func(m pending.Measure, what string) string {
		if m.Items == 0 || time.Since(m.Oldest) < staleBacklog {
			return ""
		}
		return fmt.Sprintf("%s waiting for %s, the oldest for %s", show.Count(m.Items, "event"), what, show.Age(time.Since(m.Oldest)))
	}
	if found := stale(work.Digestion, "a digest"); found != "" {
		return Warn(check, found, "Run 'carryover worker', or a server without --no-worker, or the summarizer that the policy names. 'carryover digests backlog' lists them.")
	}
	if !embeds {
		return Good(check, "%s waiting for a digest", show.Count(work.Digestion.Items, "event"))
	}
	if found := stale(work.Embedding, "a vector"); found != "" {
		return Warn(check, found, "This is usual after a restore or a change of model. If it does not shrink, check that a worker runs and has its model.")
	}
	return Good(check, "%s waiting for a digest, and %d for a vector", show.Count(work.Digestion.Items, "event"), work.Embedding.Items)
}

func checkDigests(work pending.Work) Finding {
	const check = "digests"
	switch found := fmt.Sprintf("%d parked after failing, %d cancelled, %d being retried", work.Failed, work.Cancelled, work.Retrying); {
	case work.Failed > 0:
		return Warn(check, found, "See why with 'carryover digests list --status failed', then run 'carryover digests replay', with a key of each tenant.")
	case work.Retrying > 0:
		return Warn(check, found, "See why with 'carryover digests backlog', with a key of each tenant.")
	default:
		return Good(check, "%s", found)
	}
}
