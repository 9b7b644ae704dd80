package app

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const openRecallLimit = 10

// Opening asks for all that an agent needs to carry on a conversation.
type Opening struct {
	User, Conversation string
	Latest             bool
	Assumed            memory.Declaration // the agent and the history's owner, if the caller gave them
	Query              string
	TokenBudget        int
	Profile            *bool // nil leaves it to the policy
	Spaces             []string
	Current            []memory.Fact // known to the caller, and not stored
	Authority          *memory.Authority
	JoinKeys           JoinKeys
	HistoryAsEvents    bool
	IncludeSensitive   bool
	Snapshot           *Snapshot
}

// Opened is the answer to an Opening. Each section holds exactly what was replayed.
type Opened struct {
	Conversation Conversation
	Context      string
	Tokens       int
	Now          time.Time

	Window            *Window
	Handle            *memory.Handle
	Task              *working.Task
	State             []memory.StateEntry
	Profile, Recalled []retrieval.Item
	Approvals         []working.Approval
	OtherTasks        []working.Task

	Entries []Entry
	Changes []FactChange
}

// OpenConversation marks a conversation as running, and then reads what it needs from one snapshot.
func (a *App) OpenConversation(ctx context.Context, in Opening) (Opened, error) {
	w, err := a.newWriter(ctx, mayConverse, Owner{User: in.User})
	if err != nil {
		return Opened{}, err
	}
	if in.Latest == (in.Conversation != "") {
		return Opened{}, memory.Invalidf("conversation", "is required, unless latest is set instead")
	}
	if in.Snapshot != nil {
		in.Assumed.History = cmp.Or(in.Assumed.History, memory.HeldByCaller)
	}
	r, err := a.newRecall(ctx, RecallQuery{
		User: in.User, Spaces: in.Spaces, Text: in.Query, Run: in.JoinKeys.Run, Limit: openRecallLimit, TokenBudget: &in.TokenBudget,
	})
	if err := cmp.Or(err, in.Snapshot.check()); err != nil {
		return Opened{}, err
	}
	o := &opener{in: in, recall: r, withProfile: *cmp.Or(in.Profile, new(w.policy.OpensWithProfile()))}
	if err := a.write(ctx, w.scope, func(s *scopeTx) error { return o.begin(ctx, s, w.caller.Tenant) }); err != nil {
		return Opened{}, err
	}
	r.Conversation, r.search.Filter.Except = o.c.Name, mapSlice(o.branches, func(b branch) retrieval.Ref { return b.through })
	r.withholdSensitive = !in.IncludeSensitive
	if !o.c.Standalone {
		if err := r.gatherSpaces(ctx, a); err != nil {
			return Opened{}, err
		}
	}
	if err := r.withIndex(ctx, a, w.scope, func(s *scopeTx, index *resident) error {
		o.scopeTx, o.index = s, index
		return o.assemble(ctx, w.scope)
	}); err != nil || o.out.Conversation.ID == 0 {
		return Opened{}, cmp.Or(err, errNoConversation) // erased meanwhile
	}
	if o.c.History == memory.HeldByNobody {
		return o.out, nil
	}
	return o.out, a.recordRecall(ctx, w.scope, in.JoinKeys.Trace, o.c.Name, slices.Concat(o.out.Profile, o.out.Recalled))
}

// opener builds one answer.
type opener struct {
	in          Opening
	withProfile bool
	recall      *recall
	c           episodic.Conversation
	branches    []branch
	lastRan     time.Time
	out         Opened

	vetter
	on    occasion
	brief *retrieval.Brief
}

// branch is a conversation, and the last of its events that the opened one has in its history.
type branch struct {
	name    string
	through retrieval.Ref
}

const maxAncestors = 64

// ancestry returns a conversation, the one that it was forked from, and so on.
func (s *scopeTx) ancestry(ctx context.Context, c episodic.Conversation) (branches []branch, err error) {
	for through := int64(math.MaxInt64); err == nil && c.ID != 0 && len(branches) <= maxAncestors; {
		branches = append(branches, branch{c.Name, retrieval.Ref{Conversation: c.ID, Seq: through}})
		if through = min(through, c.ForkedAtSeq); c.ForkedFrom == "" {
			break
		}
		c, _, err = episodic.ConversationNamed(ctx, s.tx, s.ID, c.ForkedFrom)
	}
	return branches, err
}

func (o *opener) branchNames() []string {
	return mapSlice(o.branches, func(b branch) string { return b.name })
}

// inHistory reports whether a point in some conversation is part of the opened one's past.
func (o *opener) inHistory(conversation string, seq int64) bool {
	return slices.ContainsFunc(o.branches, func(b branch) bool { return b.name == conversation && seq <= b.through.Seq })
}

// begin finds or creates the conversation, and voids the approvals that no longer hold.
func (o *opener) begin(ctx context.Context, s *scopeTx, tenant string) (err error) {
	name := o.in.Conversation
	if o.in.Latest {
		latest, _, err := episodic.LatestConversation(ctx, s.tx, s.ID, o.in.Assumed.Agent)
		if err != nil {
			return err
		}
		name = cmp.Or(latest.Name, newID())
	}
	if o.c, err = s.enter(ctx, name, o.in.Assumed); err != nil {
		return err
	}
	if o.in.Snapshot != nil && o.c.History != memory.HeldByCaller {
		return errOwner(o.c, "it cannot take a snapshot")
	}
	// RanAt moves on with the next append, so that an opening whose answer is lost reports the same changes again.
	// Where there are no appends, it has to move on now.
	o.lastRan, o.c.OpenedAt, o.c.ActiveAt = o.c.RanAt, s.now, s.now
	if !o.c.KeepsEvents() {
		o.c.RanAt = s.now
	}
	if err := s.link(ctx, &o.c, o.in.JoinKeys, nil); err != nil {
		return err
	}
	if o.branches, err = s.ancestry(ctx, o.c); err != nil {
		return err
	}
	live, err := working.LiveApprovals(ctx, s.tx, s.ID, o.branchNames()...)
	for _, approval := range live {
		if err == nil && o.inHistory(approval.Conversation, approval.AtSeq) {
			_, err = s.recheck(ctx, tenant, approval, hashed(o.in.Authority))
		}
	}
	if err != nil {
		return err
	}
	return s.saveConversation(ctx, o.c)
}

// assemble fills the budget. What the caller knows and the work in hand come first. The
// history is sure of half of the rest, and gets whatever state and memory do not use.
func (o *opener) assemble(ctx context.Context, scope control.ScopeName) (err error) {
	var exists bool
	if o.c, exists, err = episodic.GetConversation(ctx, o.tx, o.ID, o.c.ID); err != nil || !exists {
		return err
	}
	o.out.Conversation, o.out.Now = Conversation{scope.Name, o.c}, o.now
	o.on = occasion{Now: o.now, Run: o.in.JoinKeys.Run, Sensitive: o.in.IncludeSensitive}
	o.brief = retrieval.NewBrief(o.in.TokenBudget, o.now)
	if err := inTurn(ctx, o.addCurrent, o.barFacts, o.addTask, o.addApprovals, o.addEffects); err != nil {
		return err
	}
	o.out.Conversation.Title = o.prose(o.c.Title)
	history, err := o.history(ctx)
	if err != nil {
		return err
	}
	reserved := o.reserveFor(history)
	if o.c.Standalone {
		err = o.addState(ctx)
	} else {
		err = o.addStateAndMemory(ctx, scope)
	}
	if err != nil {
		return err
	}
	o.brief.Reserve(-reserved)
	apart, err := o.addHistory(history)
	o.out.Context, o.out.Tokens = o.brief.Text()
	o.out.Tokens += apart
	return err
}

// addStateAndMemory keeps a share of the room for recall, which many small state entries would otherwise take.
func (o *opener) addStateAndMemory(ctx context.Context, scope control.ScopeName) error {
	const recallShare = 4
	if err := o.recall.gather(ctx, o.scopeTx, o.index, scope); err != nil {
		return err
	}
	if err := inTurn(ctx, o.addProfile, o.addChanges, o.addOtherTasks); err != nil {
		return err
	}
	reserved := 0
	if len(o.recall.items) > 0 {
		reserved = max(o.brief.Room(retrieval.SectionRecalled)/recallShare, 0)
	}
	o.brief.Reserve(reserved)
	err := o.addState(ctx)
	o.brief.Reserve(-reserved)
	o.addRecalled()
	return err
}
