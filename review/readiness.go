package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/review/internal/overview"
)

// A Readiness says whether a pull request can merge, and what to do next.
type Readiness struct {
	// State is "ready", "blocked" (GitHub would refuse), "open-points" (it would not, but something is
	// left to deal with), "unknown", "merging" (by a queue or by auto-merge), "merged" or "closed".
	State    string    `json:"state"`
	CanMerge bool      `json:"canMerge"` // State is "ready"
	Summary  string    `json:"summary"`  // one printable line
	Blockers []Blocker `json:"blockers"`
	// Next is the first blocker's command, or else the one that merges. It is "" if there is none to run.
	Next string `json:"next"`
}

// A Blocker is one thing in the way of a merge.
type Blocker struct {
	Kind    string `json:"kind"`   // such as "conflicts" or "failing-checks"
	What    string `json:"what"`   // such as "it is a draft"
	Action  string `json:"action"` // what to do with Command
	Command string `json:"command"`

	weight weight
}

// A weight is what a blocker does to the verdict, in which the heaviest counts.
type weight int

const (
	openPoint weight = iota // GitHub is not known to refuse the merge for it
	doubt
	refusal
)

var verdictsByWeight = map[weight]struct{ state, opening string }{
	openPoint: {state: "open-points", opening: "should not merge yet"},
	doubt:     {state: "unknown", opening: "not known whether it merges"},
	refusal:   {state: "blocked", opening: "cannot merge"},
}

func (d *Digest) readiness() Readiness {
	switch d.State {
	case "MERGED":
		return Readiness{State: "merged", Summary: "already merged", Blockers: []Blocker{}}
	case "CLOSED":
		return Readiness{State: "closed", Summary: "cannot merge: it is closed", Blockers: []Blocker{}}
	}
	blockers := d.blockers()
	underWay := d.mergeUnderWay()
	switch {
	case len(blockers) > 0:
		return heldBy(blockers, underWay)
	case underWay != "":
		return Readiness{State: "merging", Summary: "left to GitHub: " + underWay + d.caveats(), Blockers: []Blocker{}}
	}
	summary, next := d.wayToMerge()
	return Readiness{State: "ready", CanMerge: true, Summary: summary + d.caveats(), Blockers: []Blocker{}, Next: next}
}

func heldBy(blockers []Blocker, underWay string) Readiness {
	heaviest := openPoint
	var reasons []string
	for _, b := range blockers {
		heaviest = max(heaviest, b.weight)
		reasons = append(reasons, b.What)
	}
	verdict := verdictsByWeight[heaviest]
	summary := verdict.opening + ": " + strings.Join(reasons, "; ")
	if underWay != "" {
		summary += " (" + underWay + ")"
	}
	return Readiness{State: verdict.state, Summary: summary, Blockers: blockers, Next: blockers[0].Command}
}

// mergeUnderWay says how GitHub will merge it unasked, or returns "".
func (d *Digest) mergeUnderWay() string {
	switch {
	case d.route.IsInMergeQueue:
		return "it is in the merge queue"
	case d.route.AutoMergeRequest != nil:
		return "auto-merge is on"
	}
	return ""
}

func (d *Digest) wayToMerge() (summary, command string) {
	switch {
	case d.route.mayOnlyRead():
		return "ready for someone with write access to merge", ""
	case d.refusal != nil:
		return fmt.Sprintf("ready for the user to merge, as safegh would refuse to (%s)", d.refusal.Rule), ""
	case d.route.IsMergeQueueEnabled: // which has a method of its own
		return "can join the merge queue", d.command("merge", "--match-head-commit", d.HeadRefOid)
	}
	method := "--" + strings.ToLower(d.route.Repository.ViewerDefaultMergeMethod)
	return "can merge", d.command("merge", method, "--match-head-commit", d.HeadRefOid)
}

// caveats words what is worth a look, but that no command could clear and so is no blocker.
func (d *Digest) caveats() string {
	var notes []string
	if n := len(d.Conversation.Comments); n > 0 {
		notes = append(notes, several(n, "comment is", "comments are")+" new")
	}
	for _, r := range d.Reviewers {
		if r.Assessment != "" && r.Assessment != overview.Approval {
			notes = append(notes, fmt.Sprintf("Copilot's last review says %q", r.Assessment))
		}
	}
	if slices.ContainsFunc(d.Suppressed, func(f Finding) bool { return f.CoversHead }) {
		notes = append(notes, "Copilot has findings in no thread")
	}
	if slices.ContainsFunc(d.Reviewers, func(r Reviewer) bool { return r.Requested }) {
		notes = append(notes, "a requested review has not come")
	}
	if d.route.ViewerDidAuthor && slices.ContainsFunc(d.Threads, endsWithAnothersReply) {
		notes = append(notes, "a reviewer spoke last in a resolved thread: "+d.command("threads", "--all", "--unanswered"))
	}
	if len(notes) == 0 {
		return ""
	}
	return ", but read on: " + strings.Join(notes, "; ")
}

// endsWithAnothersReply finds what may have been said after a thread was resolved, for which GitHub keeps no time.
func endsWithAnothersReply(t *Thread) bool {
	for _, reply := range slices.Backward(t.Comments[min(1, len(t.Comments)):]) {
		if !reply.IsStranger {
			return !reply.own
		}
	}
	return false
}

// several puts a number before the form that suits it.
func several(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
