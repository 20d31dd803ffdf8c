// Package locate asks GitHub what an ID names, so that a rule can confirm it or a hint can name it.
package locate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
)

const timeout = 10 * time.Second

// ErrNotFound is a definite answer, unlike a failed lookup.
var ErrNotFound = errors.New("GitHub finds no such thing, or this token cannot see it")

// A Finder asks one site with one token.
type Finder struct {
	site   login.Site
	client *github.Client
}

// On returns a finder that asks through client, which adds the token and does not pass through the gate.
func On(site login.Site, client *http.Client) Finder {
	rest := github.NewClient(client)
	rest.BaseURL, _ = url.Parse(site.REST())
	return Finder{site: site, client: rest}
}

func (f Finder) ask(ctx context.Context, method, address string, body, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, err := f.client.NewRequest(method, address, body)
	if err != nil {
		return err
	}
	resp, err := f.client.Do(ctx, req, answer)
	failure, unanswered := errors.AsType[*url.Error](err)
	switch {
	case err == nil:
		return nil
	case unanswered:
		return failure.Err
	case resp == nil || resp.StatusCode == http.StatusOK:
		return errors.New("GitHub gave no answer that can be read")
	case resp.StatusCode == http.StatusNotFound:
		return ErrNotFound
	}
	return fmt.Errorf("GitHub answered HTTP %d", resp.StatusCode)
}

// PullRequestOf reads the comment or review at a REST path, and returns the
// number of the pull request that it is on, or 0 if it is on something else.
func (f Finder) PullRequestOf(ctx context.Context, path string) (int, error) {
	var answer struct {
		Link string `json:"html_url"`
	}
	if err := f.ask(ctx, http.MethodGet, path, nil, &answer); err != nil {
		return 0, err
	}
	page, _, _ := strings.Cut(answer.Link, "#")
	if !route.Match("**/pull/*", page) {
		return 0, nil
	}
	return strconv.Atoi(page[strings.LastIndex(page, "/")+1:])
}

// GitHub rejects a whole query that mentions a type which the token's scopes do not cover. Any token reads these.
const nodesQuery = `query SafeghLocate($ids:[ID!]!){nodes(ids:$ids){__typename
...on RepositoryOwner{login}
...on Repository{nameWithOwner}
...on Issue{number repository{nameWithOwner}}
...on PullRequest{number repository{nameWithOwner}}
...on Milestone{number repository{nameWithOwner}}
...on Discussion{number repository{nameWithOwner}}
...on DiscussionCategory{repository{nameWithOwner}}
...on DiscussionComment{parent:discussion{number repository{nameWithOwner}}}
...on Label{name repository{nameWithOwner}}
...on Ref{prefix name repository{nameWithOwner}}
...on Release{tagName repository{nameWithOwner}}
...on IssueComment{url repository{nameWithOwner}}
...on PullRequestReview{url parent:pullRequest{number repository{nameWithOwner}}}
...on PullRequestReviewComment{url parent:pullRequest{number repository{nameWithOwner}}}
...on PullRequestReviewThread{path isResolved comments(first:1){nodes{url}}
 parent:pullRequest{number repository{nameWithOwner}}}}}`

// An object is one node of the answer to nodesQuery.
type object struct {
	Type                        string `json:"__typename"`
	Login, NameWithOwner, URL   string
	Prefix, Name, TagName, Path string
	Number                      int
	IsResolved                  bool
	Comments                    struct{ Nodes []struct{ URL string } }
	Repository                  struct{ NameWithOwner string }
	Parent                      *object
}

// Nodes returns those of up to [route.MaxNodes] IDs that GitHub knows.
func (f Finder) Nodes(ctx context.Context, ids []string) (map[string]route.Node, error) {
	var answer struct {
		Data   struct{ Nodes []*object }
		Errors []struct{ Type, Message string }
	}
	body := map[string]any{"query": nodesQuery, "variables": map[string]any{"ids": ids}}
	if err := f.ask(ctx, http.MethodPost, f.site.GraphQL(), body, &answer); err != nil {
		return nil, err
	}
	for _, e := range answer.Errors {
		if e.Type != "NOT_FOUND" {
			return nil, errors.New(e.Message)
		}
	}
	nodes := map[string]route.Node{}
	for i, found := range answer.Data.Nodes {
		if found != nil && i < len(ids) {
			nodes[ids[i]] = found.node(string(f.site))
		}
	}
	return nodes, nil
}

func (o *object) node(host string) route.Node {
	holder := o
	if o.Parent != nil {
		holder = o.Parent
	}
	// Each type has at most one of the fields that are added up here.
	n := route.Node{
		Type:     o.Type,
		Home:     repo.FromFullName(host, o.Login+o.NameWithOwner+holder.Repository.NameWithOwner),
		Number:   holder.Number,
		Name:     o.Prefix + o.Name + o.TagName + o.Path,
		Link:     o.URL,
		Resolved: o.IsResolved,
	}
	if len(o.Comments.Nodes) > 0 {
		n.Link = o.Comments.Nodes[0].URL
	}
	return n
}
