package app

import (
	"cmp"
	"context"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
)

// NewConversation asks to create a conversation.
type NewConversation struct {
	User, Name, Title string
	memory.Declaration
	Handle            *memory.Handle
	JoinKeys          JoinKeys
	Snapshot          *Snapshot
	LearnFromSnapshot bool
	Request           Request
}

var errConversationExists = memory.Errorf(memory.ErrPrecondition, "CONVERSATION_EXISTS", "the user already has a conversation with that id")

// CreateConversation declares a conversation, and loads its history if a snapshot is given.
func (a *App) CreateConversation(ctx context.Context, in NewConversation) (Conversation, error) {
	w, err := a.newWriter(ctx, mayConverse, Owner{User: in.User})
	if err != nil {
		return Conversation{}, err
	}
	if err := in.complete(); err != nil {
		return Conversation{}, err
	}
	var events []preparedEvent
	if in.Snapshot != nil {
		if events, err = prepareEvents(w.policy, "snapshot.events", in.Snapshot.Events); err != nil {
			return Conversation{}, err
		}
	}
	defer a.wake()
	return a.writeConversation(ctx, w, in.Request, func(s *scopeTx) (int64, error) {
		c, found, err := episodic.ConversationNamed(ctx, s.tx, s.ID, in.Name)
		switch {
		case err != nil:
			return 0, err
		case found && c.History != in.History:
			return 0, errOwner(c, "it cannot be declared as held by "+holders[in.History])
		case found && (c.Declaration != in.Declaration || in.Snapshot != nil):
			return 0, errConversationExists
		case found && !c.ClosedAt.IsZero():
			return 0, errClosed
		case found:
			if err := s.link(ctx, &c, in.JoinKeys, in.Handle); err != nil {
				return 0, err
			}
			return c.ID, s.saveConversation(ctx, c)
		}
		return s.create(ctx, w.policy, in, events)
	})
}

func (in *NewConversation) complete() error {
	in.Name = cmp.Or(in.Name, newID())
	if in.Handle != nil {
		in.History = cmp.Or(in.History, memory.HeldByProvider)
	}
	in.History = cmp.Or(in.History, memory.HeldByService)
	switch {
	case in.KeepCopy && in.History != memory.HeldByCaller && in.History != memory.HeldByProvider:
		return memory.Invalidf("keep_copy", "is for a history that the caller or a provider holds")
	case in.Snapshot != nil && in.History != memory.HeldByService:
		return memory.Invalidf("snapshot", "can be loaded only into a history that this service holds")
	case in.Title != "" && in.History == memory.HeldByNobody:
		return memory.Invalidf("title", "cannot be stored when nobody holds the history")
	case in.ParentCallID != "" && in.Parent == "":
		return memory.Invalidf("parent_call_id", "needs a parent")
	}
	return in.Snapshot.check()
}

func (s *scopeTx) create(ctx context.Context, policy tenantPolicy, in NewConversation, events []preparedEvent) (int64, error) {
	if in.Parent != "" {
		parent, err := s.conversation(ctx, in.Parent)
		switch {
		case err != nil:
			return 0, err
		case !parent.ClosedAt.IsZero():
			return 0, errClosed
		case parent.History == memory.HeldByNobody && in.History != memory.HeldByNobody:
			return 0, errEphemeral
		case parent.Standalone && !in.Standalone:
			return 0, memory.Invalidf("standalone", "must be set, because the parent stands alone")
		}
	}
	c := s.newConversation(in.Name, in.Declaration)
	c.Title = policy.screen(in.Title)
	if err := s.link(ctx, &c, in.JoinKeys, in.Handle); err != nil {
		return 0, err
	}
	if _, err := s.append(ctx, &c, events, c.FeedsMemory() && in.LearnFromSnapshot); err != nil || in.Snapshot == nil || in.Snapshot.Summarized == 0 {
		return c.ID, err
	}
	return c.ID, episodic.SaveSummary(ctx, s.tx, s.ID, episodic.Summary{ConversationID: c.ID, Compaction: true, Summary: memory.Summary{
		FromSeq: 1, ToSeq: min(int64(in.Snapshot.Summarized), c.LastSeq), Text: policy.screen(in.Snapshot.Summary), Origin: memory.OriginDirect, UpdatedAt: s.now,
	}})
}

// ConversationUpdate asks to change what can change about a conversation. What is nil stays.
type ConversationUpdate struct {
	User, Name string
	Title      *string
	Handle     *memory.Handle
	JoinKeys   JoinKeys
	Request    Request
}

// UpdateConversation sets a title, a handle or join keys.
func (a *App) UpdateConversation(ctx context.Context, in ConversationUpdate) (Conversation, error) {
	w, err := a.newWriter(ctx, mayConverse, Owner{User: in.User})
	if err != nil {
		return Conversation{}, err
	}
	return a.writeConversation(ctx, w, in.Request, func(s *scopeTx) (int64, error) {
		c, err := s.conversation(ctx, in.Name)
		switch {
		case err != nil:
			return 0, err
		case c.History == memory.HeldByNobody:
			return 0, errEphemeral
		case in.Handle != nil && !c.ClosedAt.IsZero():
			return 0, errClosed
		case in.Title != nil:
			c.Title = w.policy.screen(*in.Title)
		}
		if err := s.link(ctx, &c, in.JoinKeys, in.Handle); err != nil {
			return 0, err
		}
		return c.ID, s.saveConversation(ctx, c)
	})
}

// Fork asks for a new conversation that begins as a copy of another.
type Fork struct {
	User, From  string
	AtSeq       *int64 // nil for the end
	Name, Title string
	Request     Request
}

// ForkConversation copies a history. The copies keep their origin, so they are not digested or recalled twice.
func (a *App) ForkConversation(ctx context.Context, in Fork) (Conversation, error) {
	w, err := a.newWriter(ctx, mayConverse, Owner{User: in.User})
	if err != nil {
		return Conversation{}, err
	}
	in.Name = cmp.Or(in.Name, newID())
	return a.writeConversation(ctx, w, in.Request, func(s *scopeTx) (int64, error) {
		from, err := s.conversation(ctx, in.From)
		if err != nil {
			return 0, err
		}
		at := *cmp.Or(in.AtSeq, &from.LastSeq)
		switch _, taken, err := episodic.ConversationNamed(ctx, s.tx, s.ID, in.Name); {
		case err != nil || taken:
			return 0, cmp.Or(err, errConversationExists)
		case from.History != memory.HeldByService:
			return 0, errOwner(from, "it cannot be forked here")
		case at > from.LastSeq:
			return 0, memory.Invalidf("at_seq", "is past the conversation's last event, which is %d", from.LastSeq)
		}
		from.ParentCallID = ""
		fork := s.newConversation(in.Name, from.Declaration)
		fork.Title, fork.ForkedFrom, fork.ForkedAtSeq, fork.RanAt = cmp.Or(w.policy.screen(in.Title), from.Title), from.Name, at, from.RanAt
		fork.LastSeq, fork.EmbeddedSeq, fork.DigestedSeq = at, at, at
		if err := s.saveConversation(ctx, fork); err != nil {
			return 0, err
		}
		return fork.ID, episodic.CopyHistory(ctx, s.tx, s.ID, episodic.Position{Conversation: from.ID, Seq: at}, fork.ID)
	})
}
