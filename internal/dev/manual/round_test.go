package manual_test

import (
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const failedTestLog = `2026-01-31T08:59:01.0000000Z ##[group]Run go test ./...
2026-01-31T08:59:01.0000000Z go test ./...
2026-01-31T08:59:01.0000000Z ##[endgroup]
2026-01-31T08:59:09.0000000Z --- FAIL: TestLoadUnknownName (0.00s)
2026-01-31T08:59:09.0000000Z     widget_test.go:31: Load("gizmo") returned a nil widget
2026-01-31T08:59:09.0000000Z FAIL
2026-01-31T08:59:09.0000000Z ##[error]Process completed with exit code 1.
`

// inARound starts with a required check that has failed. The fix is pushed
// once its log has been read, and passes once Copilot has been asked.
func inARound(m *scenario.Machine) {
	const repo, broken = "acme/widgets", "3e7a40d2b6c14f0a9d58e2b7c6a1f4d093b5e8c7"
	gh := m.GitHub
	pr := gh.PullRequest(repo, 7).Set("body", "Fixes #1 by keeping loaded widgets in `cache.go`. See `docs/cache.md`.")
	fixed := pr.Get("headRefOid").(string)
	gh.RequireChecks(repo, "main", 0, "test")
	gh.Push(repo, 7, broken)
	commits := pr.List("commits")
	for _, review := range pr.List("reviews") {
		review.Set("commit", commits[len(commits)-1].Get("commit"))
	}
	gh.AddJob(repo, 7, fakegithub.Job{
		Workflow: "CI", Name: "test", Conclusion: "FAILURE", Log: fakegithub.LogOf(failedTestLog),
		Steps: []fakegithub.Step{{Name: "Run go test ./...", Conclusion: "failure"}},
	})
	rerun := make(chan *fakegithub.Node, 1)
	scenario.AfterRequests(m, 1, "/logs", func() {
		gh.Push(repo, 7, fixed)
		rerun <- gh.AddCheck(repo, 7, "test", "")
	})
	scenario.AfterRequests(m, 1, "requested_reviewers", func() {
		(<-rerun).Set("conclusion", "SUCCESS").Set("status", "COMPLETED")
		gh.AddReview(repo, 7, fakegithub.Copilot, "COMMENTED",
			scenario.Suppressed("**widget.go:43**", "* A miss returns a nil widget and no error."))
	})
}
