package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
	"github.com/carryover-memory/carryover/writepolicy"
)

// ledger makes the changes to facts within one transaction. Everything that becomes
// a fact goes through it, and it records a decision for each change.
type ledger struct {
	*scopeTx
	policy tenantPolicy
	actor  string

	decisions []memory.Decision
	moved     []memory.Fact // facts that ended, came back or were withheld, which summaries must follow
}

// offer is a judged candidate with its vector.
type offer struct {
	writepolicy.Candidate
	embedding semantic.Embedding
	learnedIn string // the conversation that a caller names, whose erasure takes the statement too
}

// submit reconciles an offer with the scope's facts and applies the result.
func (l *ledger) submit(ctx context.Context, o offer) (memory.Decision, error) {
	if o.Outcome == memory.OutcomeReject {
		return l.record(o.decision(o.Verdict, "")), nil
	}
	near, err := l.neighbours(ctx, o)
	if err != nil {
		return memory.Decision{}, err
	}
	return l.apply(ctx, o, l.policy.Reconcile(o.Candidate, near), near)
}

func (l *ledger) apply(ctx context.Context, o offer, resolution writepolicy.Resolution, near neighbourhood) (memory.Decision, error) {
	fact, repeated := near.find(resolution.Repeats)
	var err error
	if !repeated {
		if fact, err = l.insert(ctx, o, resolution, near); err != nil {
			return memory.Decision{}, err
		}
	}
	if evidence := o.evidence(); !repeated || evidence.Seq == 0 || !slices.Contains(fact.Evidence, evidence) {
		statement := memory.Statement{FactID: fact.ID, Source: o.Fact.Source, StatedAt: o.Fact.StatedAt, Evidence: evidence}
		if evidence.Seq == 0 && o.Fact.Data == fact.Data && writepolicy.Fingerprint(o.Fact) == writepolicy.Fingerprint(fact) {
			statement.Evidence.Span.End = len(fact.Text) // with no turn to cite, it vouches for the fact's own words
		}
		if err := l.state(ctx, statement); err != nil {
			return memory.Decision{}, err
		}
	}
	fact.Importance, fact.Tags = max(fact.Importance, o.Fact.Importance), mergeTags(fact.Tags, o.Fact.Tags)
	if o.Fact.MayReplace(fact) { // a manifest can end a fact, so changing it takes the same trust
		fact.Manifest = cmp.Or(o.Fact.Manifest, fact.Manifest)
	}
	if err := l.save(ctx, fact); err != nil {
		return memory.Decision{}, err
	}

	decision := o.decision(resolution.Verdict, fact.ID)
	switch {
	case fact.Status == memory.StatusHeld && o.Outcome == memory.OutcomeHold:
		return l.record(decision), nil
	case fact.Status == memory.StatusHeld: // said again in a way that needs no review
		decision.Verdict = o.Verdict
		return l.admit(ctx, fact, o.embedding, decision)
	}
	fact.Source, fact.StatedAt = o.Fact.Source, o.Fact.StatedAt
	return l.establish(ctx, fact, resolution, near, decision)
}

// insert stores a new version. Unless it is held, it counts as superseded until its lineage is settled.
func (l *ledger) insert(ctx context.Context, o offer, resolution writepolicy.Resolution, near neighbourhood) (memory.Fact, error) {
	fact := o.Fact
	fact.ID, fact.RecordedAt, fact.ChangedAt, fact.Status = newID(), l.now, l.now, memory.StatusSuperseded
	fact.Lineage = near.lineageFor(resolution, fact.ID)
	if o.Outcome == memory.OutcomeHold {
		fact.Status = memory.StatusHeld
		l.moved = append(l.moved, fact)
	}
	indexed := semantic.Indexed{Fact: fact, Fingerprint: writepolicy.Fingerprint(fact), Terms: retrieval.Terms(fact.Text)}
	if err := semantic.InsertFact(ctx, l.tx, l.ID, indexed); err != nil || o.embedding.Vector == nil {
		return fact, err
	}
	if recorded, err := control.Model(ctx, l.tx); err != nil || recorded != o.embedding.Model {
		return fact, err // it is embedded in the background, with the model that has taken over
	}
	return fact, l.saveEmbedding(ctx, fact.ID, o.embedding)
}

// admit lets a held fact in, as if it had just been offered and needed no review.
func (l *ledger) admit(ctx context.Context, held memory.Fact, embedding semantic.Embedding, decision memory.Decision) (memory.Decision, error) {
	o := offer{embedding: embedding}
	o.Outcome, o.Fact = memory.OutcomeStore, held
	near, err := l.neighbours(ctx, o)
	if err != nil {
		return decision, err
	}
	near = slices.DeleteFunc(near, func(n writepolicy.Neighbour) bool { return n.Fact.Status.Withheld() })
	resolution := l.policy.Reconcile(o.Candidate, near)

	fact, repeated := near.find(resolution.Repeats)
	if !repeated {
		fact = held
		fact.Status = memory.StatusSuperseded
		if fact.Lineage == fact.ID { // else it was held as the correction of a particular fact
			fact.Lineage = near.lineageFor(resolution, fact.ID)
		}
	}
	if err := semantic.Admit(ctx, l.tx, l.ID, held.ID, fact.ID, l.now); err != nil {
		return decision, err
	}
	if repeated {
		if err := l.delete(ctx, held.ID); err != nil {
			return decision, err
		}
	}
	if err := l.save(ctx, fact); err != nil {
		return decision, err
	}
	l.moved = append(l.moved, held)
	decision.FactID, fact.Source, fact.StatedAt = fact.ID, held.Source, held.StatedAt
	return l.establish(ctx, fact, resolution, near, decision)
}

// state adds a statement to a fact's history. It takes effect when the lineage is settled.
func (l *ledger) state(ctx context.Context, statement memory.Statement) error {
	statement.ID, statement.RecordedAt = l.NextID(), l.now
	return semantic.InsertStatement(ctx, l.tx, l.ID, statement)
}

func (l *ledger) save(ctx context.Context, fact memory.Fact) error {
	return semantic.UpdateStanding(ctx, l.tx, l.ID, fact, l.nextRevision())
}

func (s *scopeTx) saveEmbedding(ctx context.Context, factID string, e semantic.Embedding) error {
	return semantic.SaveEmbedding(ctx, s.tx, s.ID, factID, e, retrieval.Quantize(e.Vector), s.nextRevision())
}

func (l *ledger) delete(ctx context.Context, ids ...string) error {
	l.Epoch++
	return semantic.DeleteFacts(ctx, l.tx, l.ID, ids)
}

// record completes a decision. It is written when the ledger closes.
func (l *ledger) record(decision memory.Decision) memory.Decision {
	decision.ID, decision.Time, decision.Actor, decision.PolicyVersion = l.NextID(), l.now, l.actor, l.policy.version
	l.decisions = append(l.decisions, decision)
	return decision
}

// byCaller is the verdict of an act that a caller asked for, with the caller's reason.
func (l *ledger) byCaller(outcome memory.Outcome, reason string) memory.Verdict {
	return memory.Verdict{Outcome: outcome, Rule: "requested", Reason: cmp.Or(l.policy.screen(reason), "The caller gave no reason.")}
}

// close writes the decisions and rebuilds the summaries that used a fact whose standing changed.
func (l *ledger) close(ctx context.Context) error {
	l.decided = append(l.decided, l.decisions...)
	if err := semantic.InsertDecisions(ctx, l.tx, l.ID, l.decisions); err != nil || len(l.moved) == 0 {
		return err
	}
	var evidence []memory.Evidence
	for _, fact := range l.moved {
		evidence = append(evidence, fact.Evidence...)
	}
	gone := mentionsOf(slices.DeleteFunc(l.moved, func(f memory.Fact) bool { return f.Status == memory.StatusCurrent }))
	return l.rebuildSummaries(ctx, l.policy, func(summary episodic.Summary) bool {
		// A curator's own summary stands unless it says what no longer holds.
		return (summary.Origin != memory.OriginDirect && covers(summary, evidence)) || repeats(summary, gone)
	})
}

func (o offer) evidence() memory.Evidence {
	if len(o.Fact.Evidence) == 0 {
		return memory.Evidence{Conversation: o.learnedIn}
	}
	return o.Fact.Evidence[0]
}

func (o offer) decision(verdict memory.Verdict, factID string) memory.Decision {
	return memory.Decision{Verdict: verdict, Origin: o.Origin, FactID: factID, Evidence: o.evidence()}
}
