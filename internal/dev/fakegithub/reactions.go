package fakegithub

import (
	"maps"
	"net/http"
	"slices"
)

// This file holds reactions.

var aReactable = []string{
	"Issue", "PullRequest", "Discussion", "Release", "PullRequestReview",
	"IssueComment", "PullRequestReviewComment", "DiscussionComment", "CommitComment",
}

// reactionContents maps REST's names for reactions to GraphQL's.
var reactionContents = map[string]string{
	"+1": "THUMBS_UP", "-1": "THUMBS_DOWN", "laugh": "LAUGH", "hooray": "HOORAY",
	"confused": "CONFUSED", "heart": "HEART", "rocket": "ROCKET", "eyes": "EYES",
}

func init() {
	maps.Copy(effects, map[string]effect{
		"addReaction":    {"subjectId", aReactable, (*mutation).addReaction},
		"removeReaction": {"subjectId", aReactable, (*mutation).removeReaction},
	})
}

var reactionRoutes = slices.Concat(
	reactionsBelow("/issues/#", func(r *restCall) *Node { return r.repo.numbered(r.param[0]) }),
	reactionsBelow("/issues/comments/#", firstOwned("IssueComment")),
	reactionsBelow("/pulls/comments/#", firstOwned("PullRequestReviewComment")),
	reactionsBelow("/comments/#", firstOwned("CommitComment")),
	reactionsBelow("/releases/#", firstOwned("Release")),
)

func reactionsBelow(path string, find func(*restCall) *Node) []route {
	return []route{
		on("GET", path+"/reactions", about(find, (*restCall).listReactions)),
		on("POST", path+"/reactions", about(find, (*restCall).addReaction)),
		on("DELETE", path+"/reactions/#", about(find, (*restCall).removeReaction)),
	}
}

// ownReaction returns the caller's reaction of this kind, or nil.
func (c *call) ownReaction(subject *Node, content string) *Node {
	for _, reaction := range subject.list("reactions") {
		if reaction.text("content") == content && reaction.link("user") == c.token.author {
			return reaction
		}
	}
	return nil
}

// react gives the subject the caller's reaction, and reports whether it was missing.
func (c *call) react(subject *Node, content string) (reaction *Node, isNew bool) {
	if reaction = c.ownReaction(subject, content); reaction != nil {
		return reaction, false
	}
	reaction = c.create("Reaction", subject, fields{"content": content, "user": c.token.author, "reactable": subject})
	return subject.add("reactions", reaction), true
}

// reactionGroups has a group for every kind, as on GitHub, even if it is empty.
func (c *call) reactionGroups(subject *Node) (groups []*Node) {
	for _, content := range slices.Sorted(maps.Values(reactionContents)) {
		users := []*Node{}
		for _, reaction := range subject.list("reactions") {
			if reaction.text("content") == content {
				users = append(users, reaction.link("user"))
			}
		}
		groups = append(groups, c.value("ReactionGroup", fields{
			"content": content, "subject": subject, "users": users, "reactors": users,
			"viewerHasReacted": slices.Contains(users, c.token.author),
		}))
	}
	return groups
}

func (m *mutation) addReaction(subject *Node) *queryError {
	reaction, _ := m.react(subject, text(m.args["content"]))
	m.payload.update(fields{"reaction": reaction, "reactionGroups": m.reactionGroups(subject)})
	return nil
}

func (m *mutation) removeReaction(subject *Node) *queryError {
	reaction := m.ownReaction(subject, text(m.args["content"]))
	subject.remove("reactions", reaction)
	m.payload.update(fields{"reaction": reaction, "reactionGroups": m.reactionGroups(subject)})
	return nil
}

func (r *restCall) listReactions(subject *Node) response {
	return r.showList(subject.list("reactions"))
}

func (r *restCall) addReaction(subject *Node) response {
	content, known := reactionContents[text(r.input["content"])]
	if !known {
		return failure(http.StatusUnprocessableEntity, "Validation Failed")
	}
	reaction, isNew := r.react(subject, content)
	if isNew {
		return r.created(reaction)
	}
	return r.show(reaction)
}

func (r *restCall) removeReaction(subject *Node) response {
	reaction := r.owned("Reaction")
	if reaction.link("reactable") != subject {
		return notFound
	}
	return discard(reaction, "reactable", "reactions")
}

func restContent(reaction *Node) string {
	for name, content := range reactionContents {
		if content == reaction.text("content") {
			return name
		}
	}
	return ""
}
