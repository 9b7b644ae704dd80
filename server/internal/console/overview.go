package console

import (
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	plottedDays = 14
	listedWork  = 8
)

type overview struct {
	Status  *pb.GetStatusResponse
	Reviews *pb.ListReviewsResponse
	Backlog *pb.ListBacklogResponse
	Failed  *pb.ListDigestsResponse
	Plot    plot
}

func (v *visit) showOverview() error {
	var (
		o         overview
		decisions *pb.CountDecisionsResponse
		calls     errgroup.Group
	)
	fetch(v, &calls, &o.Status, v.admin.GetStatus, &pb.GetStatusRequest{})
	fetch(v, &calls, &o.Reviews, v.admin.ListReviews, &pb.ListReviewsRequest{Kind: pb.ReviewKind_REVIEW_KIND_HELD, PageSize: 1})
	fetch(v, &calls, &o.Backlog, v.admin.ListBacklog, &pb.ListBacklogRequest{PageSize: listedWork})
	fetch(v, &calls, &o.Failed, v.admin.ListDigests, &pb.ListDigestsRequest{Status: pb.DigestStatus_DIGEST_STATUS_FAILED, PageSize: listedWork})
	fetch(v, &calls, &decisions, v.admin.CountDecisions, &pb.CountDecisionsRequest{Days: plottedDays})
	if err := calls.Wait(); err != nil {
		return err
	}
	o.Plot = plotOf(decisions.GetCounts(), time.Now())
	return v.render("overview", o)
}

func (v *visit) retryDigests() error {
	replayed, err := v.admin.ReplayDigests(v.ctx, &pb.ReplayDigestsRequest{User: v.Owner.User, Conversation: v.Form.Get("conversation")})
	if err != nil {
		return v.retry(err, (*visit).showOverview)
	}
	return v.redirect(link("./", "done", "retried", "count", strconv.FormatInt(replayed.GetRanges(), 10)))
}

func (v *visit) showScopes() error {
	scopes, err := v.admin.ListScopes(v.ctx, &pb.ListScopesRequest{
		Shared: v.Form.Has("spaces"), Query: v.Form.Get("q"), PageSize: pageSize, PageToken: v.Form.Get("page"),
	})
	if err != nil {
		return err
	}
	return v.render("users", scopes)
}
