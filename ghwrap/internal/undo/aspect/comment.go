package aspect

import (
	"net/http"
	"slices"
	"time"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

const (
	byWhom      = "id viewerDidAuthor author{__typename login}"
	lastVoices  = "(last:100){totalCount nodes{" + byWhom + "}}"
	lastReviews = "reviews(last:100){totalCount nodes{" + byWhom +
		" submittedAt body reviewState:state comments(first:1){nodes{id}}}}"
	tooMany = "there are too many comments to be sure that nobody has answered it"
)

var deletes = byType{
	issueComment:      {name: "deleteIssueComment", subject: "id"},
	reviewComment:     {name: "deletePullRequestReviewComment", subject: "id"},
	discussionComment: {name: "deleteDiscussionComment", subject: "id"},
}

var postedRow = row{
	fields: "...on Comment{body} ...on DiscussionComment{deletedAt}",
	context: "...on IssueComment{createdAt issue{comments" + lastVoices + "}" +
		" pullRequest{comments" + lastVoices + " " + lastReviews + "}}" +
		" ...on DiscussionComment{replies" + lastVoices + " replyTo{replies" + lastVoices + "}}" +
		" ...on CommitComment{databaseId repository{nameWithOwner} commit{comments" + lastVoices + "}}" +
		" ...on PullRequestReviewComment{reviewed:pullRequest{reviewThreads(last:100){nodes{" +
		"comments(last:30){nodes{" + byWhom + "}}}}}}",
	goneIsOff: true,
	exactness: takeback.Partial,
	value: func(n *node, _ record.Change) (string, error) {
		if n.DeletedAt != "" { // a discussion keeps the place of a comment that has replies
			return "", nil
		}
		return n.Body, nil
	},
	restore: func(n *node, c record.Change) (Step, error) {
		says := "delete the comment " + quoted(c.After)
		if n.Type == commitComment {
			return Step{Method: http.MethodDelete, Path: n.restPath("comments/%d", n.DatabaseID), Says: says}, nil
		}
		return deletes.step(n, c, input{}, says)
	},
	obstacle: hasBeenAnswered,
}

func hasBeenAnswered(n *node, _ record.Change, own func(string) bool) string {
	later, isWhole := following(n)
	isThread := n.Type == reviewComment || n.Type == discussionComment
	for _, comment := range later {
		// In a thread everything is a reply. Elsewhere, a bot's report answers nobody.
		isReply := isThread || !isBot(comment.Author)
		if isReply && !own(comment.ID) {
			return who(comment.Author) + " has answered it"
		}
	}
	if !isWhole {
		return tooMany
	}
	if n.PullRequest != nil {
		return hasBeenReviewedSince(n.CreatedAt, n.PullRequest.Reviews, own)
	}
	return ""
}

// hasBeenReviewedSince objects to a person's review. One in the same second cannot be an answer.
func hasBeenReviewedSince(posted time.Time, reviews list, own func(string) bool) string {
	isEarlier := func(r node) bool { return !r.SubmittedAt.IsZero() && !r.SubmittedAt.After(posted) }
	for _, r := range reviews.Nodes {
		isPending := r.SubmittedAt.IsZero()
		if isPending || isEarlier(r) {
			continue
		}
		if !isBot(r.Author) && isAnswer(r, own) {
			return who(r.Author) + " has answered it in a review"
		}
	}
	if reviews.isCut() && !slices.ContainsFunc(reviews.Nodes, isEarlier) {
		return tooMany
	}
	return ""
}

// isAnswer reports whether a review says something that is not the caller's own.
func isAnswer(r node, own func(string) bool) bool {
	if own(r.ID) {
		return false
	}
	onlyHoldsComments := r.ReviewState == "COMMENTED" && r.Body == "" // GitHub makes one around each reply
	return !onlyHoldsComments || slices.ContainsFunc(r.Comments.Nodes, func(c node) bool { return !own(c.ID) })
}

// following returns the comments that come after n in its thread or conversation, and whether that is all of them.
func following(n *node) (later []node, isWhole bool) {
	switch {
	case n.Reviewed != nil:
		for _, thread := range n.Reviewed.ReviewThreads.Nodes { // a review comment has no field for its thread
			if later, isIn := thread.Comments.after(n.ID); isIn {
				return later, true
			}
		}
		return nil, false
	case n.ReplyTo != nil:
		return n.ReplyTo.Replies.after(n.ID)
	case n.Type == discussionComment:
		return n.Replies.Nodes, !n.Replies.isCut()
	}
	for _, conversation := range []*node{n.PullRequest, n.Issue, n.Commit} {
		if conversation != nil {
			return conversation.Comments.after(n.ID)
		}
	}
	return nil, false
}

func isBot(actor *node) bool { return actor != nil && actor.Type == "Bot" }
