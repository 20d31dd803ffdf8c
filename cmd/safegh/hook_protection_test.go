package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestTheHookReadsClassicProtectionWhole(t *testing.T) {
	const push = `printf %s '{"tool_name": "Bash", "tool_input": {"command": "git push origin HEAD:stable"}}' | safegh hook claude`
	// The second call is answered from the cache.
	const refusedTwice = `for call in 1 2; do ` + push + ` | grep -F "refused (protected-branch)" || exit 1; done`
	const passes = `test -z "$(` + push + ` 2>&1)"`
	protect := func(rule fakegithub.Classic) func(*scenario.Machine) {
		return func(m *scenario.Machine) { m.GitHub.ProtectClassically("acme/widgets", "stable", rule) }
	}
	bypassed := protect(fakegithub.Classic{PullRequest: true, Approvals: 1, Bypass: true})
	unprotected := func(m *scenario.Machine) { m.GitHub.AddPullRequest("acme/widgets", 20, "stable") }
	scenario.Run(t, []scenario.Case{
		{Name: "on the bypass list", Setup: bypassed, Line: refusedTwice},
		{Name: "no approvals", Setup: protect(fakegithub.Classic{PullRequest: true}), Line: refusedTwice},
		{Name: "only force pushes are forbidden", Setup: protect(fakegithub.Classic{}), Line: passes},
		{Name: "an App on the bypass list", Token: fakegithub.ActionsToken, Setup: bypassed, Line: refusedTwice},
		{Name: "an App and no protection", Token: fakegithub.ActionsToken, Setup: unprotected, Line: passes},
	})
}
