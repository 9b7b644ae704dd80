// Package llmtest is a scripted stand-in for a language model. One server
// speaks both OpenAI's and Anthropic's protocol, at the same URL.
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The token counts of every answer.
const (
	InputTokens  = 100
	OutputTokens = 20
)

// Request is one call, as the model sees it.
type Request struct {
	Number   int // from 1; a retry is a call too
	Received time.Time
	Provider string // "openai" or "anthropic"
	Model    string
	APIKey   string

	Instructions string
	Schema       json.RawMessage
	Events       []Event     `json:"events"`
	Known        []KnownFact `json:"known_facts"`

	Header http.Header
	Body   string // all that was sent
}

// Event is an event, or a piece of a long one, under its local id.
type Event struct {
	ID, Role, Speaker, Time, Text string
	Citable                       bool
}

// KnownFact is a remembered fact, under its local id.
type KnownFact struct {
	ID, Subject, Key, Text string
}

// Cite proposes quote as a fact, citing the first citable event that holds it.
// If none does, it cites an id that was never shown.
func (r Request) Cite(quote string) Fact {
	fact := Fact{Event: "e0", Quote: quote, Text: quote, Kind: "profile", Importance: 0.8}
	if i := slices.IndexFunc(r.Events, func(e Event) bool { return e.Citable && strings.Contains(e.Text, quote) }); i >= 0 {
		fact.Event = r.Events[i].ID
	}
	return fact
}

// Fact is a proposal, as a model writes it.
type Fact struct {
	Event       string  `json:"event"`
	Quote       string  `json:"quote"`
	Text        string  `json:"text"`
	Kind        string  `json:"kind"`
	Subject     string  `json:"subject"`
	Key         string  `json:"key"`
	Importance  float64 `json:"importance"`
	Contradicts string  `json:"contradicts"`
}

// Reply says what to do with a call. The zero value is a valid answer with no facts.
type Reply struct {
	Facts   []Fact
	Summary string
	// Text, if set, is the model's whole answer instead.
	Text string
	// CutShort and Refused set the reason why the model stopped.
	CutShort, Refused bool

	// Status, if set, fails the call. The error's message quotes the request and the key.
	Status int
	// Body, if set, is the whole HTTP body instead.
	Body string
	// Header adds to the response's. Retry-After-Ms: 1 makes the SDKs retry at once.
	Header http.Header

	// Hang holds the call until the client leaves or the test ends.
	Hang bool
	// Disconnect closes the connection with no response.
	Disconnect bool
}

// Server is a running fake.
type Server struct {
	URL string

	tb     testing.TB
	script func(Request) Reply

	mu    sync.Mutex
	calls []Request
}

// New starts a server that lasts until the test ends. It may run the script
// for several calls at once.
func New(tb testing.TB, script func(Request) Reply) *Server {
	tb.Helper()
	s := &Server{tb: tb, script: script}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /chat/completions", s.handler(openAI{}))
	routes.HandleFunc("POST /v1/chat/completions", s.handler(openAI{}))
	routes.HandleFunc("POST /v1/messages", s.handler(anthropic{}))

	server := httptest.NewServer(routes)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Calls returns the calls that have arrived, whether answered or not.
func (s *Server) Calls() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) record(request Request) Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	request.Number = len(s.calls) + 1
	s.calls = append(s.calls, request)
	return request
}

func (s *Server) handler(p protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client left
		}
		request, err := parse(p, r.Header, body)
		if err != nil {
			s.tb.Errorf("the fake LLM got a request that it cannot read: %v", err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}

		switch reply := s.script(s.record(request)); {
		case reply.Hang:
			select {
			case <-r.Context().Done():
			case <-s.tb.Context().Done():
			}
			panic(http.ErrAbortHandler)
		case reply.Disconnect:
			panic(http.ErrAbortHandler)
		default:
			respond(w, p, request, reply)
		}
	}
}
