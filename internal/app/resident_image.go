package app

import (
	"context"
	"io"

	"github.com/carryover-memory/carryover/internal/store/images"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/retrieval"
)

// rowsWorthAnImage is how many rows a load must read, beyond the image that it starts from, for a new one to be worth storing.
func rowsWorthAnImage(passages int64) int64 {
	const atLeast, share = 512, 16
	return max(atLeast, passages/share)
}

func (r *resident) loadedSlowly() bool { return r.rowsRead >= rowsWorthAnImage(r.size().Passages) }

// startFromImage fills an empty index from the scope's image, if it has a sound one.
func (r *resident) startFromImage(ctx context.Context, s *scopeTx, limit int64) error {
	image, err := images.Latest(ctx, s.tx, s.ID, r.model)
	if err != nil || image.ID == 0 {
		return err
	}
	if image.Bytes > limit {
		return errOutgrown
	}
	var turns, facts retrieval.Index
	taken, err := images.Read(ctx, s.tx, s.ID, image.ID, func(stream io.Reader) error {
		if _, err := turns.ReadFrom(stream); err != nil {
			return err
		}
		_, err := facts.ReadFrom(stream)
		return err
	})
	if !taken {
		return err
	}
	notCurrent, err := semantic.NotCurrentThrough(ctx, s.tx, s.ID, image.Revision)
	if err == nil {
		err = r.addMentions(ctx, s, notCurrent)
	}
	if err == nil {
		r.turns, r.facts, r.revision, r.speakers = turns, facts, image.Revision, turns.Speakers()
	}
	return err
}
