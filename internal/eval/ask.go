package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

const (
	recallDepth    = 10
	timedQuestions = 50
)

// way is one way to ask a question. Each is a setting of the request, so all of them share one loaded server.
type way struct {
	name    string
	signals []pb.Signal
	weights *pb.Weights
	rerank  bool
}

var (
	usual         = way{name: "usual"}
	reranked      = way{name: "reranked", rerank: true}
	relevanceOnly = &pb.Weights{Recency: new(0.0), Importance: new(0.0)}
)

// ways holds those that a run asks in, besides the usual one.
type ways struct {
	baselines, ablations, reranking []way
}

func (w ways) all() []way { return slices.Concat([]way{usual}, w.baselines, w.ablations, w.reranking) }

func waysFor(options Options) ways {
	w := ways{baselines: []way{{name: "BM25 only", signals: []pb.Signal{pb.Signal_SIGNAL_WORDS}, weights: relevanceOnly}}}
	if options.Model != server.NoModel {
		w.baselines = append(w.baselines, way{name: "embedding only", signals: []pb.Signal{pb.Signal_SIGNAL_SIMILARITY}, weights: relevanceOnly})
	}
	if options.Ablate {
		w.ablations = ablations()
	}
	if options.Rerank {
		w.reranking = []way{reranked}
	}
	return w
}

func ablations() (each []way) {
	var signals []pb.Signal
	values := pb.Signal(0).Descriptor().Values()
	for i := 1; i < values.Len(); i++ {
		signals = append(signals, pb.Signal(values.Get(i).Number()))
	}
	for i, signal := range signals {
		name := strings.ReplaceAll(lower(signal, "SIGNAL_"), "_", " ")
		each = append(each, way{name: name, signals: slices.Concat(signals[:i], signals[i+1:])})
	}
	return append(each, way{name: "recency and importance", weights: relevanceOnly})
}

// ask returns the ids of the first events cited.
func (w way) ask(ctx context.Context, c *client.Client, user string, question Question) ([]string, error) {
	now, err := time.Parse(time.RFC3339, question.Time)
	if err != nil {
		return nil, err
	}
	resp, err := c.Recall(ctx, &pb.RecallRequest{
		User: user, Query: question.Text, Now: timestamppb.New(now),
		Tiers: []pb.Tier{pb.Tier_TIER_EPISODIC}, Limit: new(int32(recallDepth)),
		Signals: w.signals, Weights: w.weights, Rerank: w.rerank,
	})
	if err != nil {
		return nil, err
	}
	if items := resp.GetItems(); w.rerank && len(items) > 0 && items[0].GetScore().Rerank == nil {
		return nil, errNotReranked
	}
	if resp.GetWordsOnly() {
		if status, err := c.GetStatus(ctx, &pb.GetStatusRequest{}); err != nil || status.GetModelState() != pb.ModelState_MODEL_STATE_DISABLED {
			return nil, cmp.Or(err, errors.New("the embedding model failed on a question, so the figures would be partly for words alone"))
		}
	}
	var ids []string
	for _, item := range resp.GetItems() {
		for _, evidence := range item.GetEvidence() {
			if id := evidence.GetEventId(); len(ids) < recallDepth && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
}

var errNotReranked = errors.New("the reranker failed, so its figures would be those of the usual order")

// tryRerank finds out that the reranker does not work before a suite is loaded, not after.
func tryRerank(ctx context.Context, c *client.Client) error {
	user, text := rand.Text(), "Is the reranker ready?"
	if _, err := c.AppendEvents(ctx, &pb.AppendEventsRequest{User: user, Conversation: "trial", Events: []*pb.Event{{Role: "user", Text: text}}}); err != nil {
		return err
	}
	// A recall does not wait out a slow first download. A failure is known sooner, or by the next try.
	const slow, patience = 10 * time.Second, 10 * time.Minute
	var askErr error
	for began := time.Now(); ; {
		asked := time.Now()
		_, askErr = reranked.ask(ctx, c, user, Question{Text: text, Time: asked.Format(time.RFC3339)})
		if !errors.Is(askErr, errNotReranked) || time.Since(asked) < slow || time.Since(began) > patience {
			break
		}
		select { // the server leaves a slow reranker alone for this long
		case <-time.After(slow):
		case <-ctx.Done():
		}
	}
	_, err := c.EraseUser(ctx, &pb.EraseUserRequest{User: user})
	return cmp.Or(askErr, err)
}

// askAll fills in what each observation's questions recall.
func askAll(ctx context.Context, c *client.Client, seen []*observation, ways []way, progress func(int)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for _, o := range seen {
		o.recalled = map[string][][]string{}
		for _, w := range ways {
			o.recalled[w.name] = make([][]string, len(o.user.Questions))
		}
		for i, question := range o.user.Questions {
			group.Go(func() (err error) {
				for _, w := range ways {
					if o.recalled[w.name][i], err = w.ask(ctx, c, o.scope, question); err != nil {
						return aboutUser(o.user, err)
					}
				}
				progress(1)
				return nil
			})
		}
	}
	return group.Wait()
}

func scoreWays(seen []*observation, ways []way) (variants []Variant) {
	for _, w := range ways {
		variants = append(variants, Variant{w.name, *scoreRecall(seen, w.name)})
	}
	return variants
}

// timeRerank asks an even spread of the questions again, with the server otherwise idle.
func timeRerank(ctx context.Context, c *client.Client, seen []*observation, into *Rerank) error {
	millis := map[string][]float64{}
	stride, n := (into.Questions+timedQuestions-1)/timedQuestions, 0
	for _, o := range seen {
		for _, question := range o.user.Questions {
			if n++; n%stride != 0 {
				continue
			}
			for _, w := range []way{{name: "to make the index resident"}, usual, reranked} {
				start := time.Now()
				if _, err := w.ask(ctx, c, o.scope, question); err != nil {
					return aboutUser(o.user, err)
				}
				millis[w.name] = append(millis[w.name], time.Since(start).Seconds()*1000)
			}
		}
	}
	into.Millis, into.UsualMillis, into.Timed = median(millis[reranked.name]), median(millis[usual.name]), len(millis[usual.name])
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
