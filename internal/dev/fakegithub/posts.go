package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
)

// This file makes the posts that gh has no command for.

func init() {
	maps.Copy(effects, map[string]effect{
		"createDiscussion":     {"repositoryId", aRepository, (*mutation).createDiscussion},
		"addDiscussionComment": {"discussionId", aDiscussion, (*mutation).addDiscussionComment},
	})
}

var postRoutes = []route{
	on("POST", "/pulls", (*restCall).createPull),
	on("POST", "/pulls/#/reviews", (*restCall).createReview),
	on("POST", "/pulls/#/comments", (*restCall).createReviewComment),
	on("POST", "/commits/*/comments", (*restCall).createCommitComment),
}

func (m *mutation) createDiscussion(repo *Node) *queryError {
	title := text(m.args["title"])
	discussion := m.conversation("Discussion", "discussions", repo, repo.nextNumber(), m.token.author, title)
	discussion.adopt(m.args, "body")
	m.payload.fields["discussion"] = repo.add("discussions", discussion)
	return nil
}

func (m *mutation) addDiscussionComment(discussion *Node) *queryError {
	comment := m.create("DiscussionComment", discussion, fields{
		"discussion": discussion, "author": m.token.author, "body": text(m.args["body"]),
	})
	m.payload.fields["comment"] = anchor(comment, discussion, "discussioncomment-")
	if parent := m.node("replyToId"); parent != nil {
		parent.add("replies", comment).fields["replyTo"] = parent
	} else {
		discussion.add("comments", comment)
	}
	return nil
}

func (r *restCall) createPull() response {
	pr := r.pullRequest(r.repo, r.repo.nextNumber(), r.token.author, text(r.input["title"]), text(r.input["head"]))
	pr.adopt(r.input, "body")
	pr.fields["baseRefName"] = cmp.Or(text(r.input["base"]), pr.text("baseRefName"))
	return r.created(pr)
}

func (r *restCall) createReview() response {
	pr := r.pull()
	if pr == nil {
		return notFound
	}
	review := r.review(pr, r.token.author, reviewStates[text(r.input["event"])])
	review.adopt(r.input, "body")
	for _, item := range items(r.input["comments"]) {
		draft, _ := item.(fields)
		r.reviewComment(r.thread(pr, text(draft["path"]), integer(draft["line"])), review, text(draft["body"]))
	}
	return reply(http.StatusOK, r.view(review))
}

func (r *restCall) createReviewComment() response {
	pr := r.pull()
	if pr == nil {
		return notFound
	}
	thread := r.nodes[int64(integer(r.input["in_reply_to"]))].link("thread")
	if thread == nil {
		thread = r.thread(pr, text(r.input["path"]), integer(r.input["line"]))
	}
	return r.created(r.reviewComment(thread, r.review(pr, r.token.author, "COMMENTED"), text(r.input["body"])))
}

func (r *restCall) createCommitComment() response {
	commit := r.repo.object(r.param[0])
	if commit == nil {
		return notFound
	}
	comment := r.create("CommitComment", commit, fields{"commit": commit, "author": r.token.author})
	comment.adopt(r.input, "body", "path")
	return r.created(commit.add("comments", anchor(comment, commit, "commitcomment-")))
}
