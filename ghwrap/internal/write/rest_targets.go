package write

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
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
		id := base64.StdEncoding.EncodeToString([]byte("05:Issue" + number))
		targets = append(targets, owners.Target{Kind: owners.Node, Key: id})
	}
	return targets
}

// Where a route has the number of a comment or a review. The first that matches counts.
var numberedRoutes = []struct {
	pattern string
	input   string
	at      int // the number's place below the root
	read    int // how many segments below the root make a read that returns it
}{
	// No route reads one of these alone, so the read is their list.
	{pattern: "*/repo/pulls/*/comments/*/**", input: "comment number", at: 3, read: 3},
	{pattern: "*/repo/comments/*/**", input: "comment number", at: 1, read: 2},
	{pattern: "*/repo/{issues,pulls}/comments/*/**", input: "comment number", at: 2, read: 3},
	{pattern: "*/repo/pulls/*/reviews/*/**", input: "review number", at: 3, read: 4},
	{pattern: "*/gists/*/comments/*/**", input: "comment number", at: 3, read: 4},
}

func (c *restCall) commentNumbers() []ID {
	var ids []ID
	for _, numbered := range numberedRoutes {
		if c.is(numbered.pattern) {
			ids = append(ids, ID{Input: numbered.input, Value: c.rest[numbered.at], Read: c.readOf(numbered.read)})
			break
		}
	}
	if c.is("*/repo/pulls/*/comments") {
		for _, number := range slices.Concat(c.fields["in_reply_to"], c.fields["in_reply_to_id"]) {
			ids = append(ids, ID{Input: "comment number", Value: number, Read: c.readOf(len(c.rest))})
		}
	}
	return ids
}

// readOf returns the command that reads the root and so many segments below it.
func (c *restCall) readOf(segments int) string {
	path := c.root + "/" + strings.Join(c.rest[:segments], "/")
	return printable.Command("safegh", "api", "--paginate", strings.TrimPrefix(path, "/"))
}
