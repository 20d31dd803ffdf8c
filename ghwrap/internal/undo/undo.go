// Package undo takes writes back. It folds the records of the writes that a request picks into one step for
// each thing that they changed, judges each step by what GitHub has now, and sends its inverse through a gate.
//
// Each step is journalled with the entries that it undoes before it is sent, which is how a rerun knows it.
package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm/merging"
	"github.com/safegh/safegh/ghwrap/internal/harm/writepolicy"
	"github.com/safegh/safegh/ghwrap/internal/undo/capture"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
	"github.com/safegh/safegh/internal/xdg"
)

// How long one undo waits for another to end.
const lockPatience = time.Minute

// A Door is what the wrapper or the broker gives an undo.
type Door struct {
	// Config is that of each step's gate. If its caller has a UID, only the writes of that user are seen.
	Config gate.Config
	// Token fails for a site that the door has no login for, whatever a record names.
	Token func(context.Context, login.Site) (string, error)
	// Address, if set, rewords a refusal for the door's caller.
	Address func(*decision.Decision) *decision.Decision
}

// Checks returns those that a step has to pass. The rules that judge a write as a new
// deed are left out, and those on the login and on other people's pull requests stay, with the floor's [[writes]].
func Checks(own ...gate.Check) []gate.Check {
	checks := append(gate.ForInverses(own...), writepolicy.LoginCheck(), writepolicy.FloorCheck(xdg.StateDir()))
	return slices.Concat(checks, merging.Checks(), []gate.Check{capture.Check()})
}

// Undo returns the plan for a request. If that has agreed to steps, it carries them out and returns what came of them.
func (d Door) Undo(ctx context.Context, request takeback.Request) (takeback.Plan, error) {
	if len(request.Agreed) > 0 {
		path, err := xdg.StateFile("undo.lock")
		if err != nil {
			return takeback.Plan{}, err
		}
		held, err := lock.Take(ctx, path, lockPatience)
		if err != nil {
			return takeback.Plan{}, fmt.Errorf("another undo has not ended: %w", err)
		}
		defer held.Close()
	}
	entries, err := request.Entries()
	if err != nil {
		return takeback.Plan{}, err
	}
	j := &job{Door: d, marks: takeback.MarksIn(entries), tokens: map[login.Site]string{}, own: map[string]bool{}}
	scope, _ := d.Config.Scope() // a broken policy refuses each step
	j.keep = scope.Policy.Keep()
	entries = slices.DeleteFunc(entries, func(e journal.Entry) bool { return !d.sees(e) })

	var plan takeback.Plan
	picked, others := request.Select(entries, j.isOpen)
	plan.Others = others
	var parts []part
	for _, e := range picked {
		plan.Matched = append(plan.Matched, e.ID)
		parts = append(parts, j.partsOf(e)...)
	}
	j.ownPosts(parts)
	steps := fold(slices.DeleteFunc(parts, j.isTaken))
	j.findOwnPosts(entries, steps)
	if err := j.logIn(ctx, steps); err != nil {
		return plan, err
	}
	if len(request.Agreed) == 0 {
		plan.Steps = j.plan(ctx, steps)
	} else {
		plan.Steps = j.run(ctx, steps, request.Agreed)
	}
	return plan, nil
}

// sees reports whether an entry is a write of the door's caller that may have changed something.
func (d Door) sees(e journal.Entry) bool {
	if uid := d.Config.Caller.UID; uid != nil {
		if e.UID == nil || *e.UID != *uid || e.Client != d.Config.Caller.Client {
			return false
		}
	}
	return slices.Contains([]journal.Outcome{journal.Sent, journal.Unknown, journal.Failed}, e.Outcome)
}

// A job is the work on one request.
type job struct {
	Door
	keep   time.Duration
	marks  takeback.Marks
	tokens map[login.Site]string
	// own has the node IDs of the comments that are no one else's answer, and of the pull requests that go.
	own map[string]bool
}

func (j *job) isTaken(p part) bool { return j.marks.Taken(p.entry.ID, p.key()) }

func (j *job) isOpen(e journal.Entry) bool {
	return slices.ContainsFunc(j.partsOf(e), func(p part) bool { return !j.isTaken(p) })
}

func (j *job) logIn(ctx context.Context, steps []*step) (err error) {
	for _, s := range steps {
		if _, known := j.tokens[s.site]; known || s.status != "" {
			continue
		}
		if j.tokens[s.site], err = j.Token(ctx, s.site); err != nil {
			return err
		}
	}
	return nil
}

// partsOf returns all that a write did, the last part first.
func (j *job) partsOf(e journal.Entry) (parts []part) {
	kept, err := record.Get(e, j.keep)
	switch {
	case e.Outcome == journal.Failed && (err != nil || len(kept.Changes) == 0):
		return nil // with changes, some of a request's mutations were carried out
	case errors.Is(err, record.ErrNone):
		return []part{{entry: e, impossible: "no record of the earlier state is kept"}}
	case err != nil:
		return []part{{entry: e, impossible: err.Error()}}
	}
	for _, change := range slices.Backward(kept.Changes) {
		parts = append(parts, part{entry: e, site: login.Site(kept.Site), change: change})
	}
	for _, what := range kept.Impossible {
		parts = append(parts, part{entry: e, impossible: what})
	}
	if len(parts) == 0 {
		return []part{{entry: e}}
	}
	return parts
}
