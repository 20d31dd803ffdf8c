package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
)

// This file dismisses reviews, calls off auto-merge and reverts merges.

const cannotDismiss = "Can not dismiss a review that neither approves nor requests changes"

func init() {
	maps.Copy(effects, map[string]effect{
		"dismissPullRequestReview":    {"pullRequestReviewId", aReview, (*mutation).dismissReview},
		"disablePullRequestAutoMerge": {"pullRequestId", aPullRequest, sets("autoMergeRequest", nil)},
		"revertPullRequest":           {"pullRequestId", aPullRequest, (*mutation).revert},
	})
}

var reversalRoutes = []route{on("PUT", "/pulls/#/reviews/#/dismissals", (*restCall).dismissReview)}

// dismiss reports whether the review had a verdict to dismiss.
func dismiss(review *Node) bool {
	if state := review.text("state"); state != "APPROVED" && state != "CHANGES_REQUESTED" {
		return false
	}
	review.fields["state"] = "DISMISSED"
	return true
}

func (m *mutation) dismissReview(review *Node) *queryError {
	if !dismiss(review) {
		return errorf("UNPROCESSABLE", cannotDismiss)
	}
	return nil
}

func (r *restCall) dismissReview() response {
	review := r.owned("PullRequestReview")
	if review != nil && !dismiss(review) {
		return failure(http.StatusUnprocessableEntity, cannotDismiss)
	}
	return r.show(review)
}

// revert opens another pull request each time that it is asked.
func (m *mutation) revert(pr *Node) *queryError {
	if state := pr.text("state"); state == "OPEN" || state == "CLOSED" {
		return errorf("UNPROCESSABLE", "Pull request is not merged")
	}
	branch := fmt.Sprintf("revert-%s-%s", pr.text("number"), pr.text("headRefName"))
	title := cmp.Or(text(m.args["title"]), `Revert "`+pr.text("title")+`"`)
	body := cmp.Or(text(m.args["body"]), "Reverts "+pr.repo.text("nameWithOwner")+"#"+pr.text("number"))
	revert := m.pullRequest(pr.repo, pr.repo.nextNumber(), m.token.author, title, branch)
	revert.update(fields{"body": body, "baseRefName": pr.text("baseRefName"), "isDraft": m.args["draft"] == true})
	pr.add("timelineItems", m.create("CrossReferencedEvent", pr, fields{
		"actor": m.token.author, "source": revert, "target": pr,
	}))
	m.payload.fields["revertPullRequest"] = revert
	return nil
}
