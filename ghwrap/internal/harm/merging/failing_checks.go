package merging

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// How many checks a reason names, and how much of each name.
const (
	maxNamedChecks = 5
	maxNameLength  = 60
)

// onHead holds an answer about a pull request's last commit.
type onHead[T any] struct {
	Commits struct{ Nodes []struct{ Commit T } }
}

func (h onHead[T]) head() (commit T) {
	if len(h.Commits.Nodes) > 0 {
		commit = h.Commits.Nodes[0].Commit
	}
	return commit
}

func headFields(fields string) string { return "commits(last:1){nodes{commit{" + fields + "}}}" }

// A summary is GitHub's answer to ofSummary.
type summary struct {
	Number                              int
	State, MergeStateStatus, HeadRefOid string
	onHead[struct{ StatusCheckRollup *struct{ State string } }]
}

// ofSummary is apart from ofChecks because a fine-grained token is refused each check, and not their sum.
func ofSummary(a write.Action) owners.Question {
	return ofPullRequest(a, "number state mergeStateStatus headRefOid "+headFields("statusCheckRollup{state}"))
}

func ofChecks(a write.Action) owners.Question { return ofPullRequest(a, headFields(checksFields)) }

// ofQueue stays out of the first query, which an Enterprise Server without merge queues would reject for it.
func ofQueue(a write.Action) owners.Question { return ofPullRequest(a, "isMergeQueueEnabled") }

// isDirect reports whether an action merges at once whatever the pull request's state, past any merge queue.
func isDirect(a write.Action) bool {
	return slices.ContainsFunc(a.Targets, func(target owners.Target) bool { return target.Merge })
}

// checkedMerges leaves out joining a merge queue, which runs the checks itself.
func checkedMerges(c *gate.Case) []write.Action {
	joinsQueue := func(a write.Action) bool { return a.Route == "enqueuePullRequest" }
	return slices.DeleteFunc(merges(c, decision.FailingChecks), joinsQueue)
}

func askOfChecks(c *gate.Case) (questions []owners.Question) {
	for _, a := range checkedMerges(c) {
		questions = append(questions, ofSummary(a), ofChecks(a))
	}
	return questions
}

// unmetChecks returns what has not passed, unless the merge would wait or fail. It does not know of merge queues.
func unmetChecks(c *gate.Case, a write.Action) (pr summary, t tally, err error) {
	if err := c.Facts.Answer(ofSummary(a), &pr); err != nil {
		return pr, t, err
	}
	// Auto-merge waits only for what the base branch requires. In these states that is nothing.
	isReady := slices.Contains([]string{"CLEAN", "HAS_HOOKS", "UNSTABLE"}, pr.MergeStateStatus)
	waits := a.Deed.Verb == write.AutoMerge && !isReady
	if pr.State != "OPEN" || waits {
		return pr, t, nil
	}

	var checks onHead[checkedCommit]
	isRead := c.Facts.Answer(ofChecks(a), &checks) == nil
	if isRead {
		t = checks.head().tally()
	}
	sawAll := isRead && checks.head().isComplete()
	sum := pr.head().StatusCheckRollup
	if sawAll || sum == nil || !t.passes() {
		return pr, t, nil
	}
	if o := outcomeOf(sum.State); o != passed {
		t.add("at least one, by GitHub's summary", o)
		t.inChecks = true
	}
	return pr, t, nil
}

// learnQueues asks whether a merge that would be refused only joins a merge queue.
func learnQueues(ctx context.Context, c *gate.Case, source gate.Source) {
	var questions []owners.Question
	for _, a := range checkedMerges(c) {
		if _, t, _ := unmetChecks(c, a); !isDirect(a) && !t.passes() {
			questions = append(questions, ofQueue(a))
		}
	}
	if len(questions) > 0 {
		source.Ask(ctx, questions...)
	}
}

func isQueued(c *gate.Case, a write.Action) bool {
	var pr struct{ IsMergeQueueEnabled bool }
	err := c.Facts.Answer(ofQueue(a), &pr)
	return !isDirect(a) && err == nil && pr.IsMergeQueueEnabled
}

// failingChecks finds a merge that happens at once while checks fail or are pending, required or not.
func failingChecks(c *gate.Case) (found []gate.Finding) {
	for _, a := range checkedMerges(c) {
		home := c.PlaceOf(a).Name
		pr, t, err := unmetChecks(c, a)
		switch {
		case err != nil:
			found = append(found, unread(decision.FailingChecks, home, "the pull request's checks", err)...)
		case !t.passes() && !isQueued(c, a):
			reason := fmt.Sprintf("this would merge %s#%d at once, with checks %s", home, pr.Number, t)
			found = append(found, refuse(decision.FailingChecks, home, reason, t.ways(home, pr)...)...)
		}
	}
	return found
}

// String words the tally, as in "failing (lint) and pending (test, build)".
func (t tally) String() string {
	var parts []string
	if len(t.failing) > 0 {
		parts = append(parts, "failing ("+wordNames(t.failing)+")")
	}
	if len(t.pending) > 0 {
		parts = append(parts, "pending ("+wordNames(t.pending)+")")
	}
	return strings.Join(parts, " and ")
}

func wordNames(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), maxNamedChecks)] {
		shown = append(shown, printable.Excerpt(name, maxNameLength))
	}
	if more := len(names) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return strings.Join(shown, ", ")
}

func (t tally) ways(home repo.Name, pr summary) (ways []decision.Way) {
	switch {
	case t.inChecks && len(t.failing) > 0:
		ways = append(ways, decision.Way{Says: "This shows them", Command: onPullRequest("checks", home, pr.Number)})
	case t.inChecks:
		wait := onPullRequest("wait", home, pr.Number, "--checks")
		ways = append(ways, decision.Way{Says: "This waits for them", Command: wait})
	}
	if t.inWorkflows {
		list := []string{"safegh", "run", "list", "-R", home.String(), "--commit", pr.HeadRefOid}
		ways = append(ways, decision.Run("This shows the workflows, also those with no job under way", list...))
	}
	return ways
}
