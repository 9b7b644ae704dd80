package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
	"github.com/carryover-memory/carryover/writepolicy"
)

// The sections of an opening that come from long-term memory.

const (
	maxProfileFacts = 20
	maxFactChanges  = 100
)

// FactChange says that a fact began or ended. Its status is empty if it was forgotten.
type FactChange struct {
	ID, Key string
	Status  memory.Status
	Time    time.Time
}

// addCurrent puts the caller's facts first, and notes the stored ones that they contradict.
func (o *opener) addCurrent(ctx context.Context) error {
	if len(o.in.Current) == 0 {
		return nil
	}
	for _, fact := range o.in.Current {
		o.replay(Entry{Kind: EntryFact, ID: fact.Key, Owner: "caller"}, retrieval.SectionCurrent, retrieval.Note{Kind: "fact", Name: fact.Key, Text: fact.Text})
	}
	stored, err := semantic.WithKeys(ctx, o.tx, o.ID, mapSlice(o.in.Current, func(f memory.Fact) string { return f.Key }))
	for _, fact := range stored {
		current, overridden := o.overrideOf(fact)
		if !overridden || o.c.Standalone {
			continue
		}
		o.account(Entry{Kind: EntryFact, ID: fact.ID, Bar: barOverridden})
		if writepolicy.Fingerprint(current) != writepolicy.Fingerprint(fact) {
			o.barred.Add(fact)
		}
	}
	return err
}

func (o *opener) overrideOf(fact memory.Fact) (memory.Fact, bool) {
	for _, current := range o.in.Current {
		if current.Key == fact.Key && current.Subject == fact.Subject {
			return current, true
		}
	}
	return memory.Fact{}, false
}

// barFacts accounts for the facts that their manifests bar, by key if they have one, and has their words masked.
func (o *opener) barFacts(ctx context.Context) error {
	if o.c.Standalone {
		return nil
	}
	managed, err := semantic.WithManifests(ctx, o.tx, o.ID)
	if err != nil {
		return err
	}
	barred, err := semantic.GetFacts(ctx, o.tx, o.ID, factIDs(slices.DeleteFunc(managed, func(fact memory.Fact) bool {
		_, overridden := o.overrideOf(fact)
		return overridden || fact.Status != memory.StatusCurrent || o.recall.barOn(fact) == ""
	}))...)
	for _, fact := range barred {
		o.barred.Add(fact)
		o.account(Entry{Kind: EntryFact, ID: cmp.Or(fact.Key, fact.ID), Owner: fact.Manifest.Owner, Bar: o.recall.barOn(fact)})
	}
	return err
}

// addProfile spends up to half of the room left on what matters whatever the query.
func (o *opener) addProfile(ctx context.Context) error {
	if !o.withProfile {
		return nil
	}
	facts, err := semantic.Profile(ctx, o.tx, o.ID, o.now, maxProfileFacts+spareHits)
	var items []retrieval.Item
	for i, fact := range facts {
		if _, overridden := o.overrideOf(fact); !overridden && o.recall.barOn(fact) == "" {
			// Packing goes by the total, so it follows the order that the store chose.
			items = append(items, factItem(&fact, retrieval.Score{Total: 1 - float64(i)/float64(len(facts)), Importance: fact.Importance}))
		}
	}
	o.out.Profile = o.addItems(retrieval.SectionProfile, items, maxProfileFacts, o.brief.Room(retrieval.SectionProfile)/2)
	if len(o.out.Profile) < min(len(items), maxProfileFacts) {
		o.account(Entry{Kind: EntryFact, ID: "profile", Bar: barBudget})
	}
	return err
}

// addRecalled adds what is relevant and not said already. Unlike a recall, it leaves out the turns that no longer hold.
func (o *opener) addRecalled() {
	items := slices.DeleteFunc(o.recall.items, func(item retrieval.Item) bool {
		if item.Fact != nil {
			_, overridden := o.overrideOf(*item.Fact)
			return overridden || slices.ContainsFunc(o.out.Profile, func(p retrieval.Item) bool { return p.Fact.ID == item.Fact.ID })
		}
		from := item.Evidence[0]
		event := o.recall.events[turnKey{from.Conversation, from.Seq}]
		if item.Outdated || len(o.barred.In(event)) > 0 {
			o.account(Entry{Kind: EntryTurn, ID: from.EventID, Bar: barOutdated})
			return true
		}
		return false
	})
	o.out.Recalled = o.addItems(retrieval.SectionRecalled, items, openRecallLimit, o.in.TokenBudget)
}

func (o *opener) addItems(section retrieval.Section, items []retrieval.Item, limit, maxTokens int) []retrieval.Item {
	added := o.brief.AddItems(section, items, limit, maxTokens)
	for _, item := range added {
		if item.Fact != nil {
			o.account(Entry{Kind: EntryFact, ID: item.Fact.ID, Owner: item.Fact.Manifest.Owner})
		} else {
			o.account(Entry{Kind: EntryTurn, ID: item.Evidence[0].EventID})
		}
	}
	return added
}

// addChanges lists what has changed since the conversation last ran, less what it has itself just taught.
func (o *opener) addChanges(ctx context.Context) error {
	facts, err := semantic.ChangedSince(ctx, o.tx, o.ID, o.lastRan, maxFactChanges)
	if err != nil {
		return err
	}
	var changes []FactChange
	for _, fact := range facts {
		ownNews := fact.Status == memory.StatusCurrent && fact.ChangedAt.Equal(fact.RecordedAt) &&
			len(fact.Evidence) > 0 && o.inHistory(fact.Evidence[0].Conversation, fact.Evidence[0].Seq)
		if !ownNews {
			changes = append(changes, FactChange{ID: fact.ID, Key: fact.Key, Status: fact.Status, Time: fact.ChangedAt})
		}
	}
	forgettings, err := semantic.ForgottenSince(ctx, o.tx, o.ID, o.lastRan, maxFactChanges)
	for _, decision := range forgettings {
		for _, id := range decision.Related {
			changes = append(changes, FactChange{ID: id, Time: decision.Time})
		}
	}
	slices.SortStableFunc(changes, func(a, b FactChange) int { return b.Time.Compare(a.Time) })
	o.out.Changes = changes[:min(len(changes), maxFactChanges)]
	return err
}
