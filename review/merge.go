package review

import (
	"context"
	"strings"

	"github.com/shurcooL/githubv4"
)

// An Issue is one that merging a pull request will close.
type Issue struct {
	Repository string `json:"repository"` // as OWNER/NAME
	Number     int    `json:"number"`
	Title      string `json:"title"`
	URL        string `json:"url"`
}

// closingIssues returns the open ones, by GitHub's own reading of the description and of the links made by hand.
func (c *Client) closingIssues(ctx context.Context, ref Ref) ([]Issue, error) {
	type node struct {
		Issues struct {
			Nodes []struct {
				Repository        struct{ NameWithOwner string }
				Number            int
				Title, URL, State string
			}
			PageInfo pageInfo
		} `graphql:"closingIssuesReferences(first: 100, after: $after)"`
	}
	issues := []Issue{}
	err := eachPage(nil, func(after *githubv4.String) (pageInfo, error) {
		pr, err := queryPullRequest[node](ctx, c, ref, map[string]any{"after": after})
		if err != nil {
			return pageInfo{}, err
		}
		for _, n := range pr.Issues.Nodes {
			if n.State == "OPEN" {
				issues = append(issues, Issue{Repository: n.Repository.NameWithOwner, Number: n.Number, Title: n.Title, URL: n.URL})
			}
		}
		return pr.Issues.PageInfo, nil
	})
	return issues, err
}

// A mergeScreen is a [Guard] that can tell beforehand whether it would let a merge through.
type mergeScreen interface {
	ScreenMerge(ctx context.Context, target Repo, number int) *Decision
}

// A mergeRoute is how a pull request gets merged, and by whom.
type mergeRoute struct {
	mergeSettings
	IsMergeQueueEnabled, IsInMergeQueue bool
}

type mergeSettings struct {
	ViewerDidAuthor  bool
	AutoMergeRequest *struct{ MergeMethod string }
	Repository       struct {
		ViewerPermission, ViewerDefaultMergeMethod string
		IsArchived                                 bool
	}
}

// mayOnlyRead is false for an App, of whose permission GitHub says nothing.
func (m mergeSettings) mayOnlyRead() bool {
	return m.Repository.ViewerPermission == "READ" || m.Repository.ViewerPermission == "TRIAGE"
}

func (c *Client) mergeRoute(ctx context.Context, ref Ref) (mergeRoute, error) {
	route, err := queryPullRequest[mergeRoute](ctx, c, ref, map[string]any{})
	if err == nil {
		return *route, nil
	}
	// An Enterprise Server from before merge queues rejects their fields by name.
	if !strings.Contains(err.Error(), "MergeQueue") {
		return mergeRoute{}, err
	}
	settings, err := queryPullRequest[mergeSettings](ctx, c, ref, map[string]any{})
	if err != nil {
		return mergeRoute{}, err
	}
	return mergeRoute{mergeSettings: *settings}, nil
}
