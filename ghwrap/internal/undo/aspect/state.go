package aspect

import (
	"cmp"
	"strings"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

const (
	open   = "OPEN"
	closed = "CLOSED"
	merged = "MERGED"
)

var (
	closes = byType{
		issue:       {name: "closeIssue", subject: "issueId"},
		pullRequest: {name: "closePullRequest", subject: "pullRequestId"},
		discussion:  {name: "closeDiscussion", subject: "discussionId"},
	}
	reopens = byType{
		issue:       {name: "reopenIssue", subject: "issueId"},
		pullRequest: {name: "reopenPullRequest", subject: "pullRequestId"},
		discussion:  {name: "reopenDiscussion", subject: "discussionId"},
	}
	// The input of each closing mutation that takes a reason.
	reasonInputs = map[string]string{issue: "stateReason", discussion: "reason"}
)

var stateRow = row{
	fields: "...on Issue{closed issueReason:stateReason} ...on PullRequest{closed merged}" +
		" ...on Discussion{closed discussionReason:stateReason}",
	exactness: takeback.Exact,
	value: func(n *node, _ record.Change) (string, error) {
		reason := cmp.Or(n.IssueReason, n.DiscussionReason)
		switch {
		case n.Merged:
			return merged, nil
		case !n.Closed:
			return open, nil
		case reason == "" || reason == "REOPENED":
			return closed, nil
		}
		return closed + ":" + reason, nil
	},
	restore: func(n *node, c record.Change) (Step, error) {
		if c.Before == open {
			return reopens.step(n, c, input{}, "reopen it")
		}
		_, reason, hasReason := strings.Cut(c.Before, ":")
		if key := reasonInputs[n.Type]; hasReason && key != "" {
			return closes.step(n, c, input{key: reason}, "close it again as "+inWords(reason))
		}
		return closes.step(n, c, input{}, "close it again")
	},
	obstacle: hasBeenMerged,
}

func hasBeenMerged(n *node, _ record.Change, _ func(string) bool) string {
	if n.Merged {
		return "it has been merged"
	}
	return ""
}

// A toggle is the two ways to restore something that is on or off.
type toggle struct {
	turnOn, turnOff call
	saysOn, saysOff string
}

func (t toggle) restore(_ *node, c record.Change) (Step, error) {
	if c.Before == "" {
		return t.turnOff.step(c, input{}, t.saysOff), nil
	}
	return t.turnOn.step(c, input{}, t.saysOn), nil
}

var draftRow = row{
	fields:    "...on PullRequest{isDraft}",
	context:   "...on PullRequest{merged}",
	exactness: takeback.Exact,
	value:     func(n *node, _ record.Change) (string, error) { return onIf(n.IsDraft), nil },
	restore: toggle{
		turnOn:  call{name: "convertPullRequestToDraft", subject: "pullRequestId"},
		turnOff: call{name: "markPullRequestReadyForReview", subject: "pullRequestId"},
		saysOn:  "make it a draft again",
		saysOff: "mark it ready for review again",
	}.restore,
	obstacle: hasBeenMerged,
}

var resolvedRow = row{
	fields:    "...on PullRequestReviewThread{isResolved}",
	exactness: takeback.Exact,
	value:     func(n *node, _ record.Change) (string, error) { return onIf(n.IsResolved), nil },
	restore: toggle{
		turnOn:  call{name: "resolveReviewThread", subject: "threadId"},
		turnOff: call{name: "unresolveReviewThread", subject: "threadId"},
		saysOn:  "resolve the thread again",
		saysOff: "unresolve the thread",
	}.restore,
}

var pinRow = row{
	fields:    "...on Issue{isPinned}",
	exactness: takeback.Exact,
	value:     func(n *node, _ record.Change) (string, error) { return onIf(n.IsPinned), nil },
	restore: toggle{
		turnOn:  call{name: "pinIssue", subject: "issueId"},
		turnOff: call{name: "unpinIssue", subject: "issueId"},
		saysOn:  "pin it again",
		saysOff: "unpin it",
	}.restore,
}

// A lock's reason changes only by unlocking first.
const relock = "mutation Undo($unlock:UnlockLockableInput!,$input:LockLockableInput!){" +
	"unlockLockable(input:$unlock){clientMutationId} lockLockable(input:$input){clientMutationId}}"

var lockRow = row{
	fields:    "...on Lockable{locked activeLockReason}",
	exactness: takeback.Exact,
	value: func(n *node, _ record.Change) (string, error) {
		if !n.Locked {
			return "", nil
		}
		return cmp.Or(n.ActiveLockReason, on), nil
	},
	restore: func(_ *node, c record.Change) (Step, error) {
		if c.Before == "" {
			return mutation("unlockLockable", input{"lockableId": c.Subject}, "unlock it"), nil
		}
		in, says := input{"lockableId": c.Subject}, "lock it again"
		if c.Before != on {
			in["lockReason"] = c.Before
			says += " as " + inWords(c.Before)
		}
		step := mutation("lockLockable", in, says)
		if c.After != "" {
			step.Query = relock
			step.Variables["unlock"] = input{"lockableId": c.Subject}
		}
		return step, nil
	},
}
