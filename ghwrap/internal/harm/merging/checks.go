package merging

import (
	"cmp"
	"slices"
	"time"
)

// checksFields selects the checks of a commit.
const checksFields = "statusCheckRollup{contexts(first:100){totalCount nodes{...on StatusContext{context state}" +
	" ...on CheckRun{name status conclusion startedAt checkSuite{app{slug} " + workflowFields + "}}}}}" +
	" checkSuites(last:100){nodes{status conclusion " + workflowFields + "}}"

const workflowFields = "workflowRun{event workflow{name}}"

// A checkedCommit is GitHub's answer to checksFields.
type checkedCommit struct {
	StatusCheckRollup struct {
		Contexts struct {
			TotalCount int
			Nodes      []check
		}
	}
	CheckSuites struct{ Nodes []suite }
}

// A check is one run of a job, or a commit status.
type check struct {
	Name, Status, Conclusion string
	StartedAt                time.Time
	CheckSuite               struct {
		App         struct{ Slug string }
		WorkflowRun workflowRun
	}

	Context, State string // of a commit status
}

// A suite is one run of a workflow, or what GitHub opens for an app on each push.
type suite struct {
	Status, Conclusion string
	WorkflowRun        workflowRun
}

// A workflowRun is the same for all the runs of one workflow on one event. It is empty outside Actions.
type workflowRun struct {
	Event    string
	Workflow struct{ Name string }
}

// An outcome is what a check has come to.
type outcome int

const (
	failed outcome = iota
	pending
	passed
)

// outcomeOf takes a conclusion, which is empty until there is one, or the state of a status or of a whole commit.
func outcomeOf(word string) outcome {
	switch word {
	case "SUCCESS", "NEUTRAL", "SKIPPED":
		return passed
	case "", "PENDING", "EXPECTED":
		return pending
	}
	return failed
}

func (c check) outcome() outcome {
	if c.Context == "" && c.Status != "COMPLETED" {
		return pending
	}
	return outcomeOf(cmp.Or(c.Conclusion, c.State))
}

func (c check) title() string {
	if workflow := c.CheckSuite.WorkflowRun.Workflow.Name; workflow != "" {
		return workflow + " / " + c.Name
	}
	return cmp.Or(c.Name, c.Context)
}

// replaces reports whether c, which GitHub lists later, is the newer run. One that is queued has no start yet.
func (c check) replaces(other check) bool {
	switch {
	case c.isQueued():
		return true
	case other.isQueued():
		return false
	}
	return !c.StartedAt.Before(other.StartedAt)
}

func (c check) isQueued() bool { return c.StartedAt.IsZero() && c.outcome() == pending }

// latestRuns lets each rerun replace the runs before it.
func latestRuns(all []check) (latest []check) {
	for _, c := range all {
		i := slices.IndexFunc(latest, func(other check) bool {
			return other.Name == c.Name && other.Context == c.Context && other.CheckSuite == c.CheckSuite
		})
		if i < 0 {
			latest = append(latest, c)
		} else if c.replaces(latest[i]) {
			latest[i] = c
		}
	}
	return latest
}

// latestWorkflows returns the last suite of each workflow. An app's own suite says nothing:
// it stays queued for ever if the app has no use for the commit.
func latestWorkflows(all []suite) (latest []suite) {
	for _, s := range all {
		if s.WorkflowRun != (workflowRun{}) {
			latest = slices.DeleteFunc(latest, func(other suite) bool { return other.WorkflowRun == s.WorkflowRun })
			latest = append(latest, s)
		}
	}
	return latest
}

// A tally names what has not passed.
type tally struct {
	failing, pending []string
	// inChecks and inWorkflows say where: a workflow is no check while it has no job to show.
	inChecks, inWorkflows bool
}

func (t *tally) add(name string, o outcome) {
	if o == failed {
		t.failing = append(t.failing, name)
	} else {
		t.pending = append(t.pending, name)
	}
}

func (t tally) passes() bool { return len(t.failing)+len(t.pending) == 0 }

func (c checkedCommit) isComplete() bool {
	contexts := c.StatusCheckRollup.Contexts
	return len(contexts.Nodes) >= contexts.TotalCount
}

func (c checkedCommit) tally() (t tally) {
	hasFailedJob, hasPendingJob := map[workflowRun]bool{}, map[workflowRun]bool{}
	for _, run := range latestRuns(c.StatusCheckRollup.Contexts.Nodes) {
		workflow, o := run.CheckSuite.WorkflowRun, run.outcome()
		hasFailedJob[workflow] = hasFailedJob[workflow] || o == failed
		hasPendingJob[workflow] = hasPendingJob[workflow] || o == pending
		if o != passed {
			t.add(run.title(), o)
			t.inChecks = true
		}
	}
	for _, s := range latestWorkflows(c.CheckSuites.Nodes) {
		isRunning := s.Status != "COMPLETED"
		hasFailed := !isRunning && outcomeOf(s.Conclusion) == failed
		switch name := s.WorkflowRun.Workflow.Name; {
		case isRunning && !hasPendingJob[s.WorkflowRun]: // it is queued, or between two jobs
			t.add(name, pending)
			t.inWorkflows = true
		case hasFailed && !hasFailedJob[s.WorkflowRun]: // it never started, or one of its jobs could not
			t.add(name, failed)
			t.inWorkflows = true
		}
	}
	return t
}
