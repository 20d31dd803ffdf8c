package fakegithub

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// resolve returns the value of one field of n.
func (x *execution) resolve(n *Node, field *ast.FieldDefinition, args fields) any {
	if n.Type == "Mutation" {
		return x.mutate(field, args)
	}
	if denial := x.token.denial(n, field.Name); denial != nil {
		return denial
	}
	value, ok := x.lookUpPeople(n, field.Name, args)
	if !ok {
		value, ok = x.lookUp(n, field.Name, args)
	}
	if !ok {
		value, ok = n.fields[field.Name]
	}
	if !ok {
		value, ok = x.derive(n, field.Name)
	}
	if !ok {
		value = x.zero(n, field)
	}
	if list, ok := value.([]*Node); ok && isConnection(field) {
		return x.page(field, list, args)
	}
	return value
}

// lookUp answers the fields that depend on their arguments or on the token.
func (x *execution) lookUp(n *Node, field string, args fields) (any, bool) {
	switch n.Type {
	case "Query":
		return x.lookUpAtRoot(field, args)
	case "Repository":
		return x.lookUpInRepo(n, field, args)
	case "Label":
		if field == "issues" || field == "pullRequests" {
			return bearers(n, field), true
		}
	case "ProjectV2Item":
		return valueByName(n, text(args["name"])), field == "fieldValueByName"
	case "Ref":
		return x.lookUpOnRef(n, field, args)
	case "StatusCheckRollup":
		return rollupState(n), field == "state" && n.get("state") == nil
	case "PullRequest":
		if field == "baseRef" { // it follows a change of base, and is gone with its branch
			return n.repo.ref(n.text("baseRefName")), n.get("baseRefName") != nil
		}
		if field == "timelineItems" && args["itemTypes"] != nil {
			return timelineOf(n, items(args["itemTypes"])), true
		}
		return "UNKNOWN", field == "mergeStateStatus" && x.readUndecided(n)
	case "User", "Organization":
		switch field {
		case "repository":
			return x.repos[strings.ToLower(n.text("login")+"/"+text(args["name"]))], true
		case "projectV2":
			number := text(args["number"])
			return orNotFound(n.find("projectsV2", "number", number), "a ProjectV2 with the number "+number), true
		case "gist":
			return n.find("gists", "name", text(args["name"])), true
		}
	}
	return nil, false
}

func (x *execution) lookUpOnRef(ref *Node, field string, args fields) (any, bool) {
	switch {
	case field == "associatedPullRequests":
		return pullRequestsFrom(ref), true
	case field == "compare":
		return x.compare(ref, text(args["headRef"])), true
	case field == "branchProtectionRule" && x.token.app: // whether or not the branch has one
		return errorf("FORBIDDEN", "Resource not accessible by integration"), true
	}
	return nil, false
}

func (x *execution) lookUpAtRoot(field string, args fields) (any, bool) {
	login := text(args["login"])
	account := x.accounts[strings.ToLower(login)]
	switch field {
	case "__type":
		return x.introspect(text(args["name"])), true
	case "viewer":
		return x.token.viewer, true
	case "node":
		return x.nodeOrError(args["id"]), true
	case "nodes":
		ids := items(args["ids"])
		if len(ids) > maxPage {
			return errorf("ARGUMENT_LIMIT", "You may not provide more than 100 node ids; you provided %d.", len(ids)), true
		}
		found := make([]any, len(ids))
		for i, id := range ids {
			found[i] = x.nodeOrError(id)
		}
		return found, true
	case "repository":
		name := text(args["owner"]) + "/" + text(args["name"])
		repo, moved := x.findRepo(name)
		if moved && args["followRenames"] == false {
			repo = nil
		}
		return orNotFound(repo, "a Repository with the name '"+name+"'"), true
	case "repositoryOwner":
		return account, true
	case "user":
		return orNotFound(ofType("User", account), "a User with the login of '"+login+"'"), true
	case "organization":
		return orNotFound(ofType("Organization", account), "an Organization with the login of '"+login+"'"), true
	case "resource":
		return x.resource(text(args["url"])), true
	case "search":
		return x.search(text(args["query"])), true
	case "rateLimit":
		return x.value("RateLimit", fields{"cost": 1, "limit": 5000, "remaining": 4999, "used": 1}), true
	}
	return nil, false
}

func (x *execution) lookUpInRepo(repo *Node, field string, args fields) (any, bool) {
	number := text(args["number"])
	switch field {
	case "viewerPermission":
		return nil, x.token.app
	case "issue":
		return orNotFound(repo.find("issues", "number", number), "an Issue with the number of "+number), true
	case "pullRequest":
		return orNotFound(repo.find("pullRequests", "number", number), "a PullRequest with the number of "+number), true
	case "issueOrPullRequest":
		return orNotFound(repo.numbered(number), "an issue or pull request with the number of "+number), true
	case "discussion":
		return orNotFound(repo.find("discussions", "number", number), "a Discussion with the number of "+number), true
	case "ref":
		return repo.ref(text(args["qualifiedName"])), true
	case "object":
		return repo.object(text(args["oid"]) + text(args["expression"])), true
	case "label":
		return repo.find("labels", "name", text(args["name"])), true
	case "milestone":
		return repo.find("milestones", "number", number), true
	case "release":
		return repo.find("releases", "tagName", text(args["tagName"])), true
	case "issueTypes":
		return repo.owner.list("issueTypes"), true
	}
	return nil, false
}

// derive answers the fields that follow from others, unless they were set.
func (x *execution) derive(n *Node, field string) (any, bool) {
	switch field {
	case "id":
		return n.ID, true
	case "databaseId":
		return n.DatabaseID, true
	case "fullDatabaseId":
		return strconv.FormatInt(n.DatabaseID, 10), true
	case "url", "permalink":
		return x.webURL(n), true
	case "bodyText", "bodyHTML":
		return n.text("body"), true
	case "closed":
		return n.text("state") == "CLOSED" || n.text("state") == "MERGED", true
	case "merged":
		return n.text("state") == "MERGED", true
	case "assignedActors":
		return n.list("assignees"), true
	case "reactionGroups":
		return x.reactionGroups(n), true
	case "viewerDidAuthor":
		return n.link("author") == x.token.author, true
	case "viewerCanReply", "viewerCanUpdate":
		return true, true
	case "viewerCanResolve":
		return !x.token.app && !n.flag("isResolved"), true
	case "viewerCanUnresolve":
		return !x.token.app && n.flag("isResolved"), true
	case "viewerCanAdminister":
		return n.repo.text("viewerPermission") == "ADMIN", true
	case "latestReviews", "latestOpinionatedReviews":
		return latestReviews(n), true
	}
	return nil, false
}

func (c *call) webURL(n *Node) string { return "https://" + c.site.host + n.text("resourcePath") }

func latestReviews(pr *Node) []*Node {
	var latest []*Node
	for _, review := range pr.list("reviews") {
		if review.text("state") != "PENDING" {
			latest = slices.DeleteFunc(latest, func(older *Node) bool { return older.link("author") == review.link("author") })
			latest = append(latest, review)
		}
	}
	return latest
}

// visibleNode resolves an ID to a node that this site's schema can describe, or nil.
func (x *execution) visibleNode(id string) *Node {
	if n := x.byID(id); n != nil && x.schema.Types[n.Type] != nil && !n.flag("deleted") {
		return n
	}
	return nil
}

func (x *execution) nodeOrError(id any) any {
	return orNotFound(x.visibleNode(text(id)), "a node with the global id of '"+text(id)+"'")
}

func orNotFound(n *Node, what string) any {
	if n == nil {
		return errorf("NOT_FOUND", "Could not resolve to %s.", what)
	}
	return n
}

func ofType(typeName string, n *Node) *Node {
	if n == nil || n.Type != typeName {
		return nil
	}
	return n
}

func (x *execution) resource(address string) *Node {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	if parsed.Host != "" && !strings.EqualFold(parsed.Host, x.site.host) {
		return nil
	}
	parts := strings.Split(strings.Trim(parsed.Path, "/"), "/")
	if len(parts) == 1 {
		return x.accounts[strings.ToLower(parts[0])]
	}
	repo, _ := x.findRepo(parts[0] + "/" + parts[1])
	switch {
	case len(parts) == 2:
		return repo
	case len(parts) > 3 && (parts[2] == "issues" || parts[2] == "pull"):
		return repo.numbered(parts[3])
	case len(parts) > 3 && parts[2] == "commit":
		return repo.object(parts[3])
	}
	return nil
}

// search finds issues and pull requests. It heeds only repo:, the kind, and words in the title.
func (s *Server) search(query string) []*Node {
	var repo *Node
	var words []string
	lists := []string{"issues", "pullRequests"}
	for term := range strings.FieldsSeq(strings.ToLower(query)) {
		switch key, value, qualified := strings.Cut(term, ":"); {
		case key == "repo":
			repo, _ = s.findRepo(value)
		case value == "issue":
			lists = []string{"issues"}
		case value == "pr":
			lists = []string{"pullRequests"}
		case !qualified:
			words = append(words, strings.Trim(term, `()"`))
		}
	}
	var found []*Node
	for _, list := range lists {
		for _, n := range repo.list(list) {
			title := strings.ToLower(n.text("title"))
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(title, word) }) {
				found = append(found, n)
			}
		}
	}
	return found
}
