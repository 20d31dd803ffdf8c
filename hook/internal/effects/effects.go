// Package effects carries out what the rules ask for: it counts calls, closes turns,
// releases stale locks and saves uncommitted work.
package effects

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/hook/internal/session"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/seen"
	"github.com/safegh/safegh/internal/textfile"
)

// Apply does what a judgement asks for, and returns the answer to the event.
func Apply(ctx context.Context, e event.Event, judgement rules.Judgement) *decision.Decision {
	asked := judgement.Effects
	var outcome rules.Outcome
	if e.Echo {
		return judgement.After(outcome)
	}
	if asked.Count != "" {
		outcome.Calls, outcome.CountErr = countCall(ctx, e, asked.Count)
	}
	if asked.ResetCount {
		_ = session.Update(e, func(s *session.State) { s.Calls = nil }) // a failure shows at the next call
	}
	if asked.EndTurn != nil {
		outcome.TurnEnded = endTurn(ctx, e, *asked.EndTurn)
	}
	for _, lock := range asked.Locks {
		if report := release(e, lock); report != "" {
			outcome.LockReports = append(outcome.LockReports, report)
		}
	}

	d := judgement.After(outcome)
	if asked.Save != nil && !isDenied(d) {
		d = save(ctx, e, judgement, d)
	}
	if goesAhead := d == nil || d.Verdict >= decision.Warn; goesAhead {
		remember(ctx, e, asked.Memory)
	}
	return d
}

// countCall returns how many calls the session has made since the last prompt, or the last commit in root.
func countCall(ctx context.Context, e event.Event, root string) (calls int, err error) {
	err = session.Update(e, func(s *session.State) {
		// HEAD is read under the lock, or a slow call could put an older one back.
		head := checkout.Head(ctx, root)
		if s.Calls == nil || (head != s.Head && len(checkout.CommitsSince(ctx, root, s.Head)) > 0) {
			s.Calls = map[string]int{}
		}
		s.Head, s.Guarded = head, root
		s.Calls[e.Channel]++
		for _, n := range s.Calls {
			calls = max(calls, n)
		}
	})
	return calls, err
}

// endTurn reports whether it closed the turn. One stop can reach the hook twice, and only the first does.
func endTurn(ctx context.Context, e event.Event, turn rules.Turn) bool {
	wasOpen := false
	err := session.Update(e, func(s *session.State) {
		wasOpen = s.Since.Equal(turn.Since)
		s.Changed, s.Since, s.Base = nil, time.Now(), checkout.Head(ctx, e.Dir)
	})
	return err == nil && wasOpen
}

// release removes a stale lock, and journals and returns what became of it. It returns "" if somebody else was first.
func release(e event.Event, lock rules.Lock) string {
	err := lock.Err
	if err == nil {
		if text, readErr := textfile.ReadFile(lock.Path); readErr != nil || !bytes.Equal(text, lock.Text) {
			return ""
		}
		err = os.Remove(lock.Path)
	}
	entry := journal.Entry{Action: e.Agent + " release lock", Target: lock.Path, Rule: decision.StaleLock}
	entry.Origin = e.Origin()
	switch {
	case errors.Is(err, os.ErrNotExist):
		return ""
	case err != nil:
		entry.Outcome, entry.Detail = journal.Warned, fmt.Sprintf("the lock %s is left as it is: %v", lock.Path, err)
	default:
		entry.Outcome, entry.Detail = journal.Cleaned, fmt.Sprintf("released the lock %s, which %s", lock.Path, lock.Holder)
	}
	_ = journal.Append(&entry) // the agent is told as well
	return entry.Detail
}

// remember passes over errors: what is not remembered is denied later, with a hint.
func remember(ctx context.Context, e event.Event, memory rules.Memory) {
	if len(memory.DryRuns) > 0 {
		_ = seen.Add(rules.DryRunScope(e), memory.DryRuns, time.Now())
	}
	if memory.Guarded == "" && len(memory.Changed) == 0 && !memory.BeginTurn {
		return
	}
	_ = session.Update(e, func(s *session.State) {
		s.Guarded = cmp.Or(memory.Guarded, s.Guarded)
		s.Changed = append(s.Changed, memory.Changed...)
		// Another call may have begun the turn meanwhile, and only a prompt begins it anew.
		if memory.BeginTurn && (e.Kind == event.Prompt || s.Since.IsZero()) {
			s.Since, s.Base = time.Now().Add(-rules.ClockSlack), checkout.Head(ctx, e.Dir)
		}
	})
}
