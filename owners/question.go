package owners

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

// A Question is one more thing to learn in a lookup, besides who owns a target.
type Question struct {
	About Subject
	Of    Reach
	// Fields is a GraphQL selection: on Node, or on Repository if Of is Home.
	// If About is empty, it is one field of the query's root. Text goes into it through [Quote].
	Fields string
}

// A Subject is what a question is about: a node, or a repository by its name.
type Subject struct {
	Node       string // an ID
	Repository string // "owner/repo"
	// Number picks an issue or pull request in the repository, which may also be named as a node.
	Number int
	// Head picks the open pull request from this branch instead.
	Head string
}

// A Reach says how far from its subject a question looks.
type Reach int

// The reaches.
const (
	Itself       Reach = iota
	Conversation       // the issue, pull request or discussion that it is or is part of
	Home               // the repository that it is or is in
)

// An Answer is GitHub's to one question. If part of it failed, it has both data and an error.
type Answer struct {
	Data json.RawMessage
	Err  error
}

// Answer decodes the answer to q into value, as far as it came, and returns what was wrong with it.
// A field that names something which does not exist is null, and no error.
func (f Facts) Answer(q Question, value any) error {
	answer, asked := f.Answers[q]
	if !asked {
		return errors.New("it was not looked up")
	}
	if answer.Data != nil {
		if err := json.Unmarshal(answer.Data, value); err != nil {
			return fmt.Errorf("GitHub's answer cannot be read: %w", err)
		}
	}
	return answer.Err
}

// IsNotFound reports whether err is GitHub's definite answer that there is no such thing, as far as the token sees.
func IsNotFound(err error) bool { return errors.Is(err, errNotFound) }

// Quote returns text as a GraphQL string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // every string encodes, and GraphQL reads JSON's escapes
	return string(quoted)
}

// The ways from a node to what a question reaches for, where FIELDS is asked. Each step has an
// alias that starts with "via", and two of one name must agree on whether they can be null.
var ways = map[Reach]string{
	Itself: "FIELDS",
	Conversation: "FIELDS ...on IssueComment{via1:pullRequest{FIELDS} via2:issue{FIELDS}}" +
		" ...on PullRequestReview{via3:pullRequest{FIELDS}} ...on PullRequestReviewComment{via3:pullRequest{FIELDS}}" +
		" ...on PullRequestReviewThread{via3:pullRequest{FIELDS}} ...on DiscussionComment{via4:discussion{FIELDS}}",
	Home: "FIELDS ...on RepositoryNode{via1:repository{FIELDS}} ...on PullRequestReviewThread{via1:repository{FIELDS}}" +
		" ...on Label{via1:repository{FIELDS}} ...on Milestone{via1:repository{FIELDS}}" +
		" ...on Release{via1:repository{FIELDS}} ...on Ref{via1:repository{FIELDS}}" +
		" ...on DiscussionComment{via2:discussion{via1:repository{FIELDS}}}",
}

// field returns the root field that asks q, and adds the variables and the fragment that it needs.
func (q Question) field(in *query) string {
	if q.About == (Subject{}) {
		return q.Fields
	}
	on := "Node"
	if q.Of == Home {
		on = "Repository"
	}
	selection := in.fragment(on, q.Fields)
	switch about := q.About; {
	case q.Of != Home && about.Number != 0:
		number := in.variable("Int!", about.Number)
		selection = fmt.Sprintf("...on Repository{via1:issueOrPullRequest(number:%s){%s}}", number, selection)
	case q.Of != Home && about.Head != "":
		head := in.variable("String!", about.Head)
		selection = fmt.Sprintf("...on Repository{via1:pullRequests(headRefName:%s,states:OPEN,first:1){via1:nodes{%s}}}",
			head, selection)
	case about.Node != "":
		selection = strings.ReplaceAll(ways[q.Of], "FIELDS", selection)
	}
	if q.About.Node != "" {
		return fmt.Sprintf("node(id:%s){%s}", in.variable("ID!", q.About.Node), selection)
	}
	name := repo.FromFullName("", q.About.Repository)
	owner, repository := in.variable("String!", name.Owner), in.variable("String!", name.Repo)
	return fmt.Sprintf("repository(owner:%s,name:%s){%s}", owner, repository, selection)
}

// answerAt picks one question's answer out of its query's.
func (a graphQLAnswer) answerAt(alias string) Answer {
	answer := Answer{Data: follow(a.Data[alias])}
	for _, e := range a.Errors {
		concerns := len(e.Path) == 0 || e.Path[0] == alias
		if err := e.err(); concerns && answer.Err == nil && !IsNotFound(err) {
			answer.Err = err
		}
	}
	if answer.Data == nil && answer.Err == nil {
		answer.Err = errNotFound
	}
	return answer
}

// follow returns the object at the end of the first way that leads anywhere, or nil.
func follow(value json.RawMessage) json.RawMessage {
	var list []json.RawMessage
	if json.Unmarshal(value, &list) == nil && len(list) > 0 {
		value = list[0]
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil || object == nil {
		return nil
	}
	maps.DeleteFunc(object, func(key string, _ json.RawMessage) bool { return !strings.HasPrefix(key, "via") })
	if len(object) == 0 {
		return value
	}
	for _, step := range slices.Sorted(maps.Keys(object)) {
		if end := follow(object[step]); end != nil {
			return end
		}
	}
	return nil
}
