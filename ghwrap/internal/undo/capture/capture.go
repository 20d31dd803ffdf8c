// Package capture turns each write that is sent into a [record.Record]: its texts, the values
// that it replaced, and what of it cannot be taken back. It never refuses or fails a write.
//
// A write is read several times by the same code, each time with more to go on. The first reading
// only collects its questions for the gate's lookup, the next has their answers, and the last has
// GitHub's answer to the write as well. mutations.go and routes.go say what each write does.
package capture

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

const (
	// A question can lead to another, as when a label is not on the first page of its repository's.
	maxFollowUps = 2
	// How long a write waits for such questions, before it is sent and again after.
	followUpPatience = 5 * time.Second
)

// Check returns the check, which goes after all that can refuse a write.
func Check() gate.Check {
	threads := new(threadMemory)
	asks := func(c *gate.Case) []owners.Question {
		if !isKept(c) {
			return nil
		}
		return read(c, threads.recall(), nil).unasked
	}
	claim := func(ctx context.Context, c *gate.Case, source gate.Source) gate.Claim {
		if c.DryRun {
			return gate.Claim{}
		}
		w := &witness{c: c, source: source, memory: threads, threads: threads.recall()}
		if isKept(c) {
			w.found = w.readFully(ctx, nil)
			w.remember()
		}
		return gate.Claim{Witness: w, Settle: w.settle}
	}
	return gate.Check{Asks: asks, Expects: threads.expect, Claim: claim}
}

func isKept(c *gate.Case) bool {
	return !c.DryRun && c.Write.Malformed == "" && c.Scope.Policy.Keep() > 0
}

// A witness follows one write.
type witness struct {
	c       *gate.Case
	source  gate.Source
	memory  *threadMemory
	threads threadStates // as they were before the write
	found   *reading     // nil if nothing is kept
	stored  *record.Record
	doubted bool // its outcome was unknown
}

// readFully reads the write, and asks what the gate's lookup has left open.
func (w *witness) readFully(ctx context.Context, got *result) *reading {
	ctx, cancel := context.WithTimeout(ctx, followUpPatience)
	defer cancel()
	found := read(w.c, w.threads, got)
	for range maxFollowUps {
		if len(found.unasked) == 0 {
			break
		}
		w.source.Ask(ctx, found.unasked...)
		found = read(w.c, w.threads, got)
	}
	return found
}

// remember keeps the threads' states for the rest of the command. A broker serves many commands, and so keeps none.
func (w *witness) remember() {
	if !w.c.Scope.Brokered {
		w.memory.keep(w.found.seenThreads, w.found.changedThreads)
	}
}

func (w *witness) Describe(r *gate.Record) {
	if w.found != nil {
		r.Change = w.found.line()
	}
}

// Sending stores what the write is to do, so that it can be taken back even if no answer comes.
func (w *witness) Sending(r *gate.Record) {
	w.store(r.Entry, cmp.Or(w.found, new(reading))) // where nothing is kept, this clears what was
}

func (w *witness) Answered(ctx context.Context, r *gate.Record, answer []byte) {
	switch {
	case w.found == nil:
	case r.Refusal != nil: // it may have been for a credential that only the next gate knows
		r.Change = ""
		w.store(r.Entry, new(reading))
	case r.Outcome == journal.Unknown:
		w.doubted = true
	default:
		w.found = w.readFully(ctx, &result{sent: r.Outcome == journal.Sent, body: answer})
		r.Change = w.found.line()
		w.store(r.Entry, w.found)
	}
	if r.Outcome == journal.Sent && r.Refusal == nil {
		r.URL = w.link(r.URL)
	}
}

// settle completes the record of a write whose answer was lost, once it has been read back.
func (w *witness) settle(r *gate.Record) {
	if w.doubted && r.Outcome == journal.Sent {
		w.store(r.Entry, w.readFully(context.Background(), &result{sent: true, readBackAt: r.URL}))
	}
}

// store gives up in silence: a write that has no record is shown as one that cannot be taken back.
func (w *witness) store(e journal.Entry, found *reading) {
	r := &record.Record{
		ID: e.ID, Time: e.Time, Site: string(w.c.Write.Site),
		Texts: found.texts, Changes: found.changes, Impossible: found.impossible,
	}
	if reflect.DeepEqual(w.stored, r) { // the answer has told nothing new
		return
	}
	if record.Put(new(*r), w.c.Scope.Policy.Keep()) == nil { // a copy, since Put gives it a version
		w.stored = r
	}
}
