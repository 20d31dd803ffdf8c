package fakegithub

import (
	"maps"
	"strings"
)

// This file edits and deletes what people have written.

var (
	aReview            = []string{"PullRequestReview"}
	aReviewComment     = []string{"PullRequestReviewComment"}
	aDiscussion        = []string{"Discussion"}
	aDiscussionComment = []string{"DiscussionComment"}
)

func init() {
	maps.Copy(effects, map[string]effect{
		"updatePullRequestReview":        {"pullRequestReviewId", aReview, copies("body")},
		"updatePullRequestReviewComment": {"pullRequestReviewCommentId", aReviewComment, copies("body")},
		"updateDiscussion":               {"discussionId", aDiscussion, copies("title", "body")},
		"updateDiscussionComment":        {"commentId", aDiscussionComment, copies("body")},
		"deleteIssueComment":             {"id", anIssueComment, leaves("subject", "comments")},
		"deletePullRequestReview":        {"pullRequestReviewId", aReview, leaves("pullRequest", "reviews")},
		"deletePullRequestReviewComment": {"id", aReviewComment, leaves("thread", "comments")},
		"deleteDiscussionComment":        {"id", aDiscussionComment, (*mutation).deleteDiscussionComment},
		"deleteIssue":                    {"issueId", anIssue, leavesRepository("issues")},
		"deleteDiscussion":               {"id", aDiscussion, leavesRepository("discussions")},
		"deleteProjectV2":                {"projectId", []string{"ProjectV2"}, leaves("owner", "projectsV2")},
	})
}

var editRoutes = []route{
	on("POST", "/issues/comments/#", func(r *restCall) response { return r.editComment(r.owned("IssueComment")) }),
	on("PUT", "/pulls/#/reviews/#", func(r *restCall) response { return r.editComment(r.owned("PullRequestReview")) }),
	on("GET", "/comments/#", func(r *restCall) response { return r.show(r.owned("CommitComment")) }),
	on("PATCH", "/comments/#", func(r *restCall) response { return r.editComment(r.owned("CommitComment")) }),
}

// leaves takes a node out of a list of its parent's.
func leaves(parent, list string) func(*mutation, *Node) *queryError {
	return func(_ *mutation, n *Node) *queryError {
		discard(n, parent, list)
		return nil
	}
}

func (m *mutation) deleteDiscussionComment(comment *Node) *queryError {
	discard(comment, "replyTo", "replies")
	discard(comment, "discussion", "comments")
	return nil
}

func leavesRepository(list string) func(*mutation, *Node) *queryError {
	return func(_ *mutation, n *Node) *queryError {
		n.repo.remove(list, n)
		n.fields["deleted"] = true
		return nil
	}
}

// clearIfNull empties a field of n if the request's body is null, as REST does.
func (r *restCall) clearIfNull(n *Node, field string) {
	if value, given := r.input["body"]; given && value == nil {
		n.fields[field] = ""
	}
}

// Author returns the user with this login, or the bot if it ends in [bot], making it if need be.
func (s *Server) Author(login string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name, isBot := strings.CutSuffix(login, "[bot]"); isBot {
		return s.create("Bot", nil, fields{"login": name})
	}
	return s.account("User", login)
}

// AddCommentBy appends a comment to an issue or pull request.
func (s *Server) AddCommentBy(author, subject *Node, body string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.comment(subject, author, body)
}

// AddDiscussionBy starts a discussion.
func (s *Server) AddDiscussionBy(author *Node, repo, title, body string) *Node {
	s.mu.Lock()
	defer s.mu.Unlock()
	home := s.mustRepo(repo)
	discussion := s.conversation("Discussion", "discussions", home, home.nextNumber(), author, title)
	discussion.fields["body"] = body
	home.fields["hasDiscussionsEnabled"] = true
	return home.add("discussions", discussion)
}
