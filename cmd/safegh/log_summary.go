package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
)

// These keep a summary to one screen.
const (
	summaryLines    = 24 // for the sessions and their places
	summarySessions = summaryLines / 2
	summaryWaiting  = 5
	summaryExcerpt  = 50 // characters
)

// A logSummary is what each session did, the latest first, and what waits for the user.
type logSummary struct {
	Sessions []*sessionSummary `json:"sessions"`
	Waiting  []waitingWrite    `json:"waiting"`

	inboxErr error
}

// A sessionSummary has the folder and the branch of the session's latest entry.
type sessionSummary struct {
	Session  string                  `json:"session"`
	Agent    string                  `json:"agent"`
	Dir      string                  `json:"dir"`
	Branch   string                  `json:"branch"`
	Last     time.Time               `json:"last"`
	Outcomes map[journal.Outcome]int `json:"outcomes"`
	Places   []*placeSummary         `json:"places"`

	byTarget map[string]*placeSummary
	held     map[string]bool // the inbox's IDs of the refused writes
}

// A placeSummary counts the writes that were sent to one target.
type placeSummary struct {
	Target string         `json:"target"`
	Writes int            `json:"writes"`
	Kinds  map[string]int `json:"kinds"`
	Change string         `json:"change"` // the latest
}

type waitingWrite struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Action  string `json:"action"`
	Target  string `json:"target"`
	Rule    string `json:"rule"`
}

// summarize takes entries newest first. Those with no session are grouped by agent.
func summarize(ctx context.Context, entries []journal.Entry, filter journal.Filter) logSummary {
	s := logSummary{Sessions: []*sessionSummary{}}
	sessions := map[journal.Origin]*sessionSummary{}
	for _, e := range entries {
		key := journal.Origin{Session: e.Session}
		if e.Session == "" {
			key.Agent = e.Agent
		}
		if sessions[key] == nil {
			sessions[key] = &sessionSummary{
				Session: e.Session, Agent: e.Agent, Dir: e.Dir, Branch: e.Branch, Last: e.Time,
				Outcomes: map[journal.Outcome]int{}, Places: []*placeSummary{}, byTarget: map[string]*placeSummary{},
				held: map[string]bool{},
			}
			s.Sessions = append(s.Sessions, sessions[key])
		}
		sessions[key].add(e)
	}
	s.Waiting, s.inboxErr = waitingWrites(ctx, filter)
	return s
}

func (s *sessionSummary) add(e journal.Entry) {
	// A held write is logged as refused again when it is repeated, stopped or rejected, and is still one write.
	if e.Outcome == journal.Refused && e.Held != "" {
		if s.held[e.Held] {
			return
		}
		s.held[e.Held] = true
	}
	s.Outcomes[e.Outcome]++
	if e.Outcome != journal.Sent {
		return
	}
	target := mainTargets(e)
	place := s.byTarget[target]
	if place == nil {
		place = &placeSummary{Target: target, Kinds: map[string]int{}}
		s.byTarget[target] = place
		s.Places = append(s.Places, place)
	}
	place.Writes++
	place.Change = cmp.Or(place.Change, e.Change)
	for _, kind := range e.Kinds.Names() {
		place.Kinds[kind]++
	}
}

// mainTargets leaves out a repository that is named beside its own issue, as that of a label is.
// Where the target is only a repository, the link may say which issue it was.
func mainTargets(e journal.Entry) string {
	_, notRepository := repo.Parse(e.Target, "")
	if number := repo.NumberInLink(e.URL); number != 0 && notRepository == nil {
		return fmt.Sprintf("%s#%d", e.Target, number)
	}
	isImplied := func(target string) bool { return strings.Contains(e.Target, target+"#") }
	return strings.Join(slices.DeleteFunc(e.Targets(), isImplied), ", ")
}

func (s logSummary) print() {
	screen := newScreen()
	shown := s.Sessions[:min(len(s.Sessions), summarySessions)]
	if len(shown) == 0 {
		stdout.Println("The log has no entries to show.")
	}
	for _, session := range shown {
		stdout.Println(screen.table([][]cell{session.heading()})[0])
		room := summaryLines/len(shown) - 1
		printIndented(screen, session.placeRows(room))
	}
	if left := len(s.Sessions) - len(shown); left > 0 {
		stdout.Printf("… and %s; --json has them all.\n", counted(left, "earlier session"))
	}
	stdout.Println()
	s.printWaiting(screen)
}

func (s logSummary) printWaiting(screen screen) {
	switch {
	case s.inboxErr != nil:
		stdout.Println("The inbox could not be read: " + printable.Line(s.inboxErr.Error()))
		return
	case len(s.Waiting) == 0:
		stdout.Println("Nothing waits in the inbox.")
		return
	}
	stdout.Println(screen.paint(yellow, "Waiting in safegh inbox: "+counted(len(s.Waiting), "write")))
	var rows [][]cell
	for _, w := range s.Waiting[:min(len(s.Waiting), summaryWaiting)] {
		rows = append(rows, []cell{{w.ID, cyan}, excerpt(w.Action), excerpt(w.Target), {w.Rule, dim}})
	}
	printIndented(screen, rows)
	if left := len(s.Waiting) - len(rows); left > 0 {
		stdout.Printf("  … and %d more\n", left)
	}
}

func printIndented(s screen, rows [][]cell) {
	for _, line := range s.table(rows) {
		stdout.Println("  " + line)
	}
}

func excerpt(text string) cell { return cell{text: printable.Excerpt(text, summaryExcerpt)} }

func (s *sessionSummary) heading() []cell {
	var counts []string
	for _, outcome := range journal.Outcomes() {
		if n := s.Outcomes[outcome]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	where := s.Dir
	if s.Branch != "" {
		where += " (" + s.Branch + ")"
	}
	return []cell{
		{s.Agent + " " + cmp.Or(s.Session, "(no session)"), bold},
		{text: strings.Join(counts, ", ")},
		{s.Last.Local().Format(timeLayout), dim},
		{where, dim},
	}
}

// placeRows returns at most room rows. The last one stands for all the places that have no other.
func (s *sessionSummary) placeRows(room int) [][]cell {
	places := s.Places
	if len(places) > room {
		places = append(slices.Clone(places[:room-1]), mergePlaces(places[room-1:]))
	}
	var rows [][]cell
	for _, place := range places {
		var counts []string
		for _, kind := range slices.Sorted(maps.Keys(place.Kinds)) {
			if n := place.Kinds[kind]; n < place.Writes {
				kind += fmt.Sprintf(" (%d)", n)
			}
			counts = append(counts, kind)
		}
		what := counted(place.Writes, "write")
		if len(counts) > 0 {
			what += ": " + strings.Join(counts, ", ")
		}
		rows = append(rows, []cell{excerpt(place.Target), {text: what}, excerpt(place.Change)})
	}
	return rows
}

func mergePlaces(places []*placeSummary) *placeSummary {
	merged := &placeSummary{Kinds: map[string]int{}}
	repositories := map[string]bool{}
	for _, place := range places {
		repository, _, _ := strings.Cut(place.Target, "#")
		repositories[repository] = true
		merged.Writes += place.Writes
		for kind, n := range place.Kinds {
			merged.Kinds[kind] += n
		}
	}
	merged.Target = counted(len(places), "place") + " in " + strings.Join(slices.Sorted(maps.Keys(repositories)), ", ")
	return merged
}

// waitingWrites returns the items of the inbox that are the filter's session's and on its repository,
// oldest first. One that was held before the filter's time waits all the same.
func waitingWrites(ctx context.Context, filter journal.Filter) ([]waitingWrite, error) {
	filter = journal.Filter{Session: filter.Session, Repo: filter.Repo, Kinds: filter.Kinds}
	items, err := inbox.Mine(ctx)
	waiting := []waitingWrite{}
	for _, it := range items {
		if filter.Picks(&journal.Entry{Origin: it.Origin, Target: it.Target, Kinds: it.Kinds}) {
			waiting = append(waiting,
				waitingWrite{ID: it.ID, Session: it.Session, Action: it.Action, Target: it.Target, Rule: it.Rule})
		}
	}
	return waiting, err
}
