package write

import (
	"slices"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// A Conversation says how an action takes part in the conversation of an issue or pull request.
// The zero value is for an action that does anything else, such as a merge.
type Conversation struct {
	// Parts name the issue or pull request, or a comment, review or thread of it. Each asks for its authors.
	Parts []owners.Target
	// Fittings are the action's targets that it only attaches, such as labels.
	Fittings []owners.Target
	// Rewrites is set if it changes, hides or removes the comment or review that its parts name.
	Rewrites bool
}

// The mutations that take part in a conversation.
var conversationMutations = []struct {
	pattern  string
	rewrites bool
}{
	{pattern: "{addComment,addReaction,removeReaction}"},
	{pattern: "{addPullRequestReview,addPullRequestReview{Comment,Thread,ThreadReply},submitPullRequestReview}"},
	{pattern: "{resolve,unresolve}ReviewThread"},
	{pattern: "{{update,close,reopen}{Issue,PullRequest},updateIssueIssueType}"},
	{pattern: "{markPullRequestReadyForReview,convertPullRequestToDraft}"},
	{pattern: "{requestReviews,requestReviewsByLogin,rerequestReviews,requestCopilotCodeReview}"},
	{pattern: "{addLabelsTo,removeLabelsFrom,clearLabelsFrom}Labelable"},
	{pattern: "{addAssigneesTo,removeAssigneesFrom,replaceActorsFor}Assignable"},
	{pattern: "{update,delete}{IssueComment,PullRequestReview,PullRequestReviewComment}", rewrites: true},
	{pattern: "{minimize,unminimize}Comment", rewrites: true},
}

// What the inputs of those mutations name. Any other target, such as a project, is judged by its own owner.
const (
	partInputs = "{id,subjectId,issueId,labelableId,assignableId,threadId,inReplyTo," +
		"pullRequest{,Review,ReviewComment,ReviewThread}Id}"
	fittingInputs = "{labelId,labelIds,milestoneId}"
	// These set an agent to work in a repository.
	agentInputs = "{targetRepositoryId,baseRef,customAgent,customInstructions}"
)

func mutationConversation(m graphql.Mutation) (c Conversation) {
	for _, row := range conversationMutations {
		if !route.Match(row.pattern, m.Name) {
			continue
		}
		c.Rewrites = row.rewrites
		for _, in := range m.Inputs {
			switch {
			case route.Match(agentInputs, in.Name):
				return Conversation{}
			case in.ID && route.Match(partInputs, in.Name):
				c.Parts = append(c.Parts, owners.Target{Kind: owners.Node, Key: in.Value, Authors: true})
			case in.ID && route.Match(fittingInputs, in.Name):
				c.Fittings = append(c.Fittings, owners.Target{Kind: owners.Node, Key: in.Value})
			}
		}
	}
	return c
}

// A numberAt is a number in a route, by its place below the root.
type numberAt struct {
	kind owners.PartKind
	at   int
}

var (
	issueNumber         = numberAt{kind: owners.IssuePart, at: 1}
	pullRequestNumber   = numberAt{kind: owners.PullRequestPart, at: 1}
	issueCommentNumber  = numberAt{kind: owners.IssueCommentPart, at: 2}
	reviewCommentNumber = numberAt{kind: owners.ReviewCommentPart, at: 2}
	repliedToNumber     = numberAt{kind: owners.ReviewCommentPart, at: 3}
	reviewNumber        = numberAt{kind: owners.ReviewPart, at: 3}
)

// The routes that take part in a conversation. The first that matches counts.
var conversationRoutes = []struct {
	pattern  string
	names    []numberAt
	rewrites bool
}{
	{pattern: "{POST,PATCH,DELETE}/repo/issues/comments/*", names: []numberAt{issueCommentNumber}, rewrites: true},
	{pattern: "{POST,PATCH,DELETE}/repo/pulls/comments/*", names: []numberAt{reviewCommentNumber}, rewrites: true},
	{pattern: "{PUT,DELETE}/repo/pulls/*/reviews/*", names: []numberAt{reviewNumber}, rewrites: true},
	{pattern: "*/repo/issues/comments/*/{reactions,reactions/*}", names: []numberAt{issueCommentNumber}},
	{pattern: "*/repo/pulls/comments/*/{reactions,reactions/*}", names: []numberAt{reviewCommentNumber}},
	{pattern: "POST/repo/pulls/*/reviews/*/events", names: []numberAt{reviewNumber}},
	{pattern: "POST/repo/pulls/*/comments/*/replies", names: []numberAt{pullRequestNumber, repliedToNumber}},
	{pattern: "{POST,PATCH}/repo/pulls/*", names: []numberAt{pullRequestNumber}},
	{pattern: "*/repo/pulls/*/{comments,reviews,requested_reviewers}", names: []numberAt{pullRequestNumber}},
	{pattern: "{POST,PATCH}/repo/issues/*", names: []numberAt{issueNumber}},
	{pattern: "*/repo/issues/*/{comments,assignees,labels/**,reactions/**}", names: []numberAt{issueNumber}},
}

// These set an agent to work in a repository, or change another issue.
var widerFields = []string{"target_repo", "parent_issue_id"}

func (c *restCall) conversation() Conversation {
	if slices.ContainsFunc(widerFields, c.fields.Has) {
		return Conversation{}
	}
	for _, row := range conversationRoutes {
		if !c.is(row.pattern) {
			continue
		}
		found := Conversation{Rewrites: row.rewrites}
		for _, name := range row.names {
			if !IsNumber(c.rest[name.at]) {
				return Conversation{}
			}
			found.Parts = append(found.Parts, c.part(name.kind, c.rest[name.at]))
		}
		for _, number := range slices.Concat(c.fields["in_reply_to"], c.fields["in_reply_to_id"]) {
			found.Parts = append(found.Parts, c.part(owners.ReviewCommentPart, number))
		}
		return found
	}
	return Conversation{}
}

func (c *restCall) part(kind owners.PartKind, number string) owners.Target {
	target := c.named[0]
	target.Part, target.Authors = owners.Part{Kind: kind, Number: number}, true
	if kind == owners.ReviewPart {
		target.PullRequest = repo.ParseNumber(c.rest[1])
	}
	return target
}
