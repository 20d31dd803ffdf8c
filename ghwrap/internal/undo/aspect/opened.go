package aspect

import (
	"time"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

// The events by which someone takes up an issue or a pull request.
var takenUp = "timelineItems(last:100,itemTypes:[RENAMED_TITLE_EVENT,LABELED_EVENT,UNLABELED_EVENT,ASSIGNED_EVENT," +
	"MILESTONED_EVENT,REOPENED_EVENT]){nodes{" +
	onEach("actor{__typename login}", "RenamedTitleEvent", "LabeledEvent", "UnlabeledEvent", "AssignedEvent",
		"MilestonedEvent", "ReopenedEvent") + "}}"

var openedRow = row{
	fields: "...on Closable{closed} ...on PullRequest{merged}",
	context: "...on Comment{author{login} editor{__typename login}}" +
		onEach("comments"+lastVoices, issue, pullRequest, discussion) +
		onEach(takenUp, issue, pullRequest) + onEach(lastReviews, pullRequest),
	goneIsOff: true,
	exactness: takeback.Partial,
	value:     func(n *node, _ record.Change) (string, error) { return onIf(n.Merged || !n.Closed), nil },
	restore: func(n *node, c record.Change) (Step, error) {
		switch n.Type {
		case issue:
			return closes.step(n, c, input{"stateReason": "NOT_PLANNED"}, "close the new issue as not planned")
		case discussion:
			return closes.step(n, c, input{"reason": "OUTDATED"}, "close the new discussion as outdated")
		}
		return closes.step(n, c, input{}, "close the new pull request")
	},
	obstacle: hasBeenTakenUp,
}

// hasBeenTakenUp objects to closing what another person has worked on. What bots do to everything new is no such work.
func hasBeenTakenUp(n *node, c record.Change, own func(string) bool) string {
	if n.Merged {
		return hasBeenMerged(n, c, own)
	}
	actors := []*node{n.Editor}
	for _, event := range n.TimelineItems.Nodes {
		actors = append(actors, event.Actor)
	}
	for _, actor := range actors {
		isPerson := actor != nil && !isBot(actor)
		if isPerson && who(actor) != who(n.Author) {
			return who(actor) + " has changed it since"
		}
	}
	for _, comment := range n.Comments.Nodes {
		if !own(comment.ID) && !isBot(comment.Author) {
			return who(comment.Author) + " has answered it"
		}
	}
	if n.Comments.isCut() {
		return tooMany
	}
	return hasBeenReviewedSince(time.Time{}, n.Reviews, own)
}
