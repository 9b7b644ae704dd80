package writepolicy_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// withAndWithoutModel runs a test twice, since rules alone must do a decent job too.
func withAndWithoutModel(t *testing.T, test func(t *testing.T, embed writepolicy.EmbedFunc)) {
	t.Helper()
	t.Run("rules", func(t *testing.T) { test(t, nil) })
	t.Run("model", func(t *testing.T) { test(t, embedtest.Encoder(t).Embed) })
}

func extracted(t *testing.T, embed writepolicy.EmbedFunc, batch writepolicy.Batch) []writepolicy.Candidate {
	t.Helper()
	candidates, err := writepolicy.Default().Extract(t.Context(), batch, embed, judgedAt)
	require.NoError(t, err)
	return candidates
}

func keptTexts(candidates []writepolicy.Candidate) []string {
	var texts []string
	for _, c := range candidates {
		if c.Outcome != memory.OutcomeReject {
			texts = append(texts, c.Fact.Text)
		}
	}
	return texts
}

// stated is the user's own word, on the given day after spokenAt.
func stated(text string, day int) writepolicy.Candidate {
	proposal := written(text)
	proposal.StatedAt, proposal.Remember = spokenAt.Add(time.Duration(day)*24*time.Hour), true
	return writepolicy.Default().Judge(proposal, nil, judgedAt)
}

// shelf applies resolutions as a store would, with every fact as a neighbour.
type shelf struct {
	facts      []memory.Fact
	statements map[string][]memory.Statement // by lineage
	arrivals   int64
}

func (s *shelf) add(candidate writepolicy.Candidate) writepolicy.Resolution {
	neighbours := make([]writepolicy.Neighbour, len(s.facts))
	for i, fact := range s.facts {
		neighbours[i].Fact = fact
	}
	resolution := writepolicy.Default().Reconcile(candidate, neighbours)
	id := resolution.Repeats
	if id == "" {
		fact := candidate.Fact
		id = strconv.Itoa(len(s.facts))
		fact.ID, fact.Lineage = id, id
		if len(resolution.Rivals) > 0 {
			fact.Lineage = s.fact(resolution.Rivals[0]).Lineage
		}
		s.facts = append(s.facts, fact)
	}
	said := memory.Statement{FactID: id, Source: candidate.Fact.Source, StatedAt: candidate.Fact.StatedAt}
	s.state(said)
	for _, rival := range resolution.Rivals {
		if old := s.fact(rival); old.Lineage != s.fact(id).Lineage && !old.StatedAt.After(said.StatedAt) {
			s.state(memory.Statement{FactID: rival, Ends: memory.StatusSuperseded, Source: said.Source, StatedAt: said.StatedAt})
		}
	}
	return resolution
}

func (s *shelf) fact(id string) *memory.Fact {
	return &s.facts[slices.IndexFunc(s.facts, func(f memory.Fact) bool { return f.ID == id })]
}

func (s *shelf) state(statement memory.Statement) {
	if s.statements == nil {
		s.statements = map[string][]memory.Statement{}
	}
	s.arrivals++
	statement.ID = s.arrivals
	lineage := s.fact(statement.FactID).Lineage
	s.statements[lineage] = append(s.statements[lineage], statement)
	for _, period := range memory.Timeline(s.statements[lineage]) {
		fact := s.fact(period.FactID)
		fact.Status, fact.StatedAt, fact.ValidTo, fact.Source = period.Status, period.StatedAt, period.To, period.Source
	}
}

func (s *shelf) current() []string {
	var texts []string
	for _, fact := range s.facts {
		if fact.Status == memory.StatusCurrent {
			texts = append(texts, fact.Text)
		}
	}
	return texts
}
