package write

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/owners"
)

// targets returns what the call changes, and what it is likely to. account is its kind of account write, if any.
func (c *restCall) targets(account string) (targets, likely []owners.Target) {
	switch {
	case account == policy.Forks || account == policy.Repos:
		return c.destination(), nil
	case c.is("*/gists/{*,*/comments/**}"):
		return []owners.Target{{Kind: owners.Gist, Key: c.rest[1]}}, nil
	case account != "":
		return nil, nil
	}

	targets = c.named
	switch {
	case c.is("POST/repo/transfer"):
		targets = append(targets, c.targetsIn("new_owner", owners.Owner)...)
	case c.is("POST/user-attachments/assets"):
		targets = c.targetsIn("repository_id", owners.RepositoryID)
	case c.is("*/org/{teams,team}/*/repos/*/*"):
		targets = append(targets, owners.Target{Kind: owners.Repository, Key: strings.Join(c.rest[3:], "/")})
	case c.is("*/repo/issues/**"):
		likely = issueTargets(c.fields["sub_issue_id"])
		targets = append(targets, issueTargets(c.fields["parent_issue_id"])...)
		// This is where an assigned agent opens its pull request.
		targets = append(targets, c.targetsIn("target_repo", owners.Repository)...)
	}
	if c.is("*/repo/issues/*/relates_to/**") {
		targets = append(targets, issueTargets(slices.Concat(c.rest[3:], c.fields["issue_id"]))...)
	}
	return targets, likely
}

// The field that names who gets a new repository. The repository in the path is only the source.
var destinationFields = map[string]string{"POST/repo/forks": "organization", "POST/repo/generate": "owner"}

// destination returns the owners that a fork or a new repository could land with.
func (c *restCall) destination() []owners.Target {
	field, ok := destinationFields[c.route]
	if !ok {
		return []owners.Target{Viewer}
	}
	targets := c.targetsIn(field, owners.Owner)
	if !c.surelyNames(field) {
		targets = append(targets, Viewer)
	}
	return targets
}

func (c *restCall) targetsIn(field string, kind owners.Kind) []owners.Target {
	var targets []owners.Target
	for _, value := range c.fields[field] {
		if value != "" {
			targets = append(targets, owners.Target{Kind: kind, Key: value})
		}
	}
	return targets
}

// No route finds an issue by its database number, but its legacy node ID is made from it.
func issueTargets(numbers []string) []owners.Target {
	var targets []owners.Target
	for _, number := range numbers {
		targets = append(targets, owners.Target{Kind: owners.Node, Key: LegacyID("Issue", number)})
	}
	return targets
}

// Where a route has the number of a comment or a review. The first that matches counts.
var numberedRoutes = []struct {
	pattern string
	input   string
	at      int // the number's place below the root
}{
	{pattern: "*/repo/comments/*/**", input: "comment number", at: 1},
	{pattern: "*/repo/{issues,pulls}/comments/*/**", input: "comment number", at: 2},
	{pattern: "*/repo/pulls/*/reviews/*/**", input: "review number", at: 3},
	{pattern: "*/gists/*/comments/*/**", input: "comment number", at: 3},
}

func (c *restCall) commentNumbers() []ID {
	var answered []string
	switch {
	case c.is("*/repo/pulls/*/comments/*/**"):
		answered = c.rest[3:4]
	case c.is("*/repo/pulls/*/comments"):
		answered = slices.Concat(c.fields["in_reply_to"], c.fields["in_reply_to_id"])
	}
	var ids []ID
	for _, number := range answered {
		ids = append(ids, c.numbered("comment number", "pulls", "comments", number))
	}
	for _, numbered := range numberedRoutes {
		if c.is(numbered.pattern) {
			return append(ids, c.numbered(numbered.input, c.rest[:numbered.at+1]...))
		}
	}
	return ids
}

// numbered returns the ID that ends the path, below the root, at which it can be read.
func (c *restCall) numbered(input string, path ...string) ID {
	whole := slices.Concat(strings.Split(c.root, "/"), path)
	id := ID{Input: input, Value: path[len(path)-1], Path: strings.TrimPrefix(JoinPath(whole), "/")}
	if c.is("*/repo/pulls/*/**") {
		id.PullRequest, _ = strconv.Atoi(c.rest[1]) // "comments" names none
	}
	return id
}

// JoinPath spells decoded segments as the path of a URL.
func JoinPath(segments []string) string {
	return (&url.URL{Path: strings.Join(segments, "/")}).EscapedPath()
}
