package history

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func done(kind Kind, object string, markers ...string) Op {
	return Op{Kind: kind, User: "ada", Object: object, Markers: markers, Answer: Answer{Outcome: Done}}
}

func read(kind Kind, object, status string, seen ...string) Op {
	op := done(kind, object)
	op.Status, op.Seen = status, seen
	return op
}

func (op Op) about(marker string) Op   { op.About = marker; return op }
func (op Op) giving(receipt string) Op { op.Receipt = receipt; return op }
func (op Op) ending(outcome Outcome) Op {
	op.Outcome, op.Doubtful = outcome, outcome == Unknown
	return op
}
func (op Op) doubtful() Op        { op.Doubtful = true; return op }
func (op Op) repeating(id int) Op { op.Repeats = id; return op }

// inTurn is a history in which each operation returns before the next is called. Their ids count from 1.
func inTurn(ops ...Op) *History {
	for i := range ops {
		ops[i].ID, ops[i].Call, ops[i].Return = i+1, time.Duration(2*i+1), time.Duration(2*i+2)
	}
	return &History{Ops: ops}
}

func TestOnlyPossibleAnswersHaveAnOrder(t *testing.T) {
	granted := []Op{done(Request, "a", "m"), done(Grant, "a")}
	for name, tc := range map[string]struct {
		ops      []Op
		possible bool
	}{
		"a read misses a write":             {[]Op{done(Swap, "k", "m"), read(ReadState, "k", "")}, false},
		"a recall misses a write":           {[]Op{done(Append, "c", "n").giving("1"), read(Recall, "c", "").about("n")}, false},
		"an append skips a sequence":        {[]Op{done(Append, "c", "m").giving("2")}, false},
		"a stale swap wins":                 {[]Op{done(Swap, "k", "m"), done(Swap, "k", "n")}, false},
		"a fresh swap loses":                {[]Op{done(Swap, "k", "m"), done(Swap, "k", "n").about("m").ending(Refused)}, false},
		"a fact is superseded twice":        {[]Op{done(AddFact, "f", "m"), done(Supersede, "f", "n").about("m"), done(Supersede, "f", "o").about("m")}, false},
		"a superseded fact is current":      {[]Op{done(AddFact, "f", "m"), done(Supersede, "f", "n").about("m"), read(ReadFact, "f", "m", "m", "n")}, false},
		"an approval is claimed twice":      {append(granted, done(Claim, "a"), done(Claim, "a")), false},
		"an effect is begun twice":          {[]Op{done(Begin, "e"), done(Begin, "e")}, false},
		"an erased entry is read":           {[]Op{done(Swap, "k", "m"), done(EraseUser, ""), read(ReadState, "k", "", "m")}, false},
		"a repeated erasure erases":         {[]Op{done(EraseUser, ""), done(Swap, "k", "m"), done(EraseUser, "").repeating(1), read(ReadState, "k", "")}, false},
		"a write in doubt comes and goes":   {[]Op{done(Swap, "k", "m").ending(Unknown), read(ReadState, "k", "", "m"), read(ReadState, "k", "")}, false},
		"a refused write acts":              {[]Op{done(Swap, "k", "m"), done(Swap, "k", "n").ending(Refused), done(EraseUser, ""), read(ReadState, "k", "", "n")}, false},
		"a write in doubt never acts":       {[]Op{done(Swap, "k", "m").ending(Unknown), read(ReadState, "k", "")}, true},
		"a write in doubt acts late":        {[]Op{done(Swap, "k", "m").ending(Unknown), read(ReadState, "k", ""), read(ReadState, "k", "", "m")}, true},
		"a refused write's lost try acts":   {[]Op{done(Swap, "k", "m"), done(Swap, "k", "n").ending(Refused).doubtful(), done(EraseUser, ""), read(ReadState, "k", "", "n")}, true},
		"an approval has one winning claim": {append(granted, done(Claim, "a"), done(Claim, "a").ending(Refused), read(ReadApproval, "a", Claimed, "m")), true},
	} {
		t.Run(name, func(t *testing.T) {
			h := inTurn(tc.ops...)
			assert.Equal(t, tc.possible, len(h.Check(nil)[Linearizable]) == 0)
			var drawing strings.Builder
			require.NoError(t, h.Visualize(&drawing))
			assert.Equal(t, tc.possible, drawing.Len() == 0)
		})
	}
}

func sound() *History {
	h := inTurn(
		done(Append, "c", "old").giving("1"),
		done(EraseUser, ""),
		done(Append, "c", "old").repeating(1).ending(Erased),
		done(Append, "c", "m", "n").giving("2"),
		done(Append, "c", "m", "n").giving("2").repeating(4),
		read(ReadLog, "c", "", "m", "n"),
		done(Request, "a", "o"), done(Grant, "a"), done(Claim, "a").giving("go ahead"), done(Claim, "a").repeating(9),
	)
	h.Watches = []Watch{{User: "ada", Conversation: "c", Seqs: []int64{1, 2}, Markers: []string{"m", "n"}}}
	h.Conversations = []Conversation{{User: "ada", Name: "c", Markers: []string{"m", "n"}, Digests: []Digest{{From: 1, To: 2}}, Judged: []int64{2, 1}}}
	h.Stored = map[string]string{"m": "events", "n": "events"}
	h.Faults = []Fault{{Name: "kill"}}
	return h
}

func TestEachCheckFailsOnABadHistory(t *testing.T) {
	floor := Floor{Acknowledged: 6, "kill": 1}
	require.Empty(t, sound().Check(floor))

	for name, tc := range map[string]struct {
		check Check
		spoil func(*History)
	}{
		"an append is lost":              {NoneLost, func(h *History) { h.Conversations[0].Markers = nil }},
		"an append is stored twice":      {ActsOnce, func(h *History) { h.Ops[5].Seen = []string{"m", "n", "m", "n"} }},
		"a repeat gets another answer":   {ActsOnce, func(h *History) { h.Ops[4].Receipt = "4" }},
		"a repeat is turned away":        {ActsOnce, func(h *History) { h.Ops[4].Outcome = Erased }},
		"a repeated claim wins":          {ActsOnce, func(h *History) { h.Ops[9].Receipt = "go ahead" }},
		"a watch skips":                  {Gapless, func(h *History) { h.Watches[0].Seqs = []int64{1, 3} }},
		"a watch repeats":                {Gapless, func(h *History) { h.Watches[0].Seqs = []int64{1, 1} }},
		"a watch reorders":               {Gapless, func(h *History) { h.Watches[0].Markers, h.Watches[0].Erased = []string{"n", "m"}, true }},
		"a watch stops short":            {Gapless, func(h *History) { h.Watches[0].Seqs, h.Watches[0].Markers = []int64{1}, []string{"m"} }},
		"a watch ends for no reason":     {Gapless, func(h *History) { h.Watches[0].User, h.Watches[0].Erased = "bob", true }},
		"an erased marker is stored":     {StaysErased, func(h *History) { h.Stored["old"] = "summaries" }},
		"an erased marker is read":       {StaysErased, func(h *History) { h.Ops[5].Seen = []string{"old"} }},
		"the scan is blind":              {StaysErased, func(h *History) { h.Stored = nil }},
		"an event is not digested":       {DigestedOnce, func(h *History) { h.Conversations[0].Digests[0].To = 1 }},
		"a range is parked":              {DigestedOnce, func(h *History) { h.Conversations[0].Digests[0].Parked = true }},
		"two digests overlap":            {DigestedOnce, func(h *History) { h.Conversations[0].Digests = []Digest{{From: 1, To: 2}, {From: 2, To: 2}} }},
		"an event is judged twice":       {DigestedOnce, func(h *History) { h.Conversations[0].Judged = []int64{1, 1, 2} }},
		"an error says nothing":          {ClearErrors, func(h *History) { h.Surprises = []string{"internal error"} }},
		"the cluster does not come back": {Recovers, func(h *History) { h.Stuck = []string{"no answers"} }},
		"there is too little traffic":    {Exercised, func(h *History) { h.Ops = h.Ops[:6] }},
		"there are too few faults":       {Exercised, func(h *History) { h.Faults = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			h := sound()
			tc.spoil(h)
			assert.Contains(t, slices.Collect(maps.Keys(h.Check(floor))), tc.check)
		})
	}
}
