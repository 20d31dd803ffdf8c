package aspect

import (
	"errors"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/record"
)

const (
	textFields = "id body viewerDidAuthor"
	lastTexts  = "(last:100){nodes{" + textFields + "}}"
)

// A deleted comment counts as taken back once the viewer has one with its text in its place.
// A reply returns to its thread. The first comment of a review thread returns to the conversation.
var removedCommentRow = row{
	about: "replyTo",
	fields: onEach("comments"+lastTexts, issue, pullRequest, discussion) +
		onEach("replies"+lastTexts, discussionComment) + threadsWith(textFields),
	exactness: Partial,
	value: func(n *node, c record.Change) (string, error) {
		isCopy := func(comment node) bool {
			return comment.ViewerDidAuthor && strings.TrimSpace(comment.Body) == strings.TrimSpace(c.Before)
		}
		neighbours := slices.Concat(n.Comments.Nodes, n.Replies.Nodes, n.thread().Comments.Nodes)
		if slices.ContainsFunc(neighbours, isCopy) {
			return c.Before, nil
		}
		return "", nil
	},
	restore: postAnew,
}

var posts = byType{
	issue:             {name: "addComment", subject: "subjectId"},
	pullRequest:       {name: "addComment", subject: "subjectId"},
	discussion:        {name: "addDiscussionComment", subject: "discussionId"},
	discussionComment: {name: "addDiscussionComment", subject: "discussionId"},
}

func postAnew(n *node, c record.Change) (Step, error) {
	in, says := input{"body": c.Before}, "post the deleted comment anew, under your name: "+quoted(c.Before)
	switch n.Type {
	case reviewComment:
		thread := n.thread()
		if thread.ID == "" {
			return Step{}, errors.New("there are too many comments to find its thread")
		}
		in["pullRequestReviewThreadId"] = thread.ID
		return mutation("addPullRequestReviewThreadReply", in, says), nil
	case discussionComment:
		in["replyToId"] = n.ID
	}
	return posts.step(n, c, in, says)
}
