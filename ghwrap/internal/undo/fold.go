package undo

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/undo/aspect"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

// A part is one thing that a write did: a change, something that has no inverse, or neither if it did nothing.
type part struct {
	entry      journal.Entry
	site       login.Site
	change     record.Change
	impossible string
}

// key is the same for all changes of one value. Posting a comment and editing it are two of those.
func (p part) key() string {
	value := p.change.Aspect
	if value == record.Posted {
		value = record.Body
	}
	return digest(string(p.site), identity(p.change.Subject), string(value), p.change.Item, p.impossible)
}

func digest(words ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", words))
	return fmt.Sprintf("%x", sum[:8])
}

// A step is a run of changes to one value, each of which began where the one before it ended.
// Its change leads from the oldest one's Before to the newest one's After.
type step struct {
	part
	entries []journal.Entry // newest first
	// status is set, with a reason, if the records alone decide it.
	status takeback.Status
	reason string
}

func (s *step) ids() (ids []string) {
	for _, e := range s.entries {
		ids = append(ids, e.ID)
	}
	return slices.Compact(ids)
}

// fold returns the steps that take parts back. Both go newest first.
func fold(parts []part) []*step {
	var steps []*step
	latest := map[string]*step{} // the step that an older change of the same value could extend
	for _, p := range parts {
		later := latest[p.key()]
		if later != nil && later.follows(p.change) {
			later.extend(p)
			if later.change.Aspect == record.Ref && later.change.Before == "" {
				// A new branch goes only after what was built on it, such as its pull request.
				steps = append(slices.DeleteFunc(steps, func(s *step) bool { return s == later }), later)
			}
			continue
		}
		s := &step{part: p, entries: []journal.Entry{p.entry}}
		switch {
		case p.impossible != "":
			s.status, s.reason = takeback.Skipped, p.impossible
		case p.change.Aspect == "":
			s.status, s.reason = takeback.Needless, "it changed nothing"
		case later != nil && later.change.Before == p.change.Before:
			s.status, s.reason = takeback.Needless, "another write had taken it back"
		case later != nil:
			s.status, s.reason = takeback.Skipped, "another write changed it afterwards"
		}
		if p.change.Aspect != "" {
			latest[p.key()] = s
		}
		steps = append(steps, s)
	}
	cancelOut(steps)
	return steps
}

// follows reports whether the step began where an older change ended.
func (s *step) follows(older record.Change) bool { return s.change.Before == older.After }

func (s *step) extend(older part) {
	after := s.change.After
	s.change, s.change.After = older.change, after // the oldest knows what has to return
	s.entries = append(s.entries, older.entry)
}

// settledByMerge is what cannot be taken back, and need not be, once a pull request is merged.
var settledByMerge = []record.Aspect{record.Opened, record.Reviewed, record.Draft, record.Base, record.AutoMerge}

// where names what the part changed, such as acme/widgets#7.
func (p part) where() string { return cmp.Or(p.change.Where, p.entry.Target) }

// place is the same for all changes to one issue or pull request.
func (p part) place() string { return string(p.site) + " " + strings.ToLower(p.where()) }

// cancelOut settles the steps that the same writes have made pointless.
func cancelOut(steps []*step) {
	about := map[record.Aspect]map[string]*step{record.Opened: {}, record.Merged: {}, record.RemovedComment: {}}
	merged := map[string]bool{} // by place, since a review's record does not have its pull request's ID
	for _, s := range steps {
		if s.change.Aspect == record.Merged {
			merged[s.place()] = s.where() != ""
		}
		switch c := s.change; c.Aspect {
		case record.Opened, record.Merged:
			about[c.Aspect][identity(c.Subject)] = s
		case record.RemovedComment:
			about[c.Aspect][identity(c.Item)] = s
		default:
		}
	}
	for _, s := range steps {
		c := s.change
		removal := about[record.RemovedComment][identity(c.Subject)]
		isClosing := c.Aspect == record.State && strings.HasPrefix(c.After, "CLOSED")
		isMerged := about[record.Merged][identity(c.Subject)] != nil
		if c.Aspect == record.Reviewed {
			isMerged = merged[s.place()]
		}
		switch {
		case s.status != "":
		case removal != nil && c.Aspect != record.RemovedComment:
			s.status, s.reason = takeback.Needless, "these writes deleted the comment"
			removal.goBackBefore(c)
		case isClosing && about[record.Opened][identity(c.Subject)] != nil:
			s.status, s.reason = takeback.Needless, "these writes opened it, so it stays closed"
		case isMerged && slices.Contains(settledByMerge, c.Aspect):
			s.status, s.reason = takeback.Needless, "these writes merged it, which has a step of its own"
		case c.Before == c.After:
			s.status, s.reason = takeback.Needless, "these writes left it as it was"
		}
	}
}

// goBackBefore has a deleted comment return as it was before an earlier change of its text.
func (s *step) goBackBefore(earlier record.Change) {
	isText := earlier.Aspect == record.Body || earlier.Aspect == record.Posted
	if !isText || !s.follows(earlier) {
		return
	}
	s.change.Before = earlier.Before
	if earlier.Aspect == record.Posted {
		s.status, s.reason = takeback.Needless, "these writes posted the comment"
	}
}

// shown returns the step as far as its records describe it.
func (s *step) shown() takeback.Step {
	c := s.change
	shown := takeback.Step{
		Key: digest(append(s.ids(), s.key(), c.Before, c.After)...), Entries: s.ids(), Time: s.entry.Time,
		Where: s.where(), Exactness: takeback.Exact, Status: s.status, Reason: s.reason,
		Says: "take back " + cmp.Or(s.entry.Change, s.entry.Action),
	}
	switch {
	case s.impossible != "":
		shown.Exactness = takeback.Impossible
	case aspect.ExactnessOf(c.Aspect) == takeback.Partial:
		shown.Exactness = takeback.Partial
	}
	return shown
}
