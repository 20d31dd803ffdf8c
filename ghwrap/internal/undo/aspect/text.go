package aspect

import (
	"net/http"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

var updates = byType{
	issue:             {name: "updateIssue", subject: "id"},
	pullRequest:       {name: "updatePullRequest", subject: "pullRequestId"},
	discussion:        {name: "updateDiscussion", subject: "discussionId"},
	issueComment:      {name: "updateIssueComment", subject: "id"},
	review:            {name: "updatePullRequestReview", subject: "pullRequestReviewId"},
	reviewComment:     {name: "updatePullRequestReviewComment", subject: "pullRequestReviewCommentId"},
	discussionComment: {name: "updateDiscussionComment", subject: "commentId"},
}

// What gives the paths of the things that only REST can edit.
var restAddress = onEach("databaseId repository{nameWithOwner}", release, commitComment) +
	onEach("number repository{nameWithOwner}", milestone)

var titleRow = row{
	fields:    onEach("title", issue, pullRequest, discussion, milestone) + onEach("name", release),
	context:   restAddress,
	exactness: takeback.Exact,
	value: func(n *node, _ record.Change) (string, error) {
		if n.Type == release {
			return n.Name, nil
		}
		return n.Title, nil
	},
	restore: func(n *node, c record.Change) (Step, error) {
		says := "set the title back to " + quoted(c.Before)
		switch n.Type {
		case release:
			return patch(n.restPath("releases/%d", n.DatabaseID), input{"name": c.Before}, says), nil
		case milestone:
			return patch(n.restPath("milestones/%d", n.Number), input{"title": c.Before}, says), nil
		}
		return updates.step(n, c, input{"title": c.Before}, says)
	},
}

var bodyRow = row{
	fields:    "...on Comment{body}" + onEach("description", release, milestone),
	context:   restAddress,
	exactness: takeback.Partial, // the history of edits stays visible
	value: func(n *node, _ record.Change) (string, error) {
		if n.Type == release || n.Type == milestone {
			return n.Description, nil
		}
		return n.Body, nil
	},
	restore: func(n *node, c record.Change) (Step, error) {
		says := "set the text back to " + quoted(c.Before)
		switch n.Type {
		case release:
			return patch(n.restPath("releases/%d", n.DatabaseID), input{"body": c.Before}, says), nil
		case milestone:
			return patch(n.restPath("milestones/%d", n.Number), input{"description": c.Before}, says), nil
		case commitComment:
			return patch(n.restPath("comments/%d", n.DatabaseID), input{"body": c.Before}, says), nil
		}
		return updates.step(n, c, input{"body": c.Before}, says)
	},
}

func patch(path string, body input, says string) Step {
	return Step{Method: http.MethodPatch, Path: path, Body: body, Says: says}
}
