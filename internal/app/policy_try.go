package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// Trial asks what the write policy would make of a text.
type Trial struct {
	Owner  Owner // whose facts to compare with; nobody's if empty
	Event  memory.Event
	Direct bool   // judge it as a direct write, not as a turn
	Policy string // YAML to try in place of the tenant's
}

var errRolledBack = errors.New("dry run")

// TryPolicy takes the same path as a real write, in a transaction that it rolls back.
func (a *App) TryPolicy(ctx context.Context, trial Trial) (redacted string, results []Result, err error) {
	w, err := a.trialWriter(ctx, trial)
	if err != nil {
		return "", nil, err
	}
	event := trial.Event
	event.Conversation, event.Seq, event.ID, event.Role = "dry-run", 1, "dry-run", cmp.Or(event.Role, memory.RoleUser)
	event.Text, event.Received = w.policy.screen(event.Text), now()
	offers, err := w.trialOffers(ctx, event, trial.Direct)
	if err != nil {
		return "", nil, err
	}
	err = a.write(ctx, w.scope, func(s *scopeTx) error {
		l := w.ledger(s)
		for _, o := range offers {
			decision, err := l.submit(ctx, o)
			if err != nil {
				return err
			}
			result, err := s.resultOf(ctx, decision)
			if err != nil {
				return err
			}
			result.Decision.ID = 0
			if result.Fact != nil && result.Fact.RecordedAt.Equal(s.now) { // its id will name nothing
				result.Fact.ID, result.Fact.Lineage, result.Decision.FactID = "", "", ""
			}
			results = append(results, result)
		}
		return errRolledBack
	})
	if !errors.Is(err, errRolledBack) {
		return "", nil, err
	}
	return event.Text, results, nil
}

func (a *App) trialWriter(ctx context.Context, trial Trial) (*writer, error) {
	need := mayRead
	if trial.Policy != "" {
		need = mayAdminister
	}
	caller, scope, err := authorize(ctx, need, trial.Owner)
	if trial.Owner == (Owner{}) {
		caller, err = authorizeRole(ctx, need) // no user has an empty name, so that scope is empty
	}
	if err != nil {
		return nil, err
	}
	w := &writer{app: a, caller: caller, scope: scope}
	if trial.Policy != "" {
		w.policy.Policy, err = a.parsePolicy("policy", trial.Policy)
	} else {
		w.policy, err = a.policyOf(ctx, a.db.Direct(), caller.Tenant)
	}
	return w, err
}

func (w *writer) trialOffers(ctx context.Context, event memory.Event, direct bool) ([]offer, error) {
	if direct {
		o, err := w.judge(ctx, writepolicy.Proposal{Text: event.Text, Subject: event.Speaker, StatedAt: event.Time}, memory.Manifest{})
		return []offer{o}, err
	}
	if event.Time.IsZero() {
		event.Time = event.Received
	}
	batch := writepolicy.Batch{Events: []memory.Event{event}}
	if err := w.app.read(ctx, w.scope.ID(), func(s *scopeTx) (err error) {
		batch.Known, err = semantic.Latest(ctx, s.tx, s.ID, s.now, knownFacts)
		return err
	}); err != nil {
		return nil, err
	}
	found, err := w.app.extract(ctx, w.policy, batch)
	if _, known := errors.AsType[*memory.Error](err); err != nil && !known && w.policy.Extractor() == memory.OriginLLM {
		err = memory.Errorf(memory.ErrUnavailable, "LLM_FAILED", "%v", err)
	}
	return found.offers, err
}
