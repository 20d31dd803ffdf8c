package review_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func failedJob(name, log string) fakegithub.Job {
	start := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	return fakegithub.Job{Workflow: "CI", Name: name, Conclusion: "FAILURE", Log: fakegithub.LogOf(log), Steps: []fakegithub.Step{
		{Name: "Check out", Conclusion: "success"},
		{Name: "Test", Conclusion: "failure", Started: start, Completed: start.Add(time.Minute)},
	}}
}

func toolLog(m *scenario.Machine, tool string) string {
	log, err := os.ReadFile("internal/joblog/testdata/" + tool + ".log")
	scenario.Check(m.T, err)
	return string(log)
}

func failingGoTest(m *scenario.Machine) {
	run := m.GitHub.AddJob(widgets, 7, failedJob("test", toolLog(m, "go-test")))
	m.GitHub.Annotate(run, "warning", "old.go", 1, "Deprecated.")
	m.GitHub.Annotate(run, "failure", "cache.go", 10, "Nothing is\nevicted.\x1b[2J")
	m.GitHub.Annotate(run, "failure", ".github", 9, "Process completed with exit code 1.")
	m.GitHub.AddCheck(widgets, 7, "lint", "SUCCESS")
}

func commandAfter(m *scenario.Machine, r scenario.Result, label string) string {
	_, rest, found := strings.Cut(r.Stdout, label)
	if !found {
		m.T.Fatalf("no %q in\n%s", label, r)
	}
	command, _, _ := strings.Cut(rest, "\n")
	return command
}

func within8KB(m *scenario.Machine, r scenario.Result) {
	if len(r.Stdout) >= 8000 {
		m.T.Errorf("%d bytes", len(r.Stdout))
	}
}

func TestFailures(t *testing.T) {
	const line, cause = "safegh pr failures 7", "Len() = 3, want 2"
	logFault := func(f fakegithub.Fault) []fakegithub.Fault {
		f.Path, f.Times = "/logs", fakegithub.Always
		return scenario.Faults(f)
	}
	everyTool := func(m *scenario.Machine) {
		for _, tool := range []string{"go-test", "go-panic", "pytest", "jest", "cargo-test", "cargo-build", "tsc", "npm-install"} {
			m.GitHub.AddJob(widgets, 7, failedJob(tool, toolLog(m, tool)))
		}
	}
	scenario.Run(t, []scenario.Case{
		{Name: "a failed job, and its commands", Setup: failingGoTest, Line: "safegh pr failures",
			Says:  scenario.Says("1 failing, 0 pending, 1 passed", "failed CI / test, in the step: Test", "failure at cache.go:10: Nothing is evicted.", cause),
			Omits: scenario.Says("\x1b", "2026-01-05", "PASS", ".github:9", "could not read"),
			Then: func(m *scenario.Machine, r scenario.Result) {
				within8KB(m, r)
				for _, request := range m.GitHub.Requests() {
					if strings.Contains(request.Path, "job-logs") && request.Authorization != "" {
						m.T.Error("storage got the token")
					}
				}
				m.Expect(commandAfter(m, r, "whole log: "), 0, cause, "earlier step")
				m.Must(commandAfter(m, r, "rerun: "))
				scenario.ExpectText(m.T, m.GitHub.Writes()[0].Path, "rerun-failed-jobs")
			}},
		{Name: "on an Enterprise Server", Host: fakegithub.EnterpriseHost, Setup: failingGoTest, Line: line,
			Says: scenario.Says(cause, "-R ghes.example.com/acme/widgets")},
		{Name: "behind a broker", Serve: []string{}, Setup: failingGoTest, Line: line, Says: scenario.Says(cause)},
		{Name: "a stranger's", Line: "safegh pr failures 7 -R stranger/widgets", Says: scenario.Says("panic: no", "whole log: "), Omits: scenario.Says("run rerun"),
			Setup: func(m *scenario.Machine) { m.GitHub.AddJob("stranger/widgets", 7, failedJob("test", "panic: no\n")) }},
		{Name: "eight tools share the room", Setup: everyTool, Line: line, Then: within8KB,
			Says: scenario.Says(cause, "nil pointer", "assert 7 == 6", `"total": 7`, "left: 7", "E0308", "TS2339", "typescript@99")},
		{Setup: everyTool, Line: line + " --check JEST", Says: scenario.Says("1 failing", "price.test.js:3:56"), Omits: scenario.Says(cause)},
		{Setup: everyTool, Line: line + " --check nothing", Code: 1, Says: scenario.Says("safegh pr checks 7 -R acme/widgets")},
		{Setup: failingGoTest, Line: line + " --lines 2 --json failures --jq '.failures[0] | [(.log, .annotations | length), .steps[0]]'",
			Then: scenario.Prints(`[2,3,"Test"]` + "\n")},
		{Line: line + " --lines 0", Code: 1, Says: scenario.Says("from 1 to")},
		{Line: line + " --check ''", Code: 1, Says: scenario.Says("--check is empty")},
		{Name: "a matrix", Setup: func(m *scenario.Machine) {
			for i := range 20 {
				job := failedJob(fmt.Sprintf("test (%d)", i), fmt.Sprintf("--- FAIL: TestEvict (0.%ds)\n", i))
				if i < 10 {
					job.Conclusion = "CANCELLED"
				}
				m.GitHub.AddJob(widgets, 7, job)
			}
			m.GitHub.AddJob(widgets, 7, failedJob("types", toolLog(m, "tsc")))
		}, Line: line,
			Says:  scenario.Says("21 failing", "TestEvict (0.10s)", "reads like that of CI / test (10)", "TS2322", "and 13 more", "cancelled CI / test (0)"),
			Omits: scenario.Says("(0.11s)")},
		{Name: "at any size", Setup: func(m *scenario.Machine) {
			long := strings.Repeat("語", 400)
			for i := range 40 {
				job := failedJob(fmt.Sprint(i, long), strings.Repeat(fmt.Sprintln("error:", i, long), 100))
				job.Steps[1].Name = long
				m.GitHub.Annotate(m.GitHub.AddJob(widgets, 7, job), "failure", long, 1, long)
			}
		}, Line: line, Says: scenario.Says("40 failing", "error: 0 語"), Then: func(m *scenario.Machine, r scenario.Result) {
			within8KB(m, r)
			m.Expect(commandAfter(m, r, "shows them all: "), 0, "error: 39 語")
		}},
		{Name: "an expired log", Setup: failingGoTest, Faults: logFault(fakegithub.Fault{Status: 410}), Line: line,
			Says: scenario.Says("could not read the log: it has expired", "cache.go:10"), Omits: scenario.Says("whole log")},
		{Name: "a forbidden log", Setup: failingGoTest, Faults: logFault(fakegithub.Fault{Status: 403}), Line: line,
			Says: scenario.Says(`"Actions: read"`, "cache.go:10")},
		{Name: "storage that fails", Setup: failingGoTest, Faults: scenario.Faults(fakegithub.Fault{Path: "job-logs", Drop: true, Times: fakegithub.Always}),
			Line: line,
			Says: scenario.Says("could not read the log"), Omits: scenario.Says("sig=")},
		{Name: "no logs outside Actions", Setup: func(m *scenario.Machine) {
			m.GitHub.AddStatus(widgets, 7, "cla", "ERROR").Set("description", "Sign the agreement.").Set("targetUrl", "https://example.com/cla")
			m.GitHub.AddCheck(widgets, 7, "coverage", "FAILURE").Set("title", "61%").Set("summary", "The target is 80%.")
		}, Line: line, Says: scenario.Says("says: Sign the agreement.", "see https://example.com/cla", "says: 61% The target is 80%."),
			Omits: scenario.Says("rerun", "could not")},
		{Name: "a token that cannot read checks", Line: "GH_TOKEN=narrow " + line, Says: scenario.Says("could not read the checks", "Checks: read"),
			Omits: scenario.Says("no checks have"), Setup: func(m *scenario.Machine) {
				failingGoTest(m)
				m.GitHub.AddFineGrainedToken("narrow", fakegithub.ReadChecks)
			}},
		{Name: "no checks", Line: line, Says: scenario.Says("no checks have reported")},
		{Name: "nothing failing", Setup: func(m *scenario.Machine) { m.GitHub.AddCheck(widgets, 7, "test", "SUCCESS") }, Line: line,
			Then: scenario.Prints("acme/widgets#7 at 9c1185a5: 0 failing, 0 pending, 1 passed\n")},
		{Name: "still pending", Setup: func(m *scenario.Machine) { m.GitHub.AddCheck(widgets, 7, "test", "") }, Line: line,
			Says: scenario.Says("1 pending", "safegh pr wait 7 -R acme/widgets")},
	})
}
