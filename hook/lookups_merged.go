package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/stack"
)

// Pull requests are found by the branch's name, since a merge often deletes the branch. A fork's are in its parent.
const pullRequestsQuery = `query SafeghMerged($owner: String!, $name: String!, $branch: String!) {
	repository(owner: $owner, name: $name) {
		nameWithOwner defaultBranchRef { name } ...fromBranch parent { ...fromBranch }
	}
}
fragment fromBranch on Repository {
	pullRequests(headRefName: $branch, ` + stack.Newest + `) { nodes { ` + stack.PullRequestFields + ` } }
}`

// mergedPullRequest keeps no answer, since a merge and the next push are often seconds apart.
func mergedPullRequest(ctx context.Context, name repo.Name, branch string) *stack.PullRequest {
	type list struct{ Nodes []stack.PullRequest }
	var answer struct {
		Data struct {
			Repository struct {
				NameWithOwner    string
				DefaultBranchRef struct{ Name string }
				PullRequests     list
				Parent           struct{ PullRequests list }
			}
		}
	}
	variables := map[string]string{"owner": name.Owner, "name": name.Repo, "branch": branch}
	err := query(ctx, name.Host, pullRequestsQuery, variables, &answer)
	home := answer.Data.Repository
	if err != nil || home.DefaultBranchRef.Name == branch {
		return nil
	}

	isNamesake := func(pr stack.PullRequest) bool {
		return !strings.EqualFold(pr.HeadRepository.NameWithOwner, home.NameWithOwner)
	}
	own := slices.DeleteFunc(slices.Concat(home.PullRequests.Nodes, home.Parent.PullRequests.Nodes), isNamesake)
	if merged, ok := stack.Merged(own); ok {
		return &merged
	}
	return nil
}

// query runs a GraphQL query with gh's login.
func query(ctx context.Context, host, text string, variables map[string]string, into any) error {
	body, err := json.Marshal(map[string]any{"query": text, "variables": variables})
	if err != nil {
		return err
	}
	return ask(ctx, host, into, func(site login.Site) (*http.Request, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, site.GraphQL(), bytes.NewReader(body))
		if err == nil {
			req.Header.Set("Content-Type", "application/json")
		}
		return req, err
	})
}
