package write

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// A Deed is what an action does to a thing that people write, in the same terms for REST and
// GraphQL. The zero value is for any other action.
type Deed struct {
	Verb Verb
	Noun Noun
	// About is what is edited, deleted or merged, or else where the new thing goes. It is empty if
	// GraphQL has no name for that. For a label that REST names, it is the repository.
	About owners.Subject
	// Title and Body are nil unless they are given. A merge's are those of its commit.
	Title, Body *string
}

// A Verb is what is done.
type Verb string

// The verbs.
const (
	Create    Verb = "create"
	Edit      Verb = "edit"
	Remove    Verb = "delete"
	Merge     Verb = "merge"
	AutoMerge Verb = "auto-merge" // or joining the merge queue
)

// A Noun is what it is done to. REST edits a pull request's title and body also as an Issue.
type Noun string

// The nouns, as a refusal words them.
const (
	Comment           Noun = "comment"
	ReviewComment     Noun = "review comment"
	Review            Noun = "review"
	CommitComment     Noun = "commit comment"
	Issue             Noun = "issue"
	PullRequest       Noun = "pull request"
	Discussion        Noun = "discussion"
	DiscussionComment Noun = "discussion comment"
	Release           Noun = "release"
	Milestone         Noun = "milestone"
	Label             Noun = "label"
	Project           Noun = "project"
	Package           Noun = "package"
	Repository        Noun = "repository"
)

var mutationDeeds = []struct {
	pattern string
	verb    Verb
	noun    Noun
	about   string // the inputs that may name its subject, best first
}{
	{pattern: "addComment", verb: Create, noun: Comment, about: "subjectId"},
	{pattern: "updateIssueComment", verb: Edit, noun: Comment, about: "id"},
	{pattern: "deleteIssueComment", verb: Remove, noun: Comment, about: "id"},
	{
		pattern: "addPullRequestReview{Comment,Thread,ThreadReply}", verb: Create, noun: ReviewComment,
		about: "pullRequestReviewThreadId inReplyTo pullRequestId pullRequestReviewId",
	},
	{pattern: "updatePullRequestReviewComment", verb: Edit, noun: ReviewComment, about: "pullRequestReviewCommentId"},
	{pattern: "deletePullRequestReviewComment", verb: Remove, noun: ReviewComment, about: "id"},
	{pattern: "{add,submit}PullRequestReview", verb: Create, noun: Review, about: "pullRequestId pullRequestReviewId"},
	{pattern: "updatePullRequestReview", verb: Edit, noun: Review, about: "pullRequestReviewId"},
	{pattern: "deletePullRequestReview", verb: Remove, noun: Review, about: "pullRequestReviewId"},
	{pattern: "createIssue", verb: Create, noun: Issue, about: "repositoryId"},
	{pattern: "updateIssue", verb: Edit, noun: Issue, about: "id"},
	{pattern: "deleteIssue", verb: Remove, noun: Issue, about: "issueId"},
	{pattern: "createPullRequest", verb: Create, noun: PullRequest, about: "repositoryId"},
	{pattern: "updatePullRequest", verb: Edit, noun: PullRequest, about: "pullRequestId"},
	{pattern: "mergePullRequest", verb: Merge, noun: PullRequest, about: "pullRequestId"},
	{
		pattern: "{enablePullRequestAutoMerge,enqueuePullRequest}",
		verb:    AutoMerge, noun: PullRequest, about: "pullRequestId",
	},
	{pattern: "createDiscussion", verb: Create, noun: Discussion, about: "repositoryId"},
	{pattern: "updateDiscussion", verb: Edit, noun: Discussion, about: "discussionId"},
	{pattern: "deleteDiscussion", verb: Remove, noun: Discussion, about: "id"},
	{pattern: "addDiscussionComment", verb: Create, noun: DiscussionComment, about: "replyToId discussionId"},
	{pattern: "updateDiscussionComment", verb: Edit, noun: DiscussionComment, about: "commentId"},
	{pattern: "deleteDiscussionComment", verb: Remove, noun: DiscussionComment, about: "id"},
	{pattern: "deleteLabel", verb: Remove, noun: Label, about: "id"},
	{pattern: "deleteProject{,V2}", verb: Remove, noun: Project, about: "projectId"},
	{pattern: "deletePackageVersion", verb: Remove, noun: Package, about: "packageVersionId"},
	{pattern: "{createRepository,cloneTemplateRepository}", verb: Create, noun: Repository},
}

func mutationDeed(m graphql.Mutation) Deed {
	for _, row := range mutationDeeds {
		if !route.Match(row.pattern, m.Name) {
			continue
		}
		deed := Deed{Verb: row.verb, Noun: row.noun}
		for input := range strings.FieldsSeq(row.about) {
			if deed.About.Node = m.Value(input); deed.About.Node != "" {
				break
			}
		}
		own := ownItem(m)
		for _, in := range m.Inputs {
			switch {
			case in.Item != own: // as a review's comments are
			case in.Name == "title" || in.Name == "commitHeadline":
				deed.Title = &in.Value
			case in.Name == "body" || in.Name == "commitBody":
				deed.Body = &in.Value
			}
		}
		return deed
	}
	return Deed{}
}

// ownItem returns the number that the members of a mutation's input share. An object inside it has a higher one.
func ownItem(m graphql.Mutation) int {
	if len(m.Inputs) == 0 {
		return 0
	}
	return slices.MinFunc(m.Inputs, func(a, b graphql.Input) int { return a.Item - b.Item }).Item
}

func inputsOf(m graphql.Mutation) url.Values {
	inputs := url.Values{}
	for _, in := range m.Inputs {
		inputs.Add(in.Name, in.Value)
	}
	return inputs
}

// A naming says how a route names its subject: by the number at a place below the root,
// which is an issue's or pull request's unless it has a GraphQL type. The zero value is the repository.
type naming struct {
	at       int
	typeName string
}

var byIssueNumber = naming{at: 1}

const edits = "{POST,PATCH}/repo/"

// The first that matches counts.
var routeDeeds = []struct {
	pattern string
	verb    Verb
	noun    Noun
	about   naming
}{
	{pattern: edits + "issues/comments/*", verb: Edit, noun: Comment, about: naming{2, "IssueComment"}},
	{pattern: "DELETE/repo/issues/comments/*", verb: Remove, noun: Comment, about: naming{2, "IssueComment"}},
	{pattern: "POST/repo/issues/*/comments", verb: Create, noun: Comment, about: byIssueNumber},
	{pattern: "POST/repo/issues", verb: Create, noun: Issue},
	{pattern: edits + "issues/*", verb: Edit, noun: Issue, about: byIssueNumber},
	{pattern: edits + "pulls/comments/*", verb: Edit, noun: ReviewComment, about: naming{2, reviewCommentType}},
	{pattern: "DELETE/repo/pulls/comments/*", verb: Remove, noun: ReviewComment, about: naming{2, reviewCommentType}},
	{
		pattern: "POST/repo/pulls/*/comments/*/replies",
		verb:    Create, noun: ReviewComment, about: naming{3, reviewCommentType},
	},
	{pattern: "POST/repo/pulls/*/comments", verb: Create, noun: ReviewComment, about: byIssueNumber},
	{pattern: "POST/repo/pulls/*/{reviews,reviews/*/events}", verb: Create, noun: Review, about: byIssueNumber},
	{pattern: "PUT/repo/pulls/*/reviews/*", verb: Edit, noun: Review, about: naming{3, "PullRequestReview"}},
	{pattern: "DELETE/repo/pulls/*/reviews/*", verb: Remove, noun: Review, about: naming{3, "PullRequestReview"}},
	{pattern: "*/repo/pulls/*/{merge,merge-async}", verb: Merge, noun: PullRequest, about: byIssueNumber},
	{pattern: "POST/repo/pulls", verb: Create, noun: PullRequest},
	{pattern: edits + "pulls/*", verb: Edit, noun: PullRequest, about: byIssueNumber},
	{pattern: "POST/repo/commits/*/**/comments", verb: Create, noun: CommitComment},
	{pattern: edits + "comments/*", verb: Edit, noun: CommitComment, about: naming{1, "CommitComment"}},
	{pattern: "DELETE/repo/comments/*", verb: Remove, noun: CommitComment, about: naming{1, "CommitComment"}},
	{pattern: "POST/repo/releases", verb: Create, noun: Release},
	{pattern: edits + "releases/*", verb: Edit, noun: Release, about: naming{1, "Release"}},
	{pattern: "DELETE/repo/releases/*", verb: Remove, noun: Release, about: naming{1, "Release"}},
	{pattern: "POST/repo/milestones", verb: Create, noun: Milestone},
	{pattern: "DELETE/repo/labels/*/**", verb: Remove, noun: Label},
	{pattern: "DELETE/{org,user,users/*}/packages/*/*/**", verb: Remove, noun: Package},
	{pattern: "POST/{user/repos,org/repos,repo/generate,user/codespaces/*/publish}", verb: Create, noun: Repository},
}

const reviewCommentType = "PullRequestReviewComment"

func (c *restCall) deed() Deed {
	for _, row := range routeDeeds {
		if !c.is(row.pattern) {
			continue
		}
		deed := Deed{Verb: row.verb, Noun: row.noun, About: c.subject(row.about)}
		switch {
		case row.verb == Merge:
			deed.Title, deed.Body = c.given("commit_title"), c.given("commit_message")
		case row.noun == Release:
			deed.Title, deed.Body = c.given("name"), c.given("body")
		case row.noun == Milestone:
			deed.Title, deed.Body = c.given("title"), c.given("description")
		default:
			deed.Title, deed.Body = c.given("title"), c.given("body")
		}
		if answered := c.fields.Get("in_reply_to"); answered != "" && row.noun == ReviewComment {
			deed.About = owners.Subject{Node: LegacyID(reviewCommentType, answered)}
		}
		return deed
	}
	return Deed{}
}

func (c *restCall) subject(about naming) (subject owners.Subject) {
	switch {
	case about.typeName != "":
		return owners.Subject{Node: LegacyID(about.typeName, c.rest[about.at])}
	case !c.is("*/repo/**"):
		return subject
	case c.named[0].Kind == owners.RepositoryID:
		subject.Node = LegacyID("Repository", c.named[0].Key)
	default:
		subject.Repository = c.named[0].Key
	}
	if about.at > 0 {
		subject.Number = repo.ParseNumber(c.rest[about.at])
	}
	return subject
}

// given returns the text that GitHub would take for a field: its last value, or none for a null.
func (c *restCall) given(field string) *string {
	var input map[string]json.RawMessage
	_ = json.Unmarshal(c.body, &input) // what is no object gives nothing
	values := c.fields[field]
	switch {
	case string(input[field]) == "null":
		return new("")
	case len(values) == 0:
		return nil
	}
	return &values[len(values)-1]
}

// LegacyID returns the older form of a node's ID, which is made from the number by which REST knows it.
func LegacyID(typeName, number string) string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "0%d:%s%s", len(typeName), typeName, number))
}
