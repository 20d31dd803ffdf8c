package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

var ciWorkflow = fields{"id": 1, "name": "CI", "path": ".github/workflows/ci.yml", "state": "active"}

// repoRoutes holds the routes below /repos/OWNER/NAME and /repositories/ID.
var repoRoutes = slices.Concat(
	jobRoutes,
	releaseRoutes, editRoutes, postRoutes, branchRoutes, refRoutes, labelRoutes,
	triageRoutes, reactionRoutes, subIssueRoutes, reversalRoutes, otherRepoRoutes,
)

var otherRepoRoutes = []route{
	on("GET", "", func(r *restCall) response { return r.show(r.repo) }),
	on("PATCH", "", (*restCall).editRepo),
	on("POST", "/forks", (*restCall).createFork),
	on("GET", "/milestones", func(r *restCall) response { return r.showList(r.repo.list("milestones")) }),
	on("POST", "/milestones", (*restCall).createMilestone),

	on("GET", "/issues", func(r *restCall) response { return r.showList(r.inState("issues")) }),
	on("POST", "/issues", (*restCall).createIssue),
	on("GET", "/issues/#", func(r *restCall) response { return r.show(r.repo.numbered(r.param[0])) }),
	on("GET", "/issues/#/comments", func(r *restCall) response {
		return r.showList(r.repo.numbered(r.param[0]).list("comments"))
	}),
	on("POST", "/issues/#/comments", (*restCall).createComment),
	on("GET", "/issues/comments", (*restCall).listComments),
	on("GET", "/issues/comments/#", func(r *restCall) response { return r.show(r.owned("IssueComment")) }),
	on("PATCH", "/issues/comments/#", func(r *restCall) response { return r.editComment(r.owned("IssueComment")) }),
	on("DELETE", "/issues/comments/#", func(r *restCall) response {
		return discard(r.owned("IssueComment"), "subject", "comments")
	}),

	on("GET", "/pulls", func(r *restCall) response { return r.showList(r.inState("pullRequests")) }),
	on("GET", "/pulls/#", (*restCall).showPull),
	on("GET", "/pulls/#/files", func(r *restCall) response { return r.showList(r.pull().list("files")) }),
	on("POST", "/pulls/#/requested_reviewers", (*restCall).requestReviews),
	on("GET", "/git/trees/*", (*restCall).showTree),
	on("PUT", "/pulls/#/merge", (*restCall).mergePull),
	on("GET", "/pulls/#/reviews", func(r *restCall) response { return r.showList(r.pull().list("reviews")) }),
	on("GET", "/pulls/#/reviews/#", func(r *restCall) response { return r.show(r.owned("PullRequestReview")) }),
	on("GET", "/pulls/#/comments", (*restCall).listReviewComments),
	on("POST", "/pulls/#/comments/#/replies", (*restCall).replyToComment),
	on("GET", "/pulls/comments/#", func(r *restCall) response { return r.show(r.owned("PullRequestReviewComment")) }),
	on("PATCH", "/pulls/comments/#", func(r *restCall) response {
		return r.editComment(r.owned("PullRequestReviewComment"))
	}),
	on("DELETE", "/pulls/comments/#", func(r *restCall) response {
		return discard(r.owned("PullRequestReviewComment"), "thread", "comments")
	}),

	on("GET", "/commits", func(r *restCall) response { return r.showList(r.repo.list("commits")) }),
	on("GET", "/commits/**", (*restCall).showCommit),
	on("GET", "/branches", func(r *restCall) response { return r.showList(r.repo.list("refs")) }),
	on("GET", "/branches/**/protection", (*restCall).showProtection),
	on("GET", "/branches/**", func(r *restCall) response { return r.show(r.repo.ref(r.param[0])) }),
	on("GET", "/rules/branches/**", func(r *restCall) response {
		return r.showList(r.repo.ref(r.param[0]).list("rules"))
	}),
	on("GET", "/rulesets", func(r *restCall) response { return r.showList(r.repo.list("rulesets")) }),
	on("GET", "/rulesets/#", func(r *restCall) response { return r.show(r.owned("RepositoryRuleset")) }),

	on("GET", "/**/secrets/public-key", constant(publicKey)),
	on("GET", "/**/secrets", constant(fields{"total_count": 0, "secrets": []any{}})),
	on("GET", "/**/variables", constant(fields{"total_count": 0, "variables": []any{}})),
	on("GET", "/actions/workflows", constant(fields{"total_count": 1, "workflows": []any{ciWorkflow}})),
	on("GET", `/actions/workflows/(?:1|ci\.yml)`, constant(ciWorkflow)),
	on("POST", "/actions/workflows/*/dispatches", func(*restCall) response { return noContent }),
	on("GET", "/actions/runs", constant(fields{"total_count": 0, "workflow_runs": []any{}})),
}

func (r *restCall) pull() *Node { return r.repo.find("pullRequests", "number", r.param[0]) }

func (r *restCall) inState(list string) []*Node {
	state := cmp.Or(r.request.URL.Query().Get("state"), "open")
	inOtherState := func(n *Node) bool { return state != "all" && state != restState(n) }
	return slices.DeleteFunc(slices.Clone(r.repo.list(list)), inOtherState)
}

func (r *restCall) editRepo() response {
	r.repo.adopt(r.input, "description")
	return r.show(r.repo)
}

func (r *restCall) createFork() response {
	owner := r.viewer
	if login := text(r.input["organization"]); login != "" {
		if owner = r.accounts[strings.ToLower(login)]; owner == nil {
			return notFound
		}
	}
	fork := r.fork(r.repo, owner, cmp.Or(text(r.input["name"]), r.repo.text("name")))
	r.write.landOn(fork)
	return reply(http.StatusAccepted, r.view(fork))
}

func (r *restCall) createMilestone() response {
	number := len(r.repo.list("milestones")) + 1
	milestone := r.create("Milestone", r.repo, fields{
		"number": number, "state": "OPEN",
		"resourcePath": fmt.Sprintf("%s/milestone/%d", r.repo.text("resourcePath"), number),
	})
	milestone.adopt(r.input, "title", "description")
	return r.created(r.repo.add("milestones", milestone))
}

func (r *restCall) createIssue() response {
	issue := r.issue(r.repo, r.repo.nextNumber(), r.token.author, text(r.input["title"]))
	issue.adopt(r.input, "body")
	r.triage(issue)
	return r.created(issue)
}

func (r *restCall) listComments() response {
	var comments []*Node
	for _, list := range []string{"issues", "pullRequests"} {
		for _, subject := range r.repo.list(list) {
			comments = append(comments, subject.list("comments")...)
		}
	}
	return r.showList(comments)
}

func (r *restCall) createComment() response {
	subject := r.repo.numbered(r.param[0])
	if subject == nil {
		return notFound
	}
	return r.created(r.comment(subject, r.token.author, text(r.input["body"])))
}

func (r *restCall) editComment(comment *Node) response {
	if comment != nil {
		comment.adopt(r.input, "body")
	}
	return r.show(comment)
}

// discard takes n out of a list of its parent's.
func discard(n *Node, parent, list string) response {
	if n.link(parent) == nil {
		return notFound
	}
	n.link(parent).remove(list, n)
	n.fields["deleted"] = true
	return noContent
}

func (r *restCall) showPull() response {
	pr := r.pull()
	if pr == nil || !strings.Contains(r.request.Header.Get("Accept"), "diff") {
		return r.show(pr)
	}
	resp := response{status: http.StatusOK, header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}}}
	for _, file := range pr.list("files") {
		const diff = "diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n%s\n"
		resp.body = fmt.Appendf(resp.body, diff, file.text("path"), file.text("patch"))
	}
	return resp
}

func (r *restCall) mergePull() response {
	switch pr := r.pull(); {
	case pr == nil:
		return notFound
	case !r.merge(pr):
		return failure(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	default:
		return reply(http.StatusOK, fields{
			"merged": true, "sha": pr.text("headRefOid"), "message": "Pull Request successfully merged",
		})
	}
}

func (r *restCall) listReviewComments() response {
	var comments []*Node
	for _, thread := range r.pull().list("reviewThreads") {
		comments = append(comments, thread.list("comments")...)
	}
	return r.showList(comments)
}

func (r *restCall) replyToComment() response {
	thread := r.owned("PullRequestReviewComment").link("thread")
	pr := thread.link("pullRequest")
	if pr == nil {
		return notFound
	}
	if pendingReview(pr, r.token.author) != nil {
		return failure(http.StatusUnprocessableEntity, "user_id can only have one pending review per pull request")
	}
	return r.created(r.reviewComment(thread, r.review(pr, r.token.author, "COMMENTED"), text(r.input["body"])))
}

func (r *restCall) showCommit() response {
	commit := r.repo.object(r.param[0])
	if commit == nil {
		return failure(http.StatusUnprocessableEntity, "No commit found for SHA: "+r.param[0])
	}
	return r.show(commit)
}

func (r *restCall) showProtection() response {
	rule := r.repo.ref(r.param[0]).link("branchProtectionRule")
	if rule == nil {
		return failure(http.StatusNotFound, "Branch not protected")
	}
	return reply(http.StatusOK, fields{
		"allow_force_pushes": fields{"enabled": rule.flag("allowsForcePushes")},
		"allow_deletions":    fields{"enabled": rule.flag("allowsDeletions")},
	})
}
