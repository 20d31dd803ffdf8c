package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

// blockers lists what is in the way of an open pull request: first what can be done, and then what is waited for.
func (d *Digest) blockers() []Blocker {
	all := slices.Concat(
		d.unanswered(), d.changesRequested(), d.branchBlockers(), d.checkBlockers(failingChecks), d.openThreads(),
		d.draft(), d.checkBlockers(awaitedChecks), d.reviewRequired(), d.doubts(),
	)
	all = append(all, d.unexplained(all)...)
	all = append(all, d.prematureAutoMerge()...)
	if len(all) == 0 {
		return d.unstartedChecks()
	}
	return all
}

// prematureAutoMerge warns that GitHub will not wait for an answer.
func (d *Digest) prematureAutoMerge() []Blocker {
	mayTurnOff := d.route.AutoMergeRequest != nil && !d.route.IsInMergeQueue && !d.route.mayOnlyRead()
	if !mayTurnOff || len(d.Conversation.Unanswered) == 0 {
		return nil
	}
	return []Blocker{{
		Kind: "auto-merge", What: "auto-merge will not wait for an answer", weight: openPoint,
		Action: "if a comment asks for a change, turn it off", Command: d.command("merge", "--disable-auto"),
	}}
}

func (d *Digest) unanswered() []Blocker {
	comments := d.Conversation.Unanswered
	if len(comments) == 0 {
		return nil
	}
	var logins []string
	for _, c := range comments {
		logins = append(logins, c.Author)
	}
	b := Blocker{
		Kind: "unanswered-comments", weight: openPoint,
		What:   fmt.Sprintf("no answer to %s by %s", several(len(comments), "comment", "comments"), someOf(logins)),
		Action: "answer, on stdin", Command: d.command("comment", "--body-file", "-"),
	}
	if !d.route.ViewerDidAuthor { // whose answer alone counts
		b.Action, b.Command = "read what the author has to answer", d.command("digest", "--json", "conversation")
	}
	return []Blocker{b}
}

// someOf names the first few of the logins, each once.
func someOf(logins []string) string {
	const most = 3
	var named []string
	for _, login := range logins {
		login = printable.Excerpt(login, 40)
		switch {
		case slices.Contains(named, login):
		case len(named) == most:
			return strings.Join(named, ", ") + " and others"
		default:
			named = append(named, login)
		}
	}
	return strings.Join(named, ", ")
}

func (d *Digest) changesRequested() []Blocker {
	objectors := filter(d.Reviewers, func(r Reviewer) bool { return r.Verdict == "CHANGES_REQUESTED" })
	b := Blocker{
		Kind: "changes-requested", What: "changes are requested", weight: openPoint,
		Action: "read what is asked", Command: d.command("digest", "--json", "reviewers"),
	}
	if d.ReviewDecision == "CHANGES_REQUESTED" {
		b.weight = refusal
	} else if len(objectors) == 0 {
		return nil
	}
	withRole := filter(objectors, func(r Reviewer) bool { return !r.IsStranger })
	if len(withRole) == 0 {
		return []Blocker{b}
	}
	var logins []string
	for _, r := range withRole {
		logins = append(logins, r.Login)
	}
	b.What += " by " + someOf(logins)
	first := withRole[0]
	canBeAsked := first.Login != "ghost" && !d.route.mayOnlyRead()
	if canBeAsked && !first.CoversHead {
		b.Action, b.Command = "once they are made, ask again", d.command("wait", "--request", first.Login)
	}
	return []Blocker{b}
}

func (d *Digest) hasConflicts() bool {
	return d.Mergeable == "CONFLICTING" || d.MergeStateStatus == "DIRTY"
}

func (d *Digest) branchBlockers() []Blocker {
	const mergeByHand = "check it out, merge the base into it and push"
	switch {
	case d.route.Repository.IsArchived:
		return []Blocker{{
			Kind: "archived", What: "the repository is archived", weight: refusal,
			Action: "see whether it has moved", Command: printable.Command("safegh", "repo", "view", d.Repo.String()),
		}}
	case d.Lags(): // what GitHub says is of the commit before
		return nil
	case d.hasConflicts():
		return []Blocker{{
			Kind: "conflicts", What: "it conflicts with its base", weight: refusal,
			Action: mergeByHand, Command: d.command("checkout"),
		}}
	case d.MergeStateStatus == "BEHIND":
		b := Blocker{
			Kind: "behind", What: "it is behind its base", weight: refusal,
			Action: "update it", Command: d.command("update-branch"),
		}
		if d.route.mayOnlyRead() { // the gate leaves that write to the repository's owners
			b.Action, b.Command = mergeByHand, d.command("checkout")
		}
		return []Blocker{b}
	}
	return nil
}

func (d *Digest) openThreads() []Blocker {
	open := len(filter(d.Threads, func(t *Thread) bool { return !t.IsResolved }))
	if open == 0 {
		return nil
	}
	return []Blocker{{
		Kind: "open-threads", What: several(open, "thread is", "threads are") + " open", weight: openPoint,
		Action: "read them", Command: d.command("threads"),
	}}
}

func (d *Digest) draft() []Blocker {
	if !d.IsDraft && d.MergeStateStatus != "DRAFT" {
		return nil
	}
	return []Blocker{{
		Kind: "draft", What: "it is a draft", weight: refusal,
		Action: "once it is finished, mark it ready", Command: d.command("ready"),
	}}
}

func (d *Digest) reviewRequired() []Blocker {
	if !d.needsApproval() {
		return nil
	}
	b := Blocker{
		Kind: "review-required", What: "it needs an approving review", weight: refusal,
		Action: "wait for one", Command: d.command("wait", "--review", "--decision"),
	}
	// Copilot's review does not approve.
	asked := filter(d.Reviewers, func(r Reviewer) bool { return r.Requested && !sameLogin(r.Login, copilot) })
	switch {
	case d.route.mayOnlyRead(): // and so may not ask
	case len(asked) == 0:
		b.Action = "nobody is asked, so add --request and a reviewer to this"
	case asked[0].Login != unnamedTeam:
		b.Command = d.command("wait", "--request", asked[0].Login, "--decision")
	}
	return []Blocker{b}
}

func (d *Digest) doubts() (all []Blocker) {
	again := d.command("digest")
	knownStates := []string{"CLEAN", "HAS_HOOKS", "UNSTABLE", "BLOCKED", "BEHIND", "DRAFT"}
	isWorkedOut := d.Mergeable == "MERGEABLE" && slices.Contains(knownStates, d.MergeStateStatus)
	movedMeanwhile := d.head != d.HeadRefOid
	switch {
	case d.Lags() || movedMeanwhile:
		all = append(all, Blocker{
			Kind: "lagging-head", What: "GitHub has not caught up with the last push", weight: doubt,
			Action: "wait", Command: d.command("wait"),
		})
	case !isWorkedOut && !d.hasConflicts():
		all = append(all, Blocker{
			Kind: "unknown-merge-state", What: "GitHub has not worked out its merge state", weight: doubt,
			Action: "look again in a few seconds", Command: again,
		})
	}
	var parts []string
	for _, unread := range d.Unread {
		parts = append(parts, unread.What)
	}
	if len(parts) > 0 {
		all = append(all, Blocker{
			Kind: "unread", What: "could not read the " + strings.Join(parts, ", "), weight: doubt,
			Action: "mend the cause, and look again", Command: again,
		})
	}
	return all
}

// unexplained covers a merge state for which the other blockers give no reason.
func (d *Digest) unexplained(others []Blocker) []Blocker {
	isRefusal := func(b Blocker) bool { return b.weight == refusal }
	isNotGreen := func(c Check) bool { return c.State != Passed }
	switch {
	case d.MergeStateStatus == "BLOCKED" && !slices.ContainsFunc(others, isRefusal):
		return []Blocker{{
			Kind: "rules", What: "the rules of its base block it", weight: refusal,
			Action:  "read its rulesets (classic protection is not among them)",
			Command: printable.Command("safegh", "ruleset", "check", d.BaseRefName, "-R", d.Repo.String()),
		}}
	case d.MergeStateStatus == "UNSTABLE" && !slices.ContainsFunc(d.Checks, isNotGreen):
		return []Blocker{{
			Kind: "unstable", What: "GitHub counts a check that has not passed", weight: openPoint,
			Action: "list the checks", Command: d.command("checks"),
		}}
	}
	return nil
}
