package aspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

var baseRow = row{
	fields:    "...on PullRequest{baseRefName}",
	context:   "...on PullRequest{merged}",
	exactness: takeback.Exact,
	value:     func(n *node, _ record.Change) (string, error) { return n.BaseRefName, nil },
	restore: func(n *node, c record.Change) (Step, error) {
		return updates.step(n, c, input{"baseRefName": c.Before}, "set the base back to "+quoted(c.Before))
	},
	obstacle: hasBeenMerged,
}

// ArmedHead is the key, in a change's Extra, of the commit for which auto-merge was on before the write.
const ArmedHead = "head"

var autoMergeRow = row{
	fields:    "...on PullRequest{merged autoMergeRequest{mergeMethod}}",
	context:   "...on PullRequest{headRefOid}",
	exactness: takeback.Exact,
	value: func(n *node, _ record.Change) (string, error) {
		switch {
		case n.Merged: // the request goes with the merge, which must not read as taken back
			return merged, nil
		case n.AutoMergeRequest == nil:
			return "", nil
		}
		return n.AutoMergeRequest.MergeMethod, nil
	},
	restore: func(_ *node, c record.Change) (Step, error) {
		in := input{"pullRequestId": c.Subject}
		if c.Before == "" {
			return mutation("disablePullRequestAutoMerge", in, "turn auto-merge off"), nil
		}
		in["mergeMethod"] = c.Before
		if head := c.Extra[ArmedHead]; head != "" {
			in["expectedHeadOid"] = head
		}
		return mutation("enablePullRequestAutoMerge", in, "turn auto-merge on again, by "+inWords(c.Before)), nil
	},
	obstacle: func(n *node, c record.Change, own func(string) bool) string {
		if n.Merged && c.After != "" {
			return "auto-merge has fired, and it is merged"
		}
		hasMoved := c.Before != "" && n.HeadRefOID != c.Extra[ArmedHead]
		if hasMoved && !n.Merged {
			return "commits have been pushed since, which auto-merge would merge"
		}
		return hasBeenMerged(n, c, own)
	},
}

// A merge counts as taken back once it has a revert, whatever became of that. The revert is among the
// pull requests that refer to it, or, since references arrive late, among the repository's newest.
var mergedRow = row{
	fields: "...on PullRequest{number merged" +
		" timelineItems(last:100,itemTypes:[CROSS_REFERENCED_EVENT]){nodes{" +
		"...on CrossReferencedEvent{isCrossRepository source{...on PullRequest{headRefName isCrossRepository}}}}}" +
		" repository{pullRequests(last:100){nodes{headRefName isCrossRepository}}}}",
	exactness: takeback.Partial,
	value: func(n *node, _ record.Change) (string, error) {
		return onIf(n.Merged && !hasRevert(n)), nil
	},
	restore: func(_ *node, c record.Change) (Step, error) {
		says := "open a pull request that reverts the merge"
		return selecting("revertPullRequest{url}", "revertPullRequest", input{"pullRequestId": c.Subject}, says), nil
	},
}

func hasRevert(pr *node) bool {
	var candidates []node
	if pr.Repository != nil {
		candidates = pr.Repository.PullRequests.Nodes
	}
	for _, reference := range pr.TimelineItems.Nodes {
		if reference.Source != nil && !reference.IsCrossRepository {
			candidates = append(candidates, *reference.Source)
		}
	}
	prefix := fmt.Sprintf("revert-%d-", pr.Number) // how GitHub names a revert's branch
	return slices.ContainsFunc(candidates, func(other node) bool {
		return !other.IsCrossRepository && strings.HasPrefix(other.HeadRefName, prefix)
	})
}

var reviewedRow = row{
	fields:    "...on PullRequestReview{reviewState:state}",
	context:   "...on PullRequestReview{pullRequest{merged}}",
	goneIsOff: true,
	exactness: takeback.Partial,
	value:     func(n *node, _ record.Change) (string, error) { return onIf(n.ReviewState != "DISMISSED"), nil },
	restore: func(n *node, c record.Change) (Step, error) {
		if n.ReviewState == "COMMENTED" {
			return Step{}, fmt.Errorf("%w: GitHub dismisses only a review that approves or requests changes", ErrImpossible)
		}
		in := input{"pullRequestReviewId": c.Subject, "message": "This review was taken back by its author."}
		return mutation("dismissPullRequestReview", in, "dismiss the review"), nil
	},
	obstacle: func(n *node, _ record.Change, _ func(string) bool) string {
		if n.PullRequest != nil && n.PullRequest.Merged {
			return "the pull request has been merged"
		}
		return ""
	},
}
