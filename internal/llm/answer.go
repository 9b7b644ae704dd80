package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// maxFacts is far more than an excerpt can state.
const maxFacts = 500

// answer is what the schema asks for.
type answer struct {
	Facts   []proposedFact `json:"facts"`
	Summary string         `json:"summary"`
}

type proposedFact struct {
	Event       string   `json:"event"`
	Quote       string   `json:"quote"`
	Text        string   `json:"text"`
	Kind        string   `json:"kind"`
	Subject     string   `json:"subject"`
	Key         string   `json:"key"`
	Importance  *float64 `json:"importance"`
	Contradicts string   `json:"contradicts"`
}

// proposal drops nothing, so that the policy can record why it rejects a fact.
func (f proposedFact) proposal(shown excerpt) writepolicy.Proposal {
	if f.Importance != nil && (*f.Importance < 0 || *f.Importance > 1) {
		f.Importance = nil // on some other scale, so the policy scores it
	}
	return writepolicy.Proposal{
		Origin:      memory.OriginLLM,
		Text:        tidy(f.Text),
		Kind:        memory.Kind(strings.ToLower(f.Kind)), // a schema does not always fix the case
		Subject:     tidy(f.Subject),
		Key:         strings.ToLower(f.Key),
		Importance:  f.Importance,
		EventID:     shown.eventID(f.Event),
		Quote:       f.Quote,
		Contradicts: shown.factID(f.Contradicts),
	}
}

func (r reply) answer() (answer, error) {
	switch {
	case r.refused:
		return answer{}, errors.New("the model refused to answer")
	case r.cutShort:
		return answer{}, errors.New("the answer stopped at the model's length limit")
	}
	found, err := findAnswer(r.text)
	if len(found.Facts) > maxFacts {
		return answer{}, fmt.Errorf("the answer has more than %d facts", maxFacts)
	}
	return found, err
}

var (
	objectStart = regexp.MustCompile(`\{\s*"`)
	answerStart = regexp.MustCompile(`^\{\s*"(facts|summary)"`)
)

// findAnswer picks the answer out of whatever a model put around it, in one
// pass. The last one counts, since earlier ones are drafts or examples, except
// that an empty list never displaces facts.
func findAnswer(text string) (answer, error) {
	var found answer
	problem := errors.New(`the answer has no JSON object with a "facts" list`)
	for {
		at := objectStart.FindStringIndex(text)
		if at == nil {
			return found, problem
		}
		text = text[at[0]:]

		next, length, err := decodeAnswer(text)
		switch {
		case err != nil && answerStart.MatchString(text):
			problem = err
		case err == nil && next.Facts != nil:
			problem = nil
			if len(next.Facts) > 0 || len(found.Facts) == 0 {
				found = next
			}
		}
		text = text[length:]
	}
}

// decodeAnswer reads the object at the start of text, and says how far it got.
// The decoder's own errors would quote the text.
func decodeAnswer(text string) (a answer, length int, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	err = decoder.Decode(&a)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return a, max(1, int(syntax.Offset)-1), fmt.Errorf("the answer is invalid JSON at byte %d", syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return a, int(decoder.InputOffset()), fmt.Errorf("the answer's %q has the wrong type", mismatch.Field)
	}
	if err != nil {
		return a, len(text), errors.New("the answer's JSON is cut short")
	}
	return a, int(decoder.InputOffset()), nil
}
