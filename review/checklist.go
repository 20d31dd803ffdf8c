package review

import "slices"

// This file makes one list of checks from the runs and the suites on a commit.

// A workflow is the same for all the runs of one workflow on one event. It is empty outside Actions.
type workflow struct{ name, event string }

// The runs of these events land on a branch's last commit, and are no checks of its pull request.
var unrelatedEvents = []string{
	"schedule", "issues", "issue_comment", "repository_dispatch", "workflow_dispatch", "workflow_run",
}

func (s suite) workflow() workflow {
	return workflow{name: s.WorkflowRun.Workflow.Name, event: s.WorkflowRun.Event}
}

// isOfPullRequest is false for an app's own suite, which stays queued for ever if the app has no use for the commit.
func (s suite) isOfPullRequest() bool {
	return s.workflow().name != "" && !slices.Contains(unrelatedEvents, s.workflow().event)
}

// endedWithoutJobs returns the IDs of the workflow runs that are over, and have no job among runs.
func endedWithoutJobs(runs []checkNode, suites []suite) map[int64]bool {
	ended := map[int64]bool{}
	for _, s := range suites {
		if s.isOfPullRequest() && s.isOver() {
			ended[s.WorkflowRun.DatabaseID] = true
		}
	}
	for _, run := range runs {
		delete(ended, run.CheckSuite.WorkflowRun.DatabaseID)
	}
	return ended
}

// check returns the check that stands for a whole workflow.
func (s suite) check() Check {
	c := newCheck(s.workflow().name, s.result(), s.WorkflowRun.URL)
	c.workflow, c.workflowRunID, c.ofActions = s.workflow(), s.WorkflowRun.DatabaseID, true
	return c
}

func (n checkNode) check() Check {
	if n.Type != "CheckRun" {
		c := newCheck(n.Context, resultOf(n.State), n.TargetURL)
		c.Required, c.context = n.IsRequired, n.Context
		return c
	}
	c := newCheck(n.Name, n.result(), n.DetailsURL)
	c.Required, c.context, c.appID = n.IsRequired, n.Name, n.CheckSuite.App.DatabaseID
	c.checkRunID, c.started = n.DatabaseID, n.StartedAt
	c.workflow, c.workflowRunID = n.CheckSuite.workflow(), n.CheckSuite.WorkflowRun.DatabaseID
	if c.ofActions = c.workflow.name != ""; c.ofActions {
		c.Name = c.workflow.name + " / " + c.Name
	}
	return c
}

// listChecks returns the latest run of each check, and then the workflows that no check speaks for.
func listChecks(runs []checkNode, suites []suite) []Check {
	suites = filter(suites, suite.isOfPullRequest)
	latest := map[workflow]suite{}
	for _, s := range suites {
		if s.WorkflowRun.DatabaseID >= latest[s.workflow()].WorkflowRun.DatabaseID {
			latest[s.workflow()] = s
		}
	}

	// A run that failed or was cancelled does not count while a newer one is still to come.
	checks := slices.DeleteFunc(latestRuns(runs), func(c Check) bool {
		newest := latest[c.workflow]
		isSuperseded := newest.WorkflowRun.DatabaseID > c.workflowRunID && !newest.isOver()
		return c.hasFailed() && isSuperseded
	})
	isPending, isFailing, hasJobs := map[workflow]bool{}, map[workflow]bool{}, map[int64]bool{}
	for _, c := range checks {
		isPending[c.workflow] = isPending[c.workflow] || c.isPending()
		isFailing[c.workflow] = isFailing[c.workflow] || c.hasFailed()
	}
	var suitesOfRuns []suite
	for _, run := range runs {
		hasJobs[run.CheckSuite.WorkflowRun.DatabaseID] = true
		if run.CheckSuite.workflow().name != "" {
			suitesOfRuns = append(suitesOfRuns, run.CheckSuite)
		}
	}

	// A job is no check while its workflow is queued, or while a job that it needs is under way.
	// One that cannot start, as for a bad matrix, never is: only its workflow fails.
	for _, s := range slices.Concat(suitesOfRuns, suites) {
		c := s.check()
		isLatest := latest[c.workflow].WorkflowRun.DatabaseID == c.workflowRunID
		looksGreen := !isPending[c.workflow] && !isFailing[c.workflow]
		noJobTells := !hasJobs[c.workflowRunID] || looksGreen
		failedUnseen := c.hasFailed() && isLatest && noJobTells
		if failedUnseen || (c.isPending() && !isPending[c.workflow]) {
			checks = append(checks, c)
			isPending[c.workflow] = isPending[c.workflow] || c.isPending()
			isFailing[c.workflow] = isFailing[c.workflow] || c.hasFailed()
		}
	}
	return checks
}

// latestRuns lets each rerun replace the runs before it.
func latestRuns(runs []checkNode) []Check {
	type identity struct {
		name, event, kind string
		appID             int64
	}
	checks, places := []Check{}, map[identity]int{}
	for _, run := range runs {
		c := run.check()
		id := identity{name: c.Name, event: c.workflow.event, kind: run.Type, appID: c.appID}
		i, isRerun := places[id]
		switch {
		case !isRerun:
			places[id] = len(checks)
			checks = append(checks, c)
		case c.replaces(checks[i]):
			checks[i] = c
		}
	}
	return checks
}

// replaces reports whether c counts in place of another run of its check. One that is queued has no start yet.
func (c Check) replaces(other Check) bool {
	if other.isPending() {
		return false
	}
	return c.isPending() || !c.started.Before(other.started)
}
