package review

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shurcooL/githubv4"
)

// A Status is where a pull request stands, apart from its threads and reviews.
type Status struct {
	Title, URL, HeadRefOid, BaseRefName string
	// These hold GitHub's own words, such as OPEN, CONFLICTING, BEHIND and REVIEW_REQUIRED.
	State, Mergeable, MergeStateStatus, ReviewDecision string
	IsDraft                                            bool

	// HeadRef is the head branch, in the shape of GitHub's answer.
	//
	// Deprecated: Use [Status.BranchTip].
	HeadRef struct{ Target struct{ Oid string } }
}

// BranchTip returns the commit that the head branch is at, or "" if the branch is gone.
func (s Status) BranchTip() string { return s.HeadRef.Target.Oid }

// Lags reports whether the branch has a push that the pull request does not show yet, as it may not for some seconds.
func (s Status) Lags() bool {
	return s.State == "OPEN" && s.BranchTip() != "" && s.BranchTip() != s.HeadRefOid
}

// The states of a check.
const (
	Passed  = "pass" // or was skipped
	Failed  = "fail"
	Pending = "pending"
)

// A Check is the latest run of one check or commit status on the head.
type Check struct {
	Name  string `json:"name"`
	State string `json:"state"`
	URL   string `json:"url"`

	started time.Time
	event   string
}

type checkNode struct {
	Type string `graphql:"__typename"`
	Run  struct {
		Name, Status, Conclusion string
		DetailsURL               string `graphql:"detailsUrl"`
		StartedAt                time.Time
		CheckSuite               struct {
			Status      string
			WorkflowRun struct {
				Event    string
				Workflow struct{ Name string }
			}
		}
	} `graphql:"... on CheckRun"`
	Status struct {
		Context, State string
		TargetURL      string `graphql:"targetUrl"`
	} `graphql:"... on StatusContext"`
}

func (n checkNode) check() Check {
	if n.Type != "CheckRun" {
		return Check{Name: n.Status.Context, State: stateOf(n.Status.State), URL: n.Status.TargetURL}
	}
	run := n.Run.CheckSuite.WorkflowRun
	c := Check{Name: n.Run.Name, State: Pending, URL: n.Run.DetailsURL, started: n.Run.StartedAt, event: run.Event}
	if run.Workflow.Name != "" {
		c.Name = run.Workflow.Name + " / " + c.Name
	}
	if n.Run.Status == "COMPLETED" {
		c.State = stateOf(n.Run.Conclusion)
	}
	return c
}

// stateOf takes a run's conclusion, or a commit status's state.
func stateOf(outcome string) string {
	switch outcome {
	case "SUCCESS", "NEUTRAL", "SKIPPED":
		return Passed
	case "PENDING", "EXPECTED":
		return Pending
	}
	return Failed
}

func (c *Client) status(ctx context.Context, ref Ref) (status Status, checks []Check, err error) {
	type node struct {
		Status
		Commits struct {
			Nodes []struct {
				Commit struct {
					StatusCheckRollup struct {
						Contexts struct {
							Nodes    []checkNode
							PageInfo pageInfo
						} `graphql:"contexts(first: 100, after: $after)"`
					}
				}
			}
		} `graphql:"commits(last: 1)"`
	}
	checks = []Check{}
	var running []string // workflows
	err = eachPage(nil, func(after *githubv4.String) (page pageInfo, _ error) {
		pr, err := queryPullRequest[node](ctx, c, ref, map[string]any{"after": after})
		if err != nil {
			return page, err
		}
		if after != nil && pr.HeadRefOid != status.HeadRefOid { // the earlier pages were another commit's
			status, checks, err = c.status(ctx, ref)
			running = nil
			return page, err
		}
		status = pr.Status
		for _, head := range pr.Commits.Nodes {
			contexts := head.Commit.StatusCheckRollup.Contexts
			for _, n := range contexts.Nodes {
				checks = withCheck(checks, n.check())
				if suite := n.Run.CheckSuite; suite.Status != "COMPLETED" && suite.WorkflowRun.Workflow.Name != "" {
					running = append(running, suite.WorkflowRun.Workflow.Name)
				}
			}
			page = contexts.PageInfo
		}
		return page, nil
	})
	// A job that needs another is no check until that one has ended, so between them only the workflow is pending.
	for _, workflow := range running {
		isItsJob := func(c Check) bool { return c.State == Pending && strings.HasPrefix(c.Name, workflow) }
		if !slices.ContainsFunc(checks, isItsJob) {
			checks = append(checks, Check{Name: workflow, State: Pending})
		}
	}
	return status, checks, err
}

// withCheck lets a rerun replace its first run. One that is queued has no start yet.
func withCheck(checks []Check, check Check) []Check {
	isSameCheck := func(other Check) bool { return other.Name == check.Name && other.event == check.event }
	i := slices.IndexFunc(checks, isSameCheck)
	if i < 0 {
		return append(checks, check)
	}
	if checks[i].State != Pending && (check.State == Pending || !check.started.Before(checks[i].started)) {
		checks[i] = check
	}
	return checks
}
