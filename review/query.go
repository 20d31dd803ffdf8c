package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"
	"github.com/shurcooL/githubv4"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
)

type pageInfo struct {
	HasNextPage bool
	EndCursor   githubv4.String
}

// eachPage calls read with each cursor of a list, from after to the list's end.
func eachPage(after *githubv4.String, read func(after *githubv4.String) (pageInfo, error)) error {
	for {
		page, err := read(after)
		if err != nil || !page.HasNextPage {
			return err
		}
		repeats := after != nil && page.EndCursor == *after
		if repeats || page.EndCursor == "" {
			return errors.New("GitHub's pages do not advance, so the list is incomplete")
		}
		after = &page.EndCursor
	}
}

func repoVariables(name repo.Name, more map[string]any) map[string]any {
	more["owner"], more["name"] = githubv4.String(name.Owner), githubv4.String(name.Repo)
	return more
}

// queryPullRequest reads the fields of T from a pull request.
func queryPullRequest[T any](ctx context.Context, c *Client, ref Ref, variables map[string]any) (*T, error) {
	var q struct {
		Repository struct {
			PullRequest *T `graphql:"pullRequest(number: $number)"`
		} `graphql:"repository(owner: $owner, name: $name)"`
	}
	variables["number"] = githubv4.Int(ref.Number)
	err := c.graphql.Query(ctx, &q, repoVariables(ref.Repo, variables))
	if err == nil && q.Repository.PullRequest == nil {
		err = errors.New("there is no such pull request")
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", ref, plain(err))
	}
	return q.Repository.PullRequest, nil
}

// A lookUp asks a repository for one thing, by an argument of one field.
type lookUp struct{ field, argument, kind, selection string }

// A found is the answer to a lookUp. It has no Type if there is no such thing.
type found struct {
	Type                          string `json:"__typename"`
	Title, State, MessageHeadline string
}

var (
	objectLookUp = lookUp{
		field: "object", argument: "expression", kind: "String",
		selection: "... on Commit { messageHeadline }",
	}
	numberLookUp = lookUp{
		field: "issueOrPullRequest", argument: "number", kind: "Int",
		selection: "... on Issue { title } ... on PullRequest { title state }",
	}
	discussionLookUp = lookUp{field: "discussion", argument: "number", kind: "Int", selection: "title"}
)

// findAll looks up each key, a hundred to a request. It is written by hand
// because githubv4 drops the types of errors, and only NOT_FOUND means "no".
func findAll[Key string | int](ctx context.Context, c *Client, name repo.Name, l lookUp, keys []Key) ([]found, error) {
	var all []found
	for keys := range slices.Chunk(keys, 100) {
		var declared, fields strings.Builder
		variables := repoVariables(name, map[string]any{})
		for i, key := range keys {
			variables["k"+strconv.Itoa(i)] = key
			fmt.Fprintf(&declared, ",$k%d:%s!", i, l.kind)
			fmt.Fprintf(&fields, "k%d:%s(%s:$k%[1]d){__typename %[4]s}", i, l.field, l.argument, l.selection)
		}
		var answer struct {
			Data   struct{ Repository map[string]found }
			Errors []struct{ Type, Message string }
		}
		const form = "query($owner:String!,$name:String!%s){repository(owner:$owner,name:$name){%s}}"
		query := fmt.Sprintf(form, &declared, &fields)
		request := map[string]any{"query": query, "variables": variables}
		if err := c.send(ctx, http.MethodPost, c.site.GraphQL(), request, &answer); err != nil {
			return nil, err
		}
		for _, e := range answer.Errors {
			if e.Type != "NOT_FOUND" || answer.Data.Repository == nil {
				return nil, errors.New(e.Message)
			}
		}
		if answer.Data.Repository == nil {
			return nil, fmt.Errorf("GitHub's answer holds nothing of %s", name)
		}
		for i := range keys {
			all = append(all, answer.Data.Repository["k"+strconv.Itoa(i)])
		}
	}
	return all, nil
}

func (c *Client) send(ctx context.Context, method, address string, body any, answer any) error {
	start := time.Now()
	req, err := c.rest.NewRequest(method, address, body)
	if err == nil {
		if answer == nil {
			answer = new(json.RawMessage)
		}
		_, err = c.rest.Do(ctx, req, answer)
	}
	// Once the caller's time is up, go-github puts the context's error in place of the transport's.
	if ctx.Err() != nil && errors.Is(err, context.DeadlineExceeded) {
		return silence{after: time.Since(start)}
	}
	return plain(err)
}

// plain strips the method and address that an HTTP client puts before an error.
func plain(err error) error {
	if answer, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return fmt.Errorf("GitHub answered HTTP %d: %s", answer.Response.StatusCode, answer.Message)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// limitWait returns how long GitHub asks to wait, if err is a rate limit.
func limitWait(err error) (time.Duration, bool) {
	if limit, ok := errors.AsType[*login.RateLimitError](err); ok {
		return limit.Wait, true
	}
	// go-github remembers a used-up limit, and then does not ask.
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return time.Until(limit.Rate.Reset.Time), true
	}
	return 0, false
}
