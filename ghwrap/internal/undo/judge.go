package undo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/undo/aspect"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
	"github.com/safegh/safegh/owners"
)

const (
	// Each lookup has a deadline of its own, so a long plan takes many.
	stepsPerLookup = 20
	// A longer text than this is not whole in a step's one line.
	shortText = 100
)

// A verdict is a step as it is shown, with its inverse if it is ready.
type verdict struct {
	takeback.Step
	inverse aspect.Step
}

// plan judges each step as if those before it had been taken.
func (j *job) plan(ctx context.Context, steps []*step) (shown []takeback.Step) {
	remade := map[string]bool{} // the names of labels
	for batch := range slices.Chunk(steps, stepsPerLookup) {
		facts := j.read(ctx, batch...)
		for _, s := range batch {
			found := j.judge(s, facts[s.site])
			label := strings.ToLower(s.change.Item)
			if s.change.Aspect == record.RemovedLabel && found.Status == takeback.Ready {
				remade[label] = true
			}
			if s.change.Aspect == record.Label && s.status == "" && remade[label] && found.Status == takeback.Skipped {
				found.Step = found.With(takeback.Ready, "")
			}
			j.note(s, found.Status)
			shown = append(shown, found.Step)
		}
	}
	return shown
}

// read asks GitHub how the steps' subjects stand now.
func (j *job) read(ctx context.Context, steps ...*step) map[login.Site]owners.Facts {
	questions := map[login.Site][]owners.Question{}
	for _, s := range steps {
		if s.status == "" {
			questions[s.site] = append(questions[s.site], aspect.Question(s.change))
		}
	}
	facts := map[login.Site]owners.Facts{}
	for site, asked := range questions {
		resolver := owners.NewResolver(site, site.Client("token "+j.tokens[site], j.Config.Lookups))
		facts[site] = resolver.Facts(ctx, nil, asked...)
	}
	return facts
}

// judge lets a step go ahead only if its subject is just as the writes left it.
func (j *job) judge(s *step, facts owners.Facts) verdict {
	found := verdict{Step: s.shown()}
	if s.status != "" {
		return found
	}
	c := s.change
	present, err := aspect.Value(facts, aspect.Question(c), c)
	inverse, noInverse := aspect.Restore(c, facts)
	if noInverse == nil {
		found.inverse, found.Says = inverse, inverse.Says
	}
	obstacle := aspect.Obstacle(c, facts, func(id string) bool { return j.own[identity(id)] })
	switch {
	case owners.IsNotFound(err):
		found.Step = found.With(takeback.Skipped, "it no longer exists")
	case err != nil:
		found.Step = found.With(takeback.Failed, "its present state cannot be read: "+err.Error())
	case present == c.Before:
		found.Step = found.With(takeback.Needless, "it is as it was before")
	case errors.Is(noInverse, aspect.ErrImpossible):
		found.Step, found.Exactness = found.With(takeback.Skipped, noInverse.Error()), takeback.Impossible
	case obstacle != "":
		found.Step = found.With(takeback.Skipped, obstacle)
	case present != c.After:
		found.Step = found.With(takeback.Skipped, "it has been changed since")
	case noInverse != nil:
		found.Step = found.With(takeback.Skipped, noInverse.Error())
	default:
		found.Status, found.Text = takeback.Ready, returningText(c)
	}
	return found
}

func returningText(c record.Change) string {
	isText := c.Aspect == record.Body || c.Aspect == record.RemovedComment
	isLong := len(c.Before) > shortText || strings.Contains(c.Before, "\n")
	if isText && isLong {
		return c.Before
	}
	return ""
}

// note lets later steps count on what this one has closed, or will.
func (j *job) note(s *step, status takeback.Status) {
	goes := status == takeback.Ready || status == takeback.Done
	if s.change.Aspect == record.Opened && goes {
		j.own[s.change.Subject] = true
	}
}

// findOwnPosts notes what has been posted through safegh since the oldest post that is to go, by the
// steps' own sessions or by any undo. None of that is an answer. Writes with no session ID share no session.
func (j *job) findOwnPosts(entries []journal.Entry, steps []*step) {
	sessions := map[string]bool{}
	awaited := map[string]bool{}
	for _, s := range steps {
		if s.change.Aspect == record.Posted || s.change.Aspect == record.Opened {
			oldest := s.entries[len(s.entries)-1]
			sessions[oldest.Session] = oldest.Session != ""
			awaited[oldest.ID] = true
		}
	}
	for _, e := range entries {
		if len(awaited) == 0 {
			return
		}
		delete(awaited, e.ID)
		if sessions[e.Session] || e.Undoes != "" {
			j.ownPosts(j.partsOf(e))
		}
	}
}

// ownPosts counts the comments and reviews among parts as the caller's own.
func (j *job) ownPosts(parts []part) {
	for _, p := range parts {
		if p.change.Aspect == record.Posted || p.change.Aspect == record.Reviewed {
			j.own[identity(p.change.Subject)] = true
		}
	}
}
