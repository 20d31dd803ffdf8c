package duplicate

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/journal"
)

// errInFlight means that another command is sending what may be the same post.
var errInFlight = errors.New("it is in flight")

// A flight is one write's claim on its posts, from before it is sent until its outcome is known.
type flight struct {
	store  store
	name   string
	dryRun bool
	marks  []mark
	land   func() // gives up its lock, and is nil while it holds none
}

func newFlight(s store, dryRun bool) *flight {
	return &flight{store: s, name: rand.Text(), dryRun: dryRun}
}

// claim notes that a post is about to be sent, and returns the earlier notes that concern it.
// If exclusive is set and one of those is in flight, it notes nothing and fails with errInFlight.
func (f *flight) claim(ctx context.Context, m mark, exclusive bool) (earlier []note, err error) {
	blocked := false
	add := func(notes []note) []note {
		for _, n := range notes {
			if n.concerns(m) && n.Flight != f.name {
				earlier = append(earlier, n)
			}
		}
		blocked = exclusive && slices.ContainsFunc(earlier, func(n note) bool { return n.State == flying })
		if blocked {
			return notes
		}
		return append(notes, note{mark: m, State: flying, At: time.Now(), Flight: f.name})
	}
	if err := f.change(ctx, m, add); err != nil {
		return nil, err
	}
	if blocked {
		return nil, errInFlight
	}
	if !f.dryRun {
		f.marks = append(f.marks, m)
	}
	return earlier, nil
}

// change is [store.update], except that a dry run stores nothing.
func (f *flight) change(ctx context.Context, m mark, change func([]note) []note) (err error) {
	if f.dryRun {
		notes, _, err := f.store.read(ctx, m)
		change(notes)
		return err
	}
	if f.land == nil {
		if f.land, err = f.store.takeOff(ctx, f.name); err != nil {
			return err
		}
	}
	return f.store.update(ctx, m, change)
}

// settle notes what became of the write, and ends the flight. A note that cannot be
// changed reads as an unknown outcome, which only makes the next sender more careful.
func (f *flight) settle(record *gate.Record) {
	for _, m := range f.marks {
		_ = f.store.update(context.Background(), m, func(notes []note) []note { return f.settled(notes, m, record) })
	}
	if f.land != nil {
		f.land()
		f.land = nil
	}
}

func (f *flight) settled(notes []note, m mark, record *gate.Record) []note {
	notes = slices.DeleteFunc(notes, func(n note) bool { return n.mark == m && n.Flight == f.name })
	now := time.Now()
	switch {
	case record.Outcome == journal.Sent:
		notes = slices.DeleteFunc(notes, func(n note) bool { return n.mark == m && n.State != flying })
		return append(notes, note{mark: m, State: sent, At: now, ShownBy: now.Add(listingDelay)})
	case record.Outcome == journal.Unknown:
		return append(notes, note{mark: m, State: unknown, At: now, ShownBy: now.Add(lateness)})
	case record.Outcome == journal.Failed && record.Write.API == write.GraphQL:
		// An error may be of another mutation in the request, or of a field of the answer.
		return append(notes, note{mark: m, State: sent, At: now})
	}
	return notes
}
