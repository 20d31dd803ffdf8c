package route

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
)

// MaxNodes is the most IDs that one hint deals with.
const MaxNodes = 20

// A Node is what a node ID names. Of a rare type, only the Type is known.
type Node struct {
	Type     string
	Home     repo.Name // its repository, or the account that it is
	Number   int       // its own, or that of the pull request or discussion that it is part of
	Name     string    // of a label, a ref, a release's tag, or a thread's file
	Link     string    // to a comment, a review, or a thread's first comment
	Resolved bool      // of a thread
}

const threadType = "PullRequestReviewThread"

// String words the node so that the reader can tell whether it is the one that was meant.
func (n Node) String() string {
	place := n.Home.String()
	if n.Number != 0 {
		place += "#" + strconv.Itoa(n.Number)
	}
	switch {
	case n.Type == threadType:
		return fmt.Sprintf("the thread on %s in %s", printable.Line(n.Name), place)
	case n.Name != "":
		return fmt.Sprintf("the %s %s in %s", n.Type, printable.Line(n.Name), place)
	case n.Link != "":
		return fmt.Sprintf("the %s at %s", n.Type, n.Link)
	}
	return fmt.Sprintf("the %s %s", n.Type, place)
}

// restNumber returns the number by which REST knows a comment or review. It ends the link.
func (n Node) restNumber() string {
	return n.Link[len(strings.TrimRight(n.Link, "0123456789")):]
}

// API spells `safegh api` with these arguments, for a host.
func API(host string, args ...string) string {
	words := append([]string{"safegh", "api"}, args...)
	if host != repo.PublicHost {
		words = append(words, "--hostname", host)
	}
	return printable.Command(words...)
}

// Read returns a command whose answer holds the node's ID, or "" for a rare type.
// None of them asks for the node by that ID, since an echo does not count as seen.
func (n Node) Read() string {
	rest := func(path string) string {
		address := fmt.Sprintf("repos/%s/%s/%s", n.Home.FullName(), path, n.restNumber())
		return API(n.Home.Host, address, "--jq", "{node_id,body}")
	}
	inRepository := func(format string, values ...any) string {
		return fmt.Sprintf("{repository(owner:%q,name:%q){%s}}", n.Home.Owner, n.Home.Repo, fmt.Sprintf(format, values...))
	}
	one := func(format string, values ...any) string {
		return API(n.Home.Host, "graphql", "-f", "query="+inRepository(format, values...))
	}
	all := func(parent, list, fields string) string {
		const format = "%s(number:%d){%s(first:100,after:$endCursor){nodes{%s} pageInfo{hasNextPage endCursor}}}"
		query := "query($endCursor:String)" + inRepository(format, parent, n.Number, list, fields)
		return API(n.Home.Host, "graphql", "--paginate", "-f", "query="+query)
	}
	switch n.Type {
	case "User", "Organization":
		query := fmt.Sprintf("{%s(login:%q){id login}}", strings.ToLower(n.Type), n.Home.Owner)
		return API(n.Home.Host, "graphql", "-f", "query="+query)
	case "Repository":
		return one("id nameWithOwner")
	case "Issue", "Milestone", "Discussion":
		return one("%s(number:%d){id title}", strings.ToLower(n.Type), n.Number)
	case "PullRequest":
		return one("pullRequest(number:%d){id title}", n.Number)
	case "Label":
		return one("label(name:%q){id name}", n.Name)
	case "Ref":
		return one("ref(qualifiedName:%q){id name}", n.Name)
	case "Release":
		return one("release(tagName:%q){id tagName}", n.Name)
	case "DiscussionCategory":
		return one("discussionCategories(first:100){nodes{id name}}")
	case "DiscussionComment":
		return all("discussion", "comments", "id url replies(first:100){nodes{id url}}")
	case threadType:
		return all("pullRequest", "reviewThreads", "id path line comments(first:1){nodes{body}}")
	case "IssueComment":
		return rest("issues/comments")
	case "PullRequestReviewComment":
		return rest("pulls/comments")
	case "PullRequestReview":
		return rest(fmt.Sprintf("pulls/%d/reviews", n.Number))
	}
	return ""
}
