package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) factsShow() *cobra.Command {
	var in scope
	cmd := &cobra.Command{
		Use: "show ID", Short: "Show a fact and the words that it came from", Args: cobra.ExactArgs(1),
		Example: "  carryover facts show --user ana $FACT_ID",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			resp, err := c.GetFact(ctx, &pb.GetFactRequest{User: in.user, Space: in.space, Id: args[0]})
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(resp)
			}
			a.printFact(resp.GetFact())
			return a.printEvidence(ctx, c, in.user, resp.GetFact())
		}),
	}
	in.addFlags(cmd)
	return cmd
}

func (a *app) printFact(f *pb.Fact) {
	a.out.Fields(append([]show.Field{
		{Name: "id", Value: f.GetId()},
		{Name: "text", Value: f.GetText()},
		{Name: "status", Value: show.Enum(f.GetStatus())},
		{Name: "kind", Value: show.Enum(f.GetKind())},
		{Name: "subject", Value: f.GetSubject()},
		{Name: "attribute", Value: f.GetKey()},
		{Name: "source", Value: show.Enum(f.GetSource())},
		{Name: "importance", Value: share(f.GetImportance())},
		{Name: "labels", Value: factLabels(f)},
		{Name: "conflicts with", Value: strings.Join(f.GetConflictsWith(), " ")},
		{Name: "data", Value: f.GetData()},
		{Name: "valid from", Value: show.Time(f.GetValidFrom())},
		{Name: "valid to", Value: show.Time(f.GetValidTo())},
		{Name: "recorded", Value: show.Time(f.GetCreateTime())},
		{Name: "confirmed", Value: show.Time(f.GetConfirmTime())},
		{Name: "expires", Value: show.Time(f.GetExpireTime())},
	}, manifestFields(f.GetManifest())...))
}

func (a *app) factsHistory() *cobra.Command {
	var in scope
	cmd := &cobra.Command{
		Use: "history ID", Short: "Show every version of a fact, and who changed it and why", Args: cobra.ExactArgs(1),
		Example: "  carryover facts history --user ana $FACT_ID",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			resp, err := c.GetFactHistory(ctx, &pb.GetFactHistoryRequest{User: in.user, Space: in.space, Id: args[0]})
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(resp)
			}
			a.printHistory(resp)
			return a.printEvidence(ctx, c, in.user, resp.GetVersions()...)
		}),
	}
	in.addFlags(cmd)
	return cmd
}

func (a *app) printHistory(history *pb.GetFactHistoryResponse) {
	a.out.Linef("Versions")
	a.factTable(history.GetVersions())
	if periods := history.GetPeriods(); len(periods) > 0 {
		a.heading("When each held")
		a.out.Table([]string{"FACT", "FROM", "TO", "STATUS"}, rows(periods, func(p *pb.Period) []string {
			return []string{p.GetFactId(), show.Time(p.GetValidFrom()), show.Time(p.GetValidTo()), show.Enum(p.GetStatus())}
		}))
	}
	a.heading("Decisions")
	a.decisionTable(history.GetDecisions())
}

// printEvidence quotes the turns that stated the facts.
func (a *app) printEvidence(ctx context.Context, c *client.Client, user string, facts ...*pb.Fact) error {
	var cited []*pb.Evidence
	for _, fact := range facts {
		cited = append(cited, fact.GetEvidence()...)
	}
	if len(cited) == 0 {
		return nil
	}
	events, err := citedEvents(ctx, c, user, cited)
	if err != nil {
		return err
	}
	a.heading("Evidence")
	a.out.Table([]string{"TURN", "TIME", "FROM", "QUOTE"}, rows(cited, func(evidence *pb.Evidence) []string {
		e := events[turn(evidence)]
		return []string{turn(evidence), e.GetTime(), joined(":", e.GetRole(), e.GetSpeaker()), quote(e.GetText(), evidence)}
	}))
	return nil
}

const maxPageSize = 1000

// citedEvents maps each cited turn to its event. It reads a conversation once, and only as far as it must.
func citedEvents(ctx context.Context, c *client.Client, user string, cited []*pb.Evidence) (map[string]*pb.Event, error) {
	events, lastSeq := map[string]*pb.Event{}, map[string]int64{}
	for _, evidence := range cited {
		events[turn(evidence)] = nil
		lastSeq[evidence.GetConversation()] = max(lastSeq[evidence.GetConversation()], evidence.GetSeq())
	}
	for conversation, last := range lastSeq {
		for event, err := range c.Events(ctx, &pb.ListEventsRequest{User: user, Conversation: conversation, PageSize: int32(min(last, maxPageSize))}) {
			if err != nil {
				return nil, err
			}
			name := turn(&pb.Evidence{Conversation: conversation, Seq: event.GetSeq()})
			if _, wanted := events[name]; wanted {
				events[name] = event
			}
			if event.GetSeq() >= last {
				break
			}
		}
	}
	return events, nil
}

func (a *app) heading(title string) { a.out.Text("\n" + title) }
