package review_test

import (
	"fmt"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// afterCLA is a setup in which one commit status has passed already.
func afterCLA(more func(*fakegithub.Server)) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		m.GitHub.AddStatus(widgets, 7, "cla", "SUCCESS")
		m.GitHub.AddFineGrainedToken("no-checks", fakegithub.ReadChecks)
		m.GitHub.AddFineGrainedToken("no-actions", fakegithub.ReadActions)
		more(m.GitHub)
	}
}

func TestListOfChecks(t *testing.T) {
	type server = *fakegithub.Server
	const (
		line = `safegh pr digest 7 --json checks --jq '.checks[] | "\(.name) \(.state) \(.outcome) \(.required)"'`
		cla  = "cla pass passed false\n"
		// When the rules require cla and test.
		bothRequired = "cla pass passed true\ntest pending unreported true\n"
	)
	classic := func(bypass bool) func(server) {
		return func(s server) {
			s.ProtectClassically(widgets, "main", fakegithub.Classic{Checks: []string{"cla", "test"}, Bypass: bypass})
		}
	}
	ruleset := func(s server) { s.RequireChecks(widgets, "main", 0, "cla", "test") }
	var cases []scenario.Case
	for _, c := range []struct {
		name, host, token string
		setup             func(server)
		want              string
	}{
		{name: "a queued workflow", setup: func(s server) { s.AddSuite(widgets, 7, "CI", "QUEUED") }, want: cla + "CI pending queued false\n"},
		{name: "an app's idle suite", setup: func(s server) { s.AddSuite(widgets, 7, "", "QUEUED") }, want: cla},
		{name: "a queued workflow on the second page", setup: func(s server) {
			for range 120 {
				s.AddSuite(widgets, 7, "", "QUEUED")
			}
			s.AddSuite(widgets, 7, "CI", "PENDING")
		}, want: cla + "CI pending queued false\n"},
		{name: "a scheduled run of the branch", setup: func(s server) {
			s.AddSuite(widgets, 7, "Nightly", "QUEUED").Get("workflowRun").(*fakegithub.Node).Set("event", "schedule")
		}, want: cla},
		{name: "workflows that never started", setup: func(s server) {
			s.AddSuite(widgets, 7, "Fork", "COMPLETED").Set("conclusion", "ACTION_REQUIRED")
			s.AddSuite(widgets, 7, "Broken", "COMPLETED").Set("conclusion", "STARTUP_FAILURE")
			s.AddSuite(widgets, 7, "Again", "COMPLETED").Set("conclusion", "CANCELLED")
			s.AddSuite(widgets, 7, "Again", "COMPLETED").Set("conclusion", "SUCCESS")
		}, want: cla + "Fork fail awaiting-approval false\nBroken fail failed false\n"},
		{name: "a workflow with a job to show", setup: func(s server) {
			s.AddCheck(widgets, 7, "test", "FAILURE").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "FAILURE"))
			s.AddCheck(widgets, 7, "links", "").Set("checkSuite", s.AddSuite(widgets, 7, "Docs", "IN_PROGRESS"))
		}, want: cla + "CI / test fail failed false\nDocs / links pending running false\n"},
		{name: "a workflow that fails though its jobs pass", setup: func(s server) {
			s.AddCheck(widgets, 7, "plan", "SUCCESS").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "FAILURE"))
		}, want: cla + "CI / plan pass passed false\nCI fail failed false\n"},
		{name: "cancelled for a newer run", setup: func(s server) {
			s.AddCheck(widgets, 7, "test", "CANCELLED").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "CANCELLED"))
			s.AddSuite(widgets, 7, "CI", "QUEUED")
		}, want: cla + "CI pending queued false\n"},
		{name: "a workflow whose name starts another's", setup: func(s server) {
			s.SetWorkflow(s.AddCheck(widgets, 7, "e2e", ""), "CI nightly", "IN_PROGRESS")
			s.AddSuite(widgets, 7, "CI", "QUEUED")
		}, want: cla + "CI nightly / e2e pending running false\nCI pending queued false\n"},
		{name: "a status and two apps' checks with one name", setup: func(s server) {
			s.AddStatus(widgets, 7, "test", "FAILURE")
			s.AddCheck(widgets, 7, "test", "TIMED_OUT").Set("checkSuite", s.AddSuite(widgets, 7, "", "COMPLETED").Set("app", s.NewNode("App", widgets)))
			s.AddCheck(widgets, 7, "test", "SUCCESS")
		}, want: cla + "test fail failed false\ntest fail timed-out false\ntest pass passed false\n"},
		{name: "each outcome", setup: func(s server) {
			for i, conclusion := range []string{"SKIPPED", "FAILURE", "TIMED_OUT", "CANCELLED", "ACTION_REQUIRED"} {
				s.AddCheck(widgets, 7, fmt.Sprint(i), conclusion)
			}
			s.AddCheck(widgets, 7, "deploy", "").Set("status", "WAITING").Set("isRequired", true)
		}, want: cla + "0 pass skipped false\n1 fail failed false\n2 fail timed-out false\n3 fail cancelled false\n" +
			"4 fail awaiting-approval false\ndeploy pending awaiting-approval true\n"},

		{name: "a ruleset", setup: ruleset, want: bothRequired},
		{name: "a ruleset on an Enterprise Server", host: fakegithub.EnterpriseHost, setup: ruleset, want: bothRequired},
		{name: "classic protection", setup: classic(false), want: bothRequired},
		{name: "classic protection that may be bypassed", setup: classic(true), want: bothRequired},
		{name: "classic protection that an App may bypass", token: fakegithub.ActionsToken, setup: classic(true), want: bothRequired},
		{name: "both kinds of rule", setup: func(s server) { ruleset(s); classic(false)(s) }, want: bothRequired},
		{name: "another branch's rules", setup: func(s server) { s.RequireChecks(widgets, "release", 0, "test") }, want: cla},
		{name: "a required job", setup: func(s server) {
			s.RequireChecks(widgets, "main", 0, "test")
			s.SetWorkflow(s.AddCheck(widgets, 7, "test", "SUCCESS"), "CI", "COMPLETED")
		}, want: cla + "CI / test pass passed true\n"},
		{name: "required of another app", setup: func(s server) {
			s.RequireChecks(widgets, "main", 15368, "test")
			s.AddCheck(widgets, 7, "test", "SUCCESS").Set("checkSuite", s.AddSuite(widgets, 7, "", "COMPLETED").Set("app", s.NewNode("App", widgets)))
		}, want: cla + "test pass passed false\ntest pending unreported true\n"},
		{name: "a hidden check is not called unreported", token: "no-checks", setup: func(s server) {
			ruleset(s)
			s.AddCheck(widgets, 7, "test", "SUCCESS")
		}, want: "cla pass passed true\n"},
		{name: "a token that cannot read workflows", token: "no-actions", setup: func(s server) {
			s.SetWorkflow(s.AddCheck(widgets, 7, "test", "FAILURE"), "CI", "COMPLETED")
		}, want: cla + "test fail failed false\n"},
	} {
		cases = append(cases, scenario.Case{
			Name: c.name, Host: c.host, Token: c.token, Setup: afterCLA(c.setup), Line: line, Then: scenario.Prints(c.want),
		})
	}
	scenario.Run(t, cases)
}

func TestWaitForGreen(t *testing.T) {
	type server = *fakegithub.Server
	const (
		wait  = "safegh pr wait 7 --timeout 1m"
		green = wait + " --exit-status"
		once  = "safegh pr wait 7 --timeout 0 --exit-status"
		poll  = "statusCheckRollup"
	)
	passed := afterCLA(func(server) {})
	check := func(conclusion string) func(*scenario.Machine) {
		return afterCLA(func(s server) { s.AddCheck(widgets, 7, "test", conclusion) })
	}
	oneFailedOneRuns := afterCLA(func(s server) {
		s.AddCheck(widgets, 7, "lint", "FAILURE")
		s.AddCheck(widgets, 7, "test", "")
	})
	reviewed := func(state string) func(*scenario.Machine) {
		return afterCLA(func(s server) {
			s.AddCheck(widgets, 7, "test", "")
			s.AddReview(widgets, 7, "alice", state, "")
		})
	}
	copilotSays := func(verdict string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "### "+verdict)
		}
	}
	rules := func(status, times int, body string) []fakegithub.Fault {
		return scenario.Faults(fakegithub.Fault{Path: "rules/branches", Status: status, Times: times, Body: body})
	}
	// The first read of the checks is from before the workflow ran, and the read of the suites from after.
	ranBetweenReads := func(conclusion string) func(*scenario.Machine) {
		return afterCLA(func(s server) {
			s.AddCheck(widgets, 7, "test", "FAILURE").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", conclusion))
			s.Inject(fakegithub.Fault{Query: poll, Status: 200, Body: fmt.Sprintf(`{"data":{"repository":{"pullRequest":{
				"state":"OPEN","baseRefName":"main","headRefOid":%q,"commits":{"nodes":[{"commit":{"statusCheckRollup":{"contexts":{
				"nodes":[{"__typename":"StatusContext","context":"cla","state":"SUCCESS"}]}}}}]}}}}}`, s.PullRequest(widgets, 7).Get("headRefOid"))})
		})
	}
	failedBeside := func(queued string) func(*scenario.Machine) {
		return afterCLA(func(s server) {
			s.AddCheck(widgets, 7, "test", "FAILURE").Set("checkSuite", s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "FAILURE"))
			s.AddSuite(widgets, 7, queued, "QUEUED")
		})
	}
	decided := func(state, decision string) func(*scenario.Machine) {
		return afterCLA(func(s server) {
			s.AddReview(widgets, 7, "alice", state, "Have a look.")
			s.PullRequest(widgets, 7).Set("reviewDecision", decision)
		})
	}
	const always = fakegithub.Always
	scenario.Run(t, []scenario.Case{
		{Name: "a queued workflow that then fails", Setup: func(m *scenario.Machine) {
			passed(m)
			suite := m.GitHub.AddSuite(widgets, 7, "CI", "QUEUED")
			scenario.AfterRequests(m, 2, poll, func() {
				m.GitHub.AddCheck(widgets, 7, "test", "FAILURE").Set("checkSuite", suite)
				suite.Set("conclusion", "FAILURE").Set("status", "COMPLETED")
			})
		}, Line: green, Code: 1, Says: scenario.Says("not green: not passed: CI / test (failed)", "threads: 3 open")},
		{Name: "a workflow that fails between two reads", Setup: ranBetweenReads("FAILURE"), Line: green, Code: 1,
			Says: scenario.Says("not green: not passed: CI / test (failed)\n")},
		{Name: "one that outlives a failed job between them", Setup: ranBetweenReads("SUCCESS"), Line: green, Code: 1,
			Says: scenario.Says("not green: not passed: CI / test (failed)\n")},
		{Name: "a required check that reports late", Setup: func(m *scenario.Machine) {
			passed(m)
			m.GitHub.RequireChecks(widgets, "main", 0, "test")
			scenario.AfterRequests(m, 2, poll, func() { m.GitHub.AddCheck(widgets, 7, "test", "SUCCESS") })
		}, Line: green, Omits: scenario.Says("not green")},
		{Name: "one that never does", Setup: afterCLA(func(s server) { s.RequireChecks(widgets, "main", 0, "test") }),
			Line: once, Code: 8, Says: scenario.Says("1 of 2 checks are pending: test (unreported)")},
		{Name: "an app's idle suite", Setup: afterCLA(func(s server) { s.AddSuite(widgets, 7, "", "QUEUED") }), Line: once},
		{Name: "awaiting approval", Setup: afterCLA(func(s server) { s.AddSuite(widgets, 7, "CI", "COMPLETED").Set("conclusion", "ACTION_REQUIRED") }),
			Line: green, Code: 1, Says: scenario.Says("CI (awaiting-approval)")},
		{Name: "skipped", Setup: check("SKIPPED"), Line: green},
		{Name: "cancelled", Setup: check("CANCELLED"), Line: green, Code: 1, Says: scenario.Says("test (cancelled)")},
		{Name: "a failure, without the flag", Setup: check("FAILURE"), Line: wait},
		{Name: "a failure, in JSON", Setup: check("FAILURE"), Line: green + " --json number", Code: 1, Then: scenario.Prints(`{"number":7}` + "\n")},
		{Name: "no checks", Line: once, Code: 1, Says: scenario.Says("no check has reported")},
		{Name: "merged", Setup: afterCLA(func(s server) { s.PullRequest(widgets, 7).Set("state", "MERGED") }), Line: green + " --checks --review"},
		{Name: "closed", Setup: afterCLA(func(s server) { s.PullRequest(widgets, 7).Set("state", "CLOSED") }), Line: green, Code: 1,
			Says: scenario.Says("closed without a merge")},

		{Name: "fail fast", Setup: oneFailedOneRuns, Line: green + " --fail-fast", Code: 1, Says: scenario.Says("lint (failed); still pending: test")},
		{Name: "fail fast with a newer run queued", Setup: failedBeside("CI"), Line: once + " --fail-fast", Code: 8, Says: scenario.Says("CI (queued)")},
		{Name: "fail fast with another workflow queued", Setup: failedBeside("Docs"), Line: once + " --fail-fast", Code: 1,
			Says: scenario.Says("CI / test (failed)")},
		{Name: "a comment is no decision", Setup: decided("COMMENTED", "REVIEW_REQUIRED"), Line: once + " --decision", Code: 8,
			Says: scenario.Says("it still needs an approving review", "safegh pr wait 7 -R acme/widgets --review --decision")},
		{Name: "an approval is one", Setup: decided("APPROVED", "APPROVED"), Line: once + " --decision"},
		{Name: "so is a request for changes", Setup: decided("CHANGES_REQUESTED", "CHANGES_REQUESTED"), Line: once + " --decision", Code: 1},
		{Name: "fail fast alone", Setup: oneFailedOneRuns, Line: wait + " --fail-fast"},
		{Name: "fail fast asks for no review", Setup: oneFailedOneRuns, Line: green + " --fail-fast --request copilot", Code: 1},
		{Name: "fail fast with no failure", Setup: check(""), Line: once + " --fail-fast", Code: 8},
		{Name: "without fail fast", Setup: oneFailedOneRuns, Line: once, Code: 8},
		{Name: "fail fast on a review", Setup: reviewed("CHANGES_REQUESTED"), Line: green + " --checks --review --fail-fast", Code: 1},

		{Name: "approved", Setup: reviewed("APPROVED"), Line: green + " --review"},
		{Name: "changes requested", Setup: reviewed("CHANGES_REQUESTED"), Line: green + " --review", Code: 1,
			Says: scenario.Says("changes are asked for by alice")},
		{Name: "changes requested before a push", Setup: func(m *scenario.Machine) {
			reviewed("CHANGES_REQUESTED")(m)
			m.GitHub.Push(widgets, 7, newHead)
			m.GitHub.AddReview(widgets, 7, "bob", "APPROVED", "")
		}, Line: green + " --review", Code: 1, Says: scenario.Says("by alice")},
		{Name: "Copilot is content", Setup: copilotSays("Approval recommended"), Line: green + " --request copilot"},
		{Name: "Copilot is not", Setup: copilotSays("Changes recommended"), Line: green + " --request copilot", Code: 1,
			Says: scenario.Says(`not green: Copilot's review says "Changes recommended"`)},
		{Name: "Copilot was not, before a push", Setup: func(m *scenario.Machine) {
			copilotSays("Needs a closer look")(m)
			m.GitHub.Push(widgets, 7, newHead)
			m.GitHub.AddReview(widgets, 7, "bob", "APPROVED", "")
		}, Line: green + " --review"},
		{Name: "a review that was not waited for", Setup: afterCLA(func(s server) { s.AddReview(widgets, 7, "alice", "CHANGES_REQUESTED", "") }),
			Line: green},

		{Name: "a token that cannot read checks", Token: "no-checks", Setup: check("SUCCESS"), Line: wait, Code: 1,
			Says: scenario.Says("the checks could not be read", `"Checks: read"`, "threads: 3 open")},
		{Name: "that token waits for a review", Token: "no-checks", Setup: reviewed("APPROVED"), Line: green + " --review"},
		{Name: "checks that are denied whole", Faults: scenario.Faults(fakegithub.Fault{Query: poll, GraphQLError: "FORBIDDEN", Times: always}),
			Line: green, Code: 1, Says: scenario.Says(`"Checks: read"`, "threads: 3 open")},
		{Name: "a token that cannot read workflows", Token: "no-actions", Setup: afterCLA(func(s server) { s.AddSuite(widgets, 7, "CI", "QUEUED") }),
			Line: green, Code: 1, Says: scenario.Says("queued workflows could not be read", `"Actions: read"`)},
		{Name: "rules that cannot be read", Setup: passed, Faults: rules(403, always, ""), Line: green, Code: 1,
			Says: scenario.Says("required checks could not be read")},
		{Name: "those rules, without the flag", Setup: passed, Faults: rules(403, always, ""), Line: wait},
		{Name: "rules that fail once", Setup: passed, Faults: rules(502, 1, ""), Line: green},
		{Name: "rules that always fail", Setup: passed, Faults: rules(502, always, ""), Line: wait},
		{Name: "a plan with no rules", Setup: passed, Faults: rules(403, always, `{"message":"Upgrade to GitHub Pro"}`), Line: green},
		{Name: "a server with no rulesets", Host: fakegithub.EnterpriseHost, Setup: passed, Faults: rules(404, always, ""), Line: green},
		{Name: "an App's token", Token: fakegithub.ActionsToken, Setup: passed, Line: green},
	})
}
