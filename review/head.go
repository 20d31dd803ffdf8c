package review

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/shurcooL/githubv4"
)

// This file reads what has reported on a pull request's head. Its queries are written by hand,
// because a token that lacks a permission gets the rest of the data, and githubv4 drops the paths of errors.

const suiteFields = "status conclusion app { databaseId } workflowRun { databaseId url event workflow { name } }"

const headQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) { ` + statusFields + `
		commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100, after: $after) {
			pageInfo { hasNextPage endCursor }
			nodes {
				__typename
				... on StatusContext { context state targetUrl isRequired(pullRequestNumber: $number) }
				... on CheckRun {
					databaseId name status conclusion detailsUrl startedAt isRequired(pullRequestNumber: $number)
					checkSuite { ` + suiteFields + ` }
				}
			}
		} } } } }
	} }
}`

const suitesQuery = `query($owner: String!, $name: String!, $oid: GitObjectID!, $after: String) {
	repository(owner: $owner, name: $name) { object(oid: $oid) { ... on Commit {
		checkSuites(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { ` + suiteFields + ` } }
	} } }
}`

// A checkNode is a check run or a commit status.
type checkNode struct {
	Type       string `json:"__typename"`
	IsRequired bool

	progress
	DatabaseID       int64
	Name, DetailsURL string
	StartedAt        time.Time
	CheckSuite       suite

	Context, State, TargetURL string // of a commit status
}

// A suite is one run of a workflow, or what GitHub opens for an app on each push.
type suite struct {
	progress
	App         struct{ DatabaseID int64 }
	WorkflowRun struct {
		DatabaseID int64
		URL, Event string
		Workflow   struct{ Name string }
	}
}

// A queryProblem is one of the errors in an answer of GraphQL.
type queryProblem struct {
	Type, Message string
	Path          []any
}

func (p queryProblem) Error() string { return p.Message }

func (p queryProblem) isDenial() bool {
	return p.Type == "FORBIDDEN" || p.Type == "INSUFFICIENT_SCOPES"
}

func (p queryProblem) isUnder(field string) bool { return slices.Contains(p.Path, any(field)) }

// queryInPart reads as much of a query on a repository as GitHub gives, and returns the problems with the rest.
func queryInPart[T any](ctx context.Context, c *Client, name Repo, query string, variables map[string]any) (
	T, []queryProblem, error,
) {
	var answer struct {
		Data   struct{ Repository T }
		Errors []queryProblem
	}
	request := map[string]any{"query": query, "variables": repoVariables(name, variables)}
	err := c.send(ctx, http.MethodPost, c.site.GraphQL(), request, &answer)
	return answer.Data.Repository, answer.Errors, err
}

// A headReport is a pull request's status, with every run of every check on its head.
type headReport struct {
	Status
	checks []checkNode
	unread []Unread
}

type headPage struct {
	Status
	Commits struct {
		Nodes []struct {
			Commit struct {
				StatusCheckRollup struct {
					Contexts struct {
						Nodes    []*checkNode
						PageInfo pageInfo
					}
				}
			}
		}
	}
}

func (c *Client) readHead(ctx context.Context, ref Ref) (*headReport, error) {
	head := new(headReport)
	err := eachPage(nil, func(after *githubv4.String) (page pageInfo, _ error) {
		variables := map[string]any{"number": ref.Number, "after": after}
		answer, problems, err := queryInPart[struct{ PullRequest *headPage }](ctx, c, ref.Repo, headQuery, variables)
		pr := answer.PullRequest
		switch {
		case err != nil:
			return page, fmt.Errorf("reading %s: %w", ref, err)
		case pr == nil:
			head, err = c.readStatusAlone(ctx, ref, problems)
			return page, err
		case after != nil && pr.HeadRefOid != head.HeadRefOid: // the earlier pages were another commit's
			head, err = c.readHead(ctx, ref)
			return page, err
		}
		head.Status = pr.Status
		for _, last := range pr.Commits.Nodes {
			contexts := last.Commit.StatusCheckRollup.Contexts
			for _, n := range contexts.Nodes {
				if n != nil {
					head.checks = append(head.checks, *n)
				}
			}
			page = contexts.PageInfo
		}
		return page, head.note(ref, problems)
	})
	return head, err
}

// addJobs takes the jobs of some workflow runs from a later read of the same commit.
func (h *headReport) addJobs(later *headReport, runs map[int64]bool) {
	for _, job := range later.checks {
		if runs[job.CheckSuite.WorkflowRun.DatabaseID] {
			h.checks = append(h.checks, job)
		}
	}
	if len(h.unread) == 0 {
		h.unread = later.unread
	}
}

// note records that checks are missing from a page. It returns a problem that is with the status itself.
func (h *headReport) note(ref Ref, problems []queryProblem) error {
	for _, problem := range problems {
		switch {
		case !problem.isUnder("commits"):
			return fmt.Errorf("reading %s: %w", ref, problem)
		case problem.isUnder("app"), problem.isUnder("workflowRun"): // the check itself is there
		default:
			h.unread = []Unread{unreadFor(unreadChecks, problem, checksPermission)}
		}
	}
	return nil
}

const (
	checksPermission  = `the permissions "Checks: read" and "Commit statuses: read", or the scope "repo"`
	actionsPermission = `the permissions "Checks: read" and "Actions: read"`
)

// readStatusAlone follows a query for the status and the checks that GitHub has rejected whole.
func (c *Client) readStatusAlone(ctx context.Context, ref Ref, problems []queryProblem) (*headReport, error) {
	if len(problems) == 0 {
		return nil, fmt.Errorf("reading %s: there is no such pull request", ref)
	}
	if problems[0].Type == "NOT_FOUND" {
		return nil, fmt.Errorf("reading %s: %w", ref, problems[0])
	}
	status, err := queryPullRequest[Status](ctx, c, ref, map[string]any{})
	if err != nil {
		return nil, err
	}
	return &headReport{Status: *status, unread: []Unread{unreadFor(unreadChecks, problems[0], checksPermission)}}, nil
}

// readSuites returns the suites of a commit, oldest first. Only a rate limit is an error.
func (c *Client) readSuites(ctx context.Context, ref Ref, oid string) (suites []suite, unread []Unread, _ error) {
	type repository struct {
		Object struct {
			CheckSuites struct {
				Nodes    []suite
				PageInfo pageInfo
			}
		}
	}
	err := eachPage(nil, func(after *githubv4.String) (pageInfo, error) {
		variables := map[string]any{"oid": oid, "after": after}
		answer, problems, err := queryInPart[repository](ctx, c, ref.Repo, suitesQuery, variables)
		suites = append(suites, answer.Object.CheckSuites.Nodes...)
		for _, problem := range problems {
			if !problem.isUnder("app") {
				return pageInfo{}, problem
			}
		}
		return answer.Object.CheckSuites.PageInfo, err
	})
	if _, limited := limitWait(err); limited || errors.Is(err, context.Canceled) {
		return nil, nil, fmt.Errorf("reading %s: %w", ref, err)
	}
	if err != nil {
		unread = []Unread{unreadFor(unreadWorkflows, err, actionsPermission)}
	}
	return suites, unread, nil
}
