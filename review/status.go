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

// An Unread is something that could not be read, and so is not known to be fine.
type Unread struct {
	What string `json:"what"`
	Why  string `json:"why"` // with the missing permission, if that is known
}

// What [Client.status] may leave unread.
const (
	unreadChecks   = "checks"          // some or all of them
	unreadRequired = "required checks" // so one that has not reported may be missing from the list
)

type checkNode struct {
	Type string `graphql:"__typename"`
	Run  struct {
		DatabaseID               int64 `graphql:"databaseId"`
		Name, Status, Conclusion string
		DetailsURL               string `graphql:"detailsUrl"`
		StartedAt                time.Time
		CheckSuite               struct {
			Status      string
			WorkflowRun struct {
				DatabaseID int64 `graphql:"databaseId"`
				Event      string
				Workflow   struct{ Name string }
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
		return newCheck(n.Status.Context, resultOf(n.Status.State), n.Status.TargetURL)
	}
	run := n.Run.CheckSuite.WorkflowRun
	c := newCheck(n.Run.Name, progress{Status: n.Run.Status, Conclusion: n.Run.Conclusion}.result(), n.Run.DetailsURL)
	c.started, c.event = n.Run.StartedAt, run.Event
	c.checkRunID, c.workflowRunID, c.ofActions = n.Run.DatabaseID, run.DatabaseID, run.DatabaseID != 0
	if run.Workflow.Name != "" {
		c.Name = run.Workflow.Name + " / " + c.Name
	}
	return c
}

// status reads where a pull request stands, and the checks on its head.
// Checks or rules that GitHub withholds are named as unread, and are no error.
func (c *Client) status(ctx context.Context, ref Ref) (status Status, checks []Check, unread []Unread, err error) {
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
			status, checks, unread, err = c.status(ctx, ref)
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
			checks = append(checks, newCheck(workflow, results["IN_PROGRESS"], ""))
		}
	}
	return status, checks, unread, err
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
