package app

import (
	"slices"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// signals wakes this process's goroutines that wait on a scope. Other replicas are not told, so waiters also poll.
type signals struct {
	mu        sync.Mutex
	listeners map[store.ScopeID][]chan struct{}
	count     int
}

// pollPause is how long a waiter leaves between polls: longer when there are many, so that they make a thousand a second at most.
func (s *signals) pollPause() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(replicaCheck, time.Duration(s.count)*time.Millisecond)
}

func (s *signals) listen(id store.ScopeID) (fired <-chan struct{}, stop func()) {
	listener := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listeners == nil {
		s.listeners = map[store.ScopeID][]chan struct{}{}
	}
	s.listeners[id] = append(s.listeners[id], listener)
	s.count++
	return listener, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.count--
		s.listeners[id] = slices.DeleteFunc(s.listeners[id], func(c chan struct{}) bool { return c == listener })
		if len(s.listeners[id]) == 0 {
			delete(s.listeners, id)
		}
	}
}

func (s *signals) fire(id store.ScopeID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, listener := range s.listeners[id] {
		nudge(listener)
	}
}

// nudge leaves a signal in a buffered channel, unless one is already there.
func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
