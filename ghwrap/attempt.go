package ghwrap

import (
	"slices"
	"sync"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/journal"
)

// An Attempt is one write that reached the gate.
type Attempt struct {
	journal.Entry
	// Refusal is set if a rule stopped the write.
	Refusal *Decision
	// Request shows what would have been sent. It is set in a dry run, where a
	// write that passes has no outcome.
	Request string
	// Check is a command that shows whether the write landed.
	Check string
	// Tolerable marks a REST failure. gh expects some, such as a branch that is already gone.
	Tolerable bool

	fingerprint string // the same for a retry
}

// Attempts returns the writes so far, less those whose retry succeeded.
func (g *Gate) Attempts() []Attempt { return g.ledger.list() }

// A ledger is what became of one command's writes. It keeps none of their bodies.
type ledger struct {
	mu        sync.Mutex
	attempts  []Attempt
	previewed bool
}

// add reports whether the record counts. Of a dry run only the first write does:
// what a command does after that one has failed is of no interest.
func (l *ledger) add(record *gate.Record) bool {
	a := Attempt{
		Entry: record.Entry, Refusal: record.Refusal, Request: record.Preview,
		Check: record.Check, Tolerable: record.Tolerable,
	}
	if record.Write != nil {
		a.fingerprint = record.Write.Fingerprint
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if a.Request != "" && l.previewed {
		return false
	}
	l.previewed = l.previewed || a.Request != ""
	if a.Outcome == journal.Sent {
		l.attempts = slices.DeleteFunc(l.attempts, a.retries)
	}
	l.attempts = append(l.attempts, a)
	return true
}

// retries reports whether a is the very write that an earlier attempt did not get through.
func (a Attempt) retries(earlier Attempt) bool {
	unsettled := earlier.Outcome == journal.Unknown || earlier.Outcome == journal.Failed
	return unsettled && a.fingerprint != "" && a.fingerprint == earlier.fingerprint
}

// amend replaces an attempt's entry with a later one of the same ID.
func (l *ledger) amend(entry journal.Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.attempts {
		if l.attempts[i].ID == entry.ID {
			l.attempts[i].Entry = entry
		}
	}
}

func (l *ledger) list() []Attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]Attempt{}, l.attempts...)
}

// Unsure reports whether the last write was sent and its outcome is unknown.
//
// Deprecated: With concurrent writes the last one may be another's. Look for an [UnknownOutcome] instead.
func (g *Gate) Unsure() bool {
	_, unsure := g.lastUnknown()
	return unsure
}

// Confirm records that the last write, whose outcome was unknown, was read back at url.
//
// Deprecated: Use [UnknownOutcome.Confirm].
func (g *Gate) Confirm(url string) {
	if last, unsure := g.lastUnknown(); unsure {
		g.confirm(last.Entry, url)
	}
}

func (g *Gate) lastUnknown() (last Attempt, ok bool) {
	if attempts := g.Attempts(); len(attempts) > 0 {
		last = attempts[len(attempts)-1]
	}
	return last, last.Outcome == journal.Unknown
}

func (g *Gate) confirm(entry journal.Entry, url string) { g.ledger.amend(g.core.Confirm(entry, url)) }
