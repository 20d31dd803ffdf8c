package capture

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

// threadStates says of review threads, by their IDs, whether they are resolved.
type threadStates map[string]bool

// It is as long as an early lookup is good for.
const threadLifetime = 5 * time.Second

// A threadMemory lets a command reply and then resolve, or resolve several threads, on one lookup.
// It is the only earlier state that outlasts a write, and a write to a thread drops that thread's.
type threadMemory struct {
	mu     sync.Mutex
	states threadStates
	until  time.Time
}

func (m *threadMemory) recall() threadStates {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Now().After(m.until) {
		return nil
	}
	return maps.Clone(m.states)
}

func (m *threadMemory) keep(seen threadStates, changed []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(seen) > 0 {
		m.states, m.until = maps.Clone(seen), time.Now().Add(threadLifetime)
	}
	for _, id := range changed {
		delete(m.states, id)
	}
}

// It is the same question for each thread of a pull request, and so can be asked before one is picked.
const threadFields = "...on PullRequest{reviewThreads(first:100){nodes{id isResolved}}" +
	" newest:reviewThreads(last:100){nodes{id isResolved}}}"

// threadState returns whether the step's thread is resolved, if its pull request lists it.
func (s *step) threadState() (resolved, listed bool, err error) {
	if resolved, listed = s.threads[s.about.Node]; listed {
		return resolved, true, nil
	}
	var pr struct {
		ReviewThreads, Newest struct {
			Nodes []struct {
				ID         string
				IsResolved bool
			}
		}
	}
	if err := s.ask(owners.Question{About: s.about, Of: owners.Conversation, Fields: threadFields}, &pr); err != nil {
		return false, false, err
	}
	for _, thread := range slices.Concat(pr.ReviewThreads.Nodes, pr.Newest.Nodes) {
		s.seenThreads[thread.ID] = thread.IsResolved
	}
	resolved, listed = s.seenThreads[s.about.Node]
	return resolved, listed, nil
}

func resolves(after bool) func(*step) {
	return func(s *step) {
		s.changedThreads = append(s.changedThreads, s.about.Node)
		before, listed, err := s.threadState()
		switch {
		case err != nil:
			s.unknown(record.Resolved, err)
		case listed:
			s.add(record.Change{Subject: s.about.Node, Aspect: record.Resolved, Before: onOff(before), After: onOff(after)})
		default:
			s.set(record.Resolved, "", onOff(after))
		}
	}
}

func (s *step) reply() {
	if !s.c.Scope.Brokered {
		_, _, _ = s.threadState() // for the resolving that often follows
	}
	s.post()
}
