package takeback

import (
	"slices"

	"github.com/safegh/safegh/internal/journal"
)

// ReadJournal returns the entries that can concern an undo, newest first.
func ReadJournal() ([]journal.Entry, error) {
	outcomes := []journal.Outcome{journal.Saved, journal.Undone, journal.Sent, journal.Unknown, journal.Failed}
	return journal.Find(journal.Filter{Outcomes: outcomes})
}

// Entries returns those that the request is to be judged by, which the caller may change.
func (r Request) Entries() ([]journal.Entry, error) {
	if onlyPlans := len(r.Agreed) == 0; onlyPlans && r.Journal != nil {
		return slices.Clone(r.Journal), nil
	}
	return ReadJournal()
}

// MeansLast reports whether the request names nothing.
func (r Request) MeansLast() bool { return len(r.IDs) == 0 && r.Session == "" && r.Since.IsZero() }

// Select returns the entries that r picks, and the IDs of those that it would pick if they were the caller's.
// Entries come and go newest first. isOpen says whether one has anything left to take back.
// An entry that is itself an undo is picked only by its ID.
func (r Request) Select(entries []journal.Entry, isOpen func(journal.Entry) bool) ([]journal.Entry, []string) {
	if r.MeansLast() {
		return r.last(entries, isOpen), nil
	}
	named := map[string]bool{}
	for _, id := range r.IDs {
		named[id] = true
	}
	var picked []journal.Entry
	var others []string
	for _, e := range entries {
		isNamed := named[e.ID]
		if len(r.IDs) == 0 {
			isNamed = e.Undoes == ""
		}
		inSession := r.Session == "" || r.Session == e.Session
		switch {
		case !isNamed || !inSession || e.Time.Before(r.Since):
		case r.OwnOnly && !r.owns(e):
			others = append(others, e.ID)
		default:
			picked = append(picked, e)
		}
	}
	return picked, others
}

func (r Request) last(entries []journal.Entry, isOpen func(journal.Entry) bool) []journal.Entry {
	at := slices.IndexFunc(entries, func(e journal.Entry) bool {
		isCandidate := e.Undoes == "" && e.Time.After(r.NewerThan)
		counts := r.Anyones || r.owns(e)
		return isCandidate && counts && isOpen(e)
	})
	if at < 0 {
		return nil
	}
	return entries[at : at+1]
}

// owns reports whether an entry is the caller's. A caller that names
// no session is told from its like by its agent, and under OwnOnly by its folder too.
func (r Request) owns(e journal.Entry) bool {
	if r.Caller.Session != "" || e.Session != "" {
		return e.Session == r.Caller.Session
	}
	return e.Agent == r.Caller.Agent && (e.Dir == r.Caller.Dir || !r.OwnOnly)
}

// Marks holds the journal's word on each step that has been taken, or may have been.
type Marks map[mark]journal.Entry

type mark struct{ entry, step string }

// MarksIn finds them among entries, which come newest first. A step that was itself taken back leaves none.
func MarksIn(entries []journal.Entry) Marks {
	marks := Marks{}
	reversed := map[string]bool{}
	for _, e := range entries {
		counts := isSettled(e) || e.Outcome == journal.Unknown
		if !counts || reversed[e.ID] {
			continue
		}
		for _, id := range e.Undoes.List() {
			reversed[id] = reversed[id] || e.Outcome == journal.Sent
			if !marks.Taken(id, e.Step) {
				marks[mark{entry: id, step: e.Step}] = e
			}
		}
	}
	return marks
}

func isSettled(e journal.Entry) bool { return e.Outcome == journal.Sent || e.Outcome == journal.Undone }

// Taken reports whether a step of the entry with this ID has been taken. The empty step is the whole entry.
func (m Marks) Taken(id, step string) bool { return isSettled(m[mark{entry: id, step: step}]) }

// Doubted returns the entry of such a step that was sent, and may have landed.
func (m Marks) Doubted(id, step string) (journal.Entry, bool) {
	e := m[mark{entry: id, step: step}]
	return e, e.Outcome == journal.Unknown
}
