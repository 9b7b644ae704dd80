package app

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// BeginEffect starts a side effect, unless its key is known. It then returns what is known of it.
func (a *App) BeginEffect(ctx context.Context, user, conversation, key string) (effect memory.Effect, err error) {
	err = a.changeEffect(ctx, user, key, Request{}, func(s *scopeTx, known working.Effect) error {
		if effect = known.Effect; known.Ordinal != 0 {
			return nil
		}
		if _, err := s.storeIn(ctx, conversation); err != nil {
			return err
		}
		started := memory.Effect{Key: key, Conversation: conversation, Status: memory.EffectStarted, BegunAt: s.now}
		effect, effect.Status = started, memory.EffectNew
		return working.SaveEffect(ctx, s.tx, s.ID, working.Effect{Effect: started, Ordinal: s.NextID()})
	})
	return effect, err
}

var (
	errNoEffect   = memory.Errorf(memory.ErrNotFound, "EFFECT_NOT_FOUND", "no effect with that key has been begun")
	errEffectDone = memory.Errorf(memory.ErrPrecondition, "EFFECT_DONE", "the effect is already done, and its result cannot change")
)

// CompleteEffect records a started effect's result.
func (a *App) CompleteEffect(ctx context.Context, user, key, result string) error {
	return a.changeEffect(ctx, user, key, Request{}, func(s *scopeTx, effect working.Effect) error {
		switch {
		case effect.Ordinal == 0:
			return errNoEffect
		case effect.Status == memory.EffectDone && effect.Result != result:
			return errEffectDone
		case effect.Status == memory.EffectDone:
			return nil
		}
		effect.Status, effect.Result, effect.CompletedAt = memory.EffectDone, result, s.now
		return working.SaveEffect(ctx, s.tx, s.ID, effect)
	})
}

// AbandonEffect frees the key of an effect that is known not to have happened.
func (a *App) AbandonEffect(ctx context.Context, user, key string, request Request) error {
	return a.changeEffect(ctx, user, key, request, func(s *scopeTx, effect working.Effect) error {
		switch {
		case effect.Ordinal == 0:
			return errNoEffect
		case effect.Status == memory.EffectDone:
			return errEffectDone
		}
		return working.DeleteEffect(ctx, s.tx, s.ID, key)
	})
}

// changeEffect gives act the effect, which is zero if its key is unknown.
func (a *App) changeEffect(ctx context.Context, user, key string, request Request, act func(*scopeTx, working.Effect) error) error {
	_, scope, err := authorize(ctx, mayConverse, Owner{User: user})
	if err != nil {
		return err
	}
	return a.write(ctx, scope, func(s *scopeTx) error {
		_, err := once(ctx, s, request, func() (struct{}, error) {
			effect, _, err := working.GetEffect(ctx, s.tx, s.ID, key)
			if err != nil {
				return struct{}{}, err
			}
			return struct{}{}, act(s, effect)
		})
		return err
	})
}

// ListEffects lists a user's effects, the last begun first.
func (a *App) ListEffects(ctx context.Context, user string, listing working.Listing, page Page) (Listed[working.Effect], error) {
	return listWork(ctx, a, user, listing, page,
		func(s *scopeTx, listing working.Listing, limit int) ([]working.Effect, error) {
			return working.ListEffects(ctx, s.tx, s.ID, listing, maxPageBytes, limit)
		},
		func(effect working.Effect) (int64, int) { return effect.Ordinal, len(effect.Result) })
}
