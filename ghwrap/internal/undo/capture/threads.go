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

func threadQuestion(about owners.Subject) owners.Question {
	return owners.Question{About: about, Of: owners.Conversation, Fields: threadFields}
}

type threadListing struct {
	ReviewThreads, Newest struct {
		Nodes []struct {
			ID         string
			IsResolved bool
		}
	}
}

func (l threadListing) states() threadStates {
	states := threadStates{}
	for _, thread := range slices.Concat(l.ReviewThreads.Nodes, l.Newest.Nodes) {
		states[thread.ID] = thread.IsResolved
	}
	return states
}

// expect has the lookup for a batch of writes, which are all on one pull request, list its threads.
func (m *threadMemory) expect(scope owners.Scope, ids []string) ([]owners.Question, func(owners.Facts)) {
	if len(ids) == 0 || scope.Policy.Keep() == 0 {
		return nil, func(owners.Facts) {}
	}
	q := threadQuestion(owners.Subject{Node: ids[0]})
	return []owners.Question{q}, func(facts owners.Facts) {
		var pr threadListing
		if facts.Answer(q, &pr) == nil {
			m.keep(pr.states(), nil)
		}
	}
}

// threadState returns whether the step's thread is resolved, if its pull request lists it.
func (s *step) threadState() (resolved, listed bool, err error) {
	if resolved, listed = s.threads[s.about.Node]; listed {
		return resolved, true, nil
	}
	var pr threadListing
	if err := s.ask(threadQuestion(s.about), &pr); err != nil {
		return false, false, err
	}
	maps.Copy(s.seenThreads, pr.states())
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
