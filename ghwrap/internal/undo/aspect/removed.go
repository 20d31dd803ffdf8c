package aspect

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

const lastTexts = "(last:100){nodes{body viewerDidAuthor}}"

// A deleted comment counts as taken back once the viewer has one with its text in its place.
// The subject is the conversation, or the thread if one is left.
var removedCommentRow = row{
	fields: onEach("comments"+lastTexts, issue, pullRequest, discussion, reviewThread) +
		onEach("replies"+lastTexts, discussionComment),
	context:   onEach("discussion{id}", discussionComment),
	exactness: takeback.Partial,
	value: func(n *node, c record.Change) (string, error) {
		isCopy := func(comment node) bool {
			return comment.ViewerDidAuthor && strings.TrimSpace(comment.Body) == strings.TrimSpace(c.Before)
		}
		neighbours := slices.Concat(n.Comments.Nodes, n.Replies.Nodes)
		if slices.ContainsFunc(neighbours, isCopy) {
			return c.Before, nil
		}
		return "", nil
	},
	restore: postAnew,
}

var posts = byType{
	issue:        {name: "addComment", subject: "subjectId"},
	pullRequest:  {name: "addComment", subject: "subjectId"},
	discussion:   {name: "addDiscussionComment", subject: "discussionId"},
	reviewThread: {name: "addPullRequestReviewThreadReply", subject: "pullRequestReviewThreadId"},
}

func postAnew(n *node, c record.Change) (Step, error) {
	in, says := input{"body": c.Before}, "post the deleted comment anew, under your name: "+quoted(c.Before)
	if n.Discussion != nil {
		in["discussionId"], in["replyToId"] = n.Discussion.ID, c.Subject
		return mutation("addDiscussionComment", in, says), nil
	}
	return posts.step(n, c, in, says)
}
