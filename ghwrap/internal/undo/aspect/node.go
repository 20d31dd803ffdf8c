package aspect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/owners"
)

// The types of node that the rows tell apart.
const (
	issue             = "Issue"
	pullRequest       = "PullRequest"
	discussion        = "Discussion"
	issueComment      = "IssueComment"
	review            = "PullRequestReview"
	reviewComment     = "PullRequestReviewComment"
	reviewThread      = "PullRequestReviewThread"
	discussionComment = "DiscussionComment"
	commitComment     = "CommitComment"
	release           = "Release"
	milestone         = "Milestone"
)

// A node is any object in GitHub's answer to a row's question. It has only the fields that were selected.
type node struct {
	Type       string `json:"__typename"`
	ID         string
	DatabaseID int64
	Number     int

	Name, NameWithOwner, Login string
	Title, Body, Description   string
	BaseRefName, HeadRefName   string
	OID, HeadRefOID            string

	Closed, Merged, Locked, IsDraft, IsResolved, IsPinned, IsCrossRepository bool

	IssueReason, DiscussionReason, ReviewState, ActiveLockReason, DeletedAt string

	CreatedAt, SubmittedAt time.Time

	ViewerDidAuthor       bool
	Author, Editor, Actor *node

	Repository, Issue, PullRequest, Commit, Milestone, Project *node
	Label, Ref, Target, ReplyTo, Source, Reviewed, Discussion  *node

	Labels, Assignees, SubIssues, Comments, Replies, Reviews, ReviewThreads list
	TimelineItems, PullRequests, AssociatedPullRequests                     list

	AutoMergeRequest *struct{ MergeMethod string }
	ReactionGroups   []struct {
		Content          string
		ViewerHasReacted bool
	}
	FieldValues struct {
		TotalCount int
		Nodes      []fieldValue
	}
}

// A list is one page of a connection.
type list struct {
	TotalCount int
	Nodes      []node
}

func (l list) isCut() bool { return l.TotalCount > len(l.Nodes) }

// has returns the value of an item that is in the list or is not.
func (l list) has(matches func(node) bool) (string, error) {
	switch {
	case slices.ContainsFunc(l.Nodes, matches):
		return on, nil
	case l.isCut():
		return "", errTooMany
	}
	return "", nil
}

// after returns what follows the node with this ID, and whether that node is in the list.
func (l list) after(id string) ([]node, bool) {
	at := slices.IndexFunc(l.Nodes, func(n node) bool { return n.ID == id })
	return l.Nodes[at+1:], at >= 0
}

// restPath returns a REST path in the node's repository.
func (n *node) restPath(format string, args ...any) string {
	var name string
	if n.Repository != nil {
		name = n.Repository.NameWithOwner
	}
	return "repos/" + name + "/" + fmt.Sprintf(format, args...)
}

// who names an author or an actor, whose account may be gone.
func who(actor *node) string {
	if actor == nil || actor.Login == "" {
		return "someone"
	}
	return actor.Login
}

func onIf(isOn bool) string {
	if isOn {
		return on
	}
	return ""
}

// withItem fills in the placeholders of a row's selection.
func withItem(fields, item string) string {
	branch := strings.TrimPrefix(item, branchPrefix)
	return strings.NewReplacer("$item", owners.Quote(item), "$branch", owners.Quote(branch)).Replace(fields)
}

// onEach selects the same fields on several types.
func onEach(fields string, types ...string) string {
	var selection strings.Builder
	for _, name := range types {
		fmt.Fprintf(&selection, " ...on %s{%s}", name, fields)
	}
	return selection.String()
}
