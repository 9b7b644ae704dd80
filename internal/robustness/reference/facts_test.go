package reference

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

var factKeys = []string{"project", "editor"}

// statement says or retracts one version of a key's fact.
type statement struct {
	id, lineage, text string
	retracts          bool
	said, knownFrom   time.Time
}

// holding replays what was known at one time, in the order it was said, up to another.
func holding(statements []statement, validAt, believedAt time.Time) (current statement) {
	for _, s := range slices.SortedStableFunc(slices.Values(statements), func(a, b statement) int { return a.said.Compare(b.said) }) {
		switch {
		case s.said.After(validAt) || s.knownFrom.After(believedAt):
		case !s.retracts:
			current = s
		case s.id == current.id:
			current = statement{}
		}
	}
	return current
}

// note adds a statement that has just been acknowledged. Reads are never as of a time within a request, so now will do for when.
func (u *user) note(key string, s statement) {
	if s.knownFrom = time.Now(); s.said.IsZero() {
		s.said = s.knownFrom
	}
	u.facts[key] = append(u.facts[key], s)
}

func anyDay(t *rapid.T) time.Time {
	return time.Date(2020, time.January, rapid.IntRange(1, 20).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
}

func factText(key string) string { return "The " + key + " is named " + unique("Zq") + "." }

// addFact says a new value, now or with a date that puts it among earlier ones.
func (u *user) addFact(t *rapid.T) {
	key := oneOf(t, "key", factKeys...)
	req, said := &pb.AddFactRequest{User: u.name, Key: key, Text: factText(key), RequestId: unique("request")}, time.Time{}
	if rapid.Bool().Draw(t, "late") {
		said = anyDay(t)
		req.Time = said.Format(time.RFC3339)
	}
	got, _ := write(u, t, codes.OK, u.client.AddFact, req)
	u.note(key, statement{id: got.Fact.Id, lineage: got.Fact.Lineage, text: req.Text, said: said})
}

// changeFact supersedes or retracts any version, current or not, or forgets them all.
func (u *user) changeFact(t *rapid.T) {
	key := oneOf(t, "key", factKeys...)
	statements := u.facts[key]
	if len(statements) == 0 {
		t.Skip("there is no fact")
	}
	id := statements[len(statements)-1-rapid.IntRange(0, len(statements)-1).Draw(t, "age")].id
	want := unless(holding(statements, time.Now(), time.Now()).id == id, codes.Aborted)
	switch oneOf(t, "change", "supersede", "supersede", "retract", "retract", "forget") {
	case "supersede":
		req := &pb.SupersedeFactRequest{User: u.name, Id: id, Text: factText(key), RequestId: unique("request")}
		if got, ok := write(u, t, want, u.client.SupersedeFact, req); ok {
			u.note(key, statement{id: got.Fact.Id, lineage: got.Fact.Lineage, text: req.Text})
		}
	case "retract":
		if _, ok := write(u, t, want, u.client.RetractFact, &pb.RetractFactRequest{User: u.name, Id: id, Reason: "Wrong.", RequestId: unique("request")}); ok {
			u.note(key, statement{id: id, retracts: true})
		}
	default:
		u.forget(t, key)
	}
}

// forget names one version of each of a key's lineages. A value that follows a retraction starts a new one.
func (u *user) forget(t *rapid.T, key string) {
	forgotten := map[string]bool{}
	for _, s := range u.facts[key] {
		if !s.retracts && !forgotten[s.lineage] {
			write(u, t, codes.OK, u.client.ForgetFact, &pb.ForgetFactRequest{User: u.name, Id: s.id, RequestId: unique("request")})
			forgotten[s.lineage] = true
		}
	}
	delete(u.facts, key)
}

func (u *user) checkFacts(t *rapid.T) {
	now := time.Now()
	compare := func(req *pb.ListFactsRequest, validAt, believedAt time.Time) {
		var want []string
		for _, statements := range u.facts {
			if current := holding(statements, validAt, believedAt); current.id != "" {
				want = append(want, current.text)
			}
		}
		req.User, req.PageSize = u.name, pageSize(t)
		require.ElementsMatch(t, want, described(t, u.client.Facts(u.ctx, req), (*pb.Fact).GetText), "%v", req)
	}
	compare(&pb.ListFactsRequest{}, now, now)

	moments := []time.Time{now}
	for _, key := range factKeys {
		for _, s := range u.facts[key] {
			moments = append(moments, s.knownFrom)
		}
	}
	anyMoment := func() time.Time { return moments[rapid.IntRange(0, len(moments)-1).Draw(t, "moment")] }
	validAt, believedAt := anyMoment(), anyMoment()
	if rapid.Bool().Draw(t, "long ago") {
		validAt = anyDay(t)
	}
	compare(&pb.ListFactsRequest{ValidAt: timestamppb.New(validAt), BelievedAt: timestamppb.New(believedAt)}, validAt, believedAt)
}
