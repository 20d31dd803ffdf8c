package merging_test

import (
	"fmt"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const failingChecks = "failing-checks"

// checked gives a pull request one check with each conclusion.
func checked(number int, conclusions ...string) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		for i, conclusion := range conclusions {
			m.GitHub.AddCheck(widgets, number, fmt.Sprint("job", i), conclusion)
		}
	}
}

func TestSpellingsOfAMerge(t *testing.T) {
	failing := func(m *scenario.Machine) {
		checked(7, "SUCCESS", "FAILURE", "")(m)
		m.GitHub.PullRequest(widgets, 7).Set("mergeStateStatus", "UNSTABLE")
	}
	const autoMerge = "enablePullRequestAutoMerge"
	scenario.RunEverywhere(t, standard(
		scenario.Case{
			Setup: failing, Line: merge, Rule: failingChecks, Says: scenario.Says("failing (job1) and pending (job2)"),
			Then: func(m *scenario.Machine, r scenario.Result) {
				m.Expect(scenario.Hinted(m, r, "shows them"), 1, "job1\tfail")
			},
		},
		scenario.Case{Name: "passed", Setup: checked(7, "SUCCESS", "SKIPPED", "NEUTRAL"), Line: merge, Writes: "mergePullRequest", Then: lookups(1)},
		scenario.Case{Setup: failing, Line: merge + " --auto", Rule: failingChecks, Direct: true},
		scenario.Case{Setup: failing, Line: "safegh api -X PUT repos/acme/widgets/pulls/7/merge", Rule: failingChecks, Direct: true},
		scenario.Case{Setup: failing, Line: "safegh api -X PUT repos/acme/widgets/pulls/7/merge-async", Rule: failingChecks, Direct: true},
		scenario.Case{Setup: failing, Line: mutate("/pulls/7", autoMerge+"(input:{pullRequestId:$id})"), Rule: failingChecks, Direct: true},
		scenario.Case{Setup: checked(8, ""), Line: "safegh pr merge 8 --auto --merge", Writes: autoMerge, Direct: true, Then: lookups(1)},
		scenario.Case{Name: "a merge queue", Setup: checked(10, ""), Line: "safegh pr merge 10", Writes: autoMerge, Direct: true},
		scenario.Case{
			Name: "an older server", Host: fakegithub.EnterpriseHost, Setup: failing, Line: "safegh api --hostname " + fakegithub.EnterpriseHost +
				" -X PUT repos/acme/widgets/pulls/7/merge", Rule: failingChecks, Says: scenario.Says("job1"), Direct: true,
		},
		scenario.Case{
			Name: "basic", Policy: "preset = 'basic'", Setup: failing, Line: merge, Writes: "mergePullRequest",
			Says: scenario.Says("warning (failing-checks)"), Direct: true,
		},
	))
}

func TestWhatCountsAsACheck(t *testing.T) {
	type server = *fakegithub.Server
	const earlier = "2026-01-01T00:00:00Z"
	many := func(last string) func(server) {
		return func(s server) {
			for i := range 100 {
				s.AddCheck(widgets, 7, fmt.Sprint("job", i), "SUCCESS")
			}
			s.AddCheck(widgets, 7, "last", last)
		}
	}
	var cases []scenario.Case
	for _, row := range []struct {
		name  string
		setup func(server)
		says  string // empty if the merge passes
	}{
		{name: "none", setup: func(server) {}},
		{name: "a failed status", setup: func(s server) { s.AddStatus(widgets, 7, "deploy", "ERROR") }, says: "failing (deploy)"},
		{name: "a pending status", setup: func(s server) { s.AddStatus(widgets, 7, "deploy", "PENDING") }, says: "pending (deploy)"},
		{name: "cancelled", setup: func(s server) { s.AddCheck(widgets, 7, "test", "CANCELLED") }, says: "failing (test)"},
		{name: "rerun and passed", setup: func(s server) {
			s.AddCheck(widgets, 7, "test", "SUCCESS")
			s.AddCheck(widgets, 7, "test", "FAILURE").Set("startedAt", earlier)
		}},
		{name: "rerun and queued", says: "pending (test)", setup: func(s server) {
			s.AddCheck(widgets, 7, "test", "").Set("startedAt", nil).Set("status", "QUEUED")
			s.AddCheck(widgets, 7, "test", "SUCCESS")
		}},
		{name: "a namesake in another workflow", says: "failing (Linux / test)", setup: func(s server) {
			s.SetWorkflow(s.AddCheck(widgets, 7, "test", "FAILURE"), "Linux", "COMPLETED")
			s.SetWorkflow(s.AddCheck(widgets, 7, "test", "SUCCESS"), "macOS", "COMPLETED")
		}},
		{name: "an app's idle suite", setup: func(s server) { s.AddSuite(widgets, 7, "", "QUEUED") }},
		{name: "a workflow that could not start", says: "failing (CI)", setup: func(s server) {
			s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "STARTUP_FAILURE")
		}},
		{name: "a workflow that fails though its jobs pass", says: "failing (CI)", setup: func(s server) {
			s.AddCheck(widgets, 7, "plan", "SUCCESS").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "FAILURE"))
		}},
		{name: "a workflow that fails with its job", says: "failing (CI / test)", setup: func(s server) {
			s.AddCheck(widgets, 7, "test", "FAILURE").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "FAILURE"))
		}},
		{name: "a cancelled workflow that ran again", setup: func(s server) {
			s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "CANCELLED")
			s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "SUCCESS")
		}},
		{name: "hidden, and passed", setup: func(s server) { s.AddCheck(widgets, 7, "test", "SUCCESS"); s.HideChecks(widgets, 7) }},
		{name: "hidden, and running", says: "pending (at least one", setup: func(s server) { s.AddCheck(widgets, 7, "test", ""); s.HideChecks(widgets, 7) }},
		{name: "more than a page that passed", setup: many("SUCCESS")},
		{name: "a failure on the second page", setup: many("FAILURE"), says: "failing (at least one"},
	} {
		c := scenario.Case{
			Name: row.name, Setup: func(m *scenario.Machine) { row.setup(m.GitHub) },
			Line: "safegh api -X PUT repos/acme/widgets/pulls/7/merge", Writes: "PUT",
		}
		if row.says != "" {
			c.Rule, c.Says, c.Writes = failingChecks, scenario.Says(row.says), ""
		}
		cases = append(cases, c)
	}
	scenario.Run(t, standard(cases...))
}

func TestHintsForPendingChecks(t *testing.T) {
	scenario.Run(t, standard(
		scenario.Case{
			Name: "a queued workflow", Setup: func(m *scenario.Machine) { m.GitHub.AddSuite(widgets, 7, "CI", "QUEUED") },
			Line: merge, Rule: failingChecks, Says: scenario.Says("pending (CI)"), Then: follow("shows the workflows"),
		},
		scenario.Case{
			Name: "a running job", Setup: checked(7, ""), Line: merge, Rule: failingChecks,
			Then: func(m *scenario.Machine, r scenario.Result) {
				m.GitHub.Push(widgets, 7, "1234567890123456789012345678901234567890")
				m.GitHub.AddCheck(widgets, 7, "job0", "SUCCESS")
				m.Must(scenario.Hinted(m, r, "waits") + " && " + merge)
			},
		},
	))
}
