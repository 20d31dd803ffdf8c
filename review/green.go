package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review/internal/overview"
)

// ErrNotGreen ends a wait that is over, when what it waited for is not known to be fine.
var ErrNotGreen = errors.New("not green")

// A sight is what one look of a wait has found.
type sight struct {
	Status
	checks   []Check
	unread   []Unread
	verdicts []verdict
	reviewed bool // the awaited review is there
}

// judge returns the result of a wait that is over.
func (w *watch) judge() error {
	var faults []string
	if w.goal.Green {
		faults = w.seen.faults(w.goal)
	} else if w.goal.Checks && w.seen.State == "OPEN" {
		// Nothing shows that they have finished.
		faults = sentences(filter(w.seen.unread, Unread.isOfChecks))
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrNotGreen, strings.Join(faults, "; "))
}

// faults says why a goal is not green.
func (s sight) faults(goal Goal) (faults []string) {
	if s.State == "CLOSED" {
		return []string{"the pull request was closed without a merge"}
	}
	if failing := filter(s.checks, Check.hasFailed); len(failing) > 0 {
		faults = append(faults, "not passed: "+nameChecks(failing))
	}
	if goal.Checks {
		faults = append(faults, s.doubtsOnChecks()...)
	}
	if goal.Review && !s.reviewed {
		faults = append(faults, "the head does not have the review that was awaited")
	}
	return append(faults, s.objections()...)
}

func (s sight) doubtsOnChecks() []string {
	doubts := sentences(s.unread)
	if pending := filter(s.checks, Check.isPending); len(pending) > 0 {
		doubts = append(doubts, "still pending: "+nameChecks(pending))
	}
	if len(s.checks) == 0 && !slices.ContainsFunc(s.unread, Unread.isOfChecks) {
		doubts = append(doubts, "no check has reported")
	}
	return doubts
}

// objections words the reviews that are not green. As on GitHub, a push does not take back a request for changes.
// Copilot only ever comments, so its verdict is in its text, and holds for that commit alone.
func (s sight) objections() (all []string) {
	for _, r := range reviewers(s.verdicts, nil, s.HeadRefOid) {
		hasDoubts := r.Assessment != "" && r.Assessment != overview.Approval
		switch {
		case r.Verdict == "CHANGES_REQUESTED":
			all = append(all, "changes are asked for by "+r.Login)
		case hasDoubts && r.CoversHead:
			all = append(all, fmt.Sprintf("Copilot's review says %q", r.Assessment))
		}
	}
	return all
}

// nameChecks names the first few, each with its outcome.
func nameChecks(checks []Check) string {
	const most = 3
	var names []string
	for _, c := range checks[:min(len(checks), most)] {
		names = append(names, fmt.Sprintf("%s (%s)", printable.Excerpt(c.Name, 60), c.Outcome))
	}
	if len(checks) > most {
		names = append(names, fmt.Sprintf("and %d more", len(checks)-most))
	}
	return strings.Join(names, ", ")
}

func (u Unread) isOfChecks() bool { return u.What == unreadChecks }

func (u Unread) sentence() string { return fmt.Sprintf("the %s could not be read (%s)", u.What, u.Why) }

func sentences(unread []Unread) (all []string) {
	for _, u := range unread {
		all = append(all, u.sentence())
	}
	return all
}
