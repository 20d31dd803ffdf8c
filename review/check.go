package review

import (
	"cmp"
	"time"
)

// The states of a check.
const (
	Passed  = "pass" // or was skipped
	Failed  = "fail"
	Pending = "pending"
)

// A Check is the latest run of one check or commit status on the head. A workflow that has no job
// to show for it is one too, and so is a required check that has not reported.
type Check struct {
	Name  string `json:"name"`
	State string `json:"state"`
	URL   string `json:"url"`
	// Outcome is finer than State. A check that passes has "passed" or "skipped". One that fails has "failed",
	// "timed-out", "cancelled", "stale" or "awaiting-approval". One that is pending has
	// "running", "queued", "unreported" or, for a deployment, "awaiting-approval".
	Outcome string `json:"outcome"`
	// Required is whether the base branch's rules ask for it.
	Required bool `json:"required"`

	checkRunID    int64 // in Actions, the job's ID. It is 0 for anything but a check run
	workflowRunID int64
	ofActions     bool

	context  string // its name in a branch's rules, which lacks the workflow's
	appID    int64
	workflow workflow
	started  time.Time
}

// The outcomes of a check.
const (
	outcomePassed           = "passed"
	outcomeSkipped          = "skipped"
	outcomeFailed           = "failed"
	outcomeTimedOut         = "timed-out"
	outcomeCancelled        = "cancelled"
	outcomeStale            = "stale"
	outcomeAwaitingApproval = "awaiting-approval"
	outcomeRunning          = "running"
	outcomeQueued           = "queued"
	outcomeUnreported       = "unreported"
)

// A result is a check's State and Outcome.
type result struct{ state, outcome string }

// results has GitHub's words for a run's status, for its conclusion, and for a commit status's state.
var results = map[string]result{
	"SUCCESS":         {state: Passed, outcome: outcomePassed},
	"NEUTRAL":         {state: Passed, outcome: outcomePassed},
	"SKIPPED":         {state: Passed, outcome: outcomeSkipped},
	"TIMED_OUT":       {state: Failed, outcome: outcomeTimedOut},
	"CANCELLED":       {state: Failed, outcome: outcomeCancelled},
	"STALE":           {state: Failed, outcome: outcomeStale},
	"ACTION_REQUIRED": {state: Failed, outcome: outcomeAwaitingApproval},
	"IN_PROGRESS":     {state: Pending, outcome: outcomeRunning},
	"PENDING":         {state: Pending, outcome: outcomeRunning},
	"QUEUED":          {state: Pending, outcome: outcomeQueued},
	"REQUESTED":       {state: Pending, outcome: outcomeQueued},
	"WAITING":         {state: Pending, outcome: outcomeAwaitingApproval},
	"EXPECTED":        {state: Pending, outcome: outcomeUnreported},
}

// resultOf takes a run's conclusion, or a commit status's state. One that it does not know is a failure.
func resultOf(word string) result {
	return cmp.Or(results[word], result{state: Failed, outcome: outcomeFailed})
}

// A progress is how far a check run or a suite of them has got.
type progress struct{ Status, Conclusion string }

func (p progress) isOver() bool { return p.Status == "COMPLETED" }

func (p progress) result() result {
	if p.isOver() {
		return resultOf(p.Conclusion)
	}
	if p.Status == "PENDING" { // behind another run of its concurrency group
		return results["QUEUED"]
	}
	return cmp.Or(results[p.Status], results["IN_PROGRESS"])
}

func newCheck(name string, r result, url string) Check {
	return Check{Name: name, State: r.state, Outcome: r.outcome, URL: url}
}

func (c Check) isPending() bool { return c.State == Pending }
func (c Check) hasFailed() bool { return c.State == Failed }
