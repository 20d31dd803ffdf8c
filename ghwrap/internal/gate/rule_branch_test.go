package gate_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestCommitsThroughTheAPI(t *testing.T) {
	const (
		rule = "protected-branch"
		put  = "safegh api -X PUT repos/acme/widgets/contents/a.txt -f message=Add -f content=eA=="
	)
	commitOn := func(branch string) string {
		return `safegh api graphql -f query='mutation{createCommitOnBranch(input:{branch:{repositoryNameWithOwner:"acme/widgets",branchName:"` +
			branch + `"},expectedHeadOid:"` + fakegithub.HeadCommit + `",message:{headline:"Fix"}}){__typename}}'`
	}
	linear := func(m *scenario.Machine) { m.GitHub.ProtectByRuleset("acme/widgets", "feature/x", "NON_FAST_FORWARD") }
	fromFork := func(m *scenario.Machine) {
		m.GitHub.AddForkPullRequest("acme/widgets", 20, "stranger", "fix").Set("mergeStateStatus", "BEHIND")
	}
	bypassed := func(m *scenario.Machine) {
		m.GitHub.ProtectClassically("acme/widgets", "stable", fakegithub.Classic{PullRequest: true, Bypass: true})
	}
	rebase := scenario.SeeOwn + `; safegh api graphql -f id=$OWN_PR \
		-f query='mutation($id:ID!){updatePullRequestBranch(input:{pullRequestId:$id,updateMethod:REBASE}){__typename}}'`
	scenario.RunEverywhere(t, []scenario.Case{
		{Name: "a file on main", Line: put + " -f branch=main", Rule: rule, Says: scenario.Says("grant acme/widgets --rule " + rule)},
		{Name: "a file on the default branch", Line: put, Rule: rule, Says: scenario.Says("branch main")},
		{Name: "a login that may bypass", Setup: bypassed, Line: put + " -f branch=stable", Rule: rule},
		{Name: "rules unknown", Faults: scenario.Faults(fakegithub.Fault{Path: "/rules/"}), Line: put + " -f branch=feature/x", Rule: rule},
		{Name: "a commit on main", Line: commitOn("main"), Rule: rule},
		{Line: "safegh api repos/acme/widgets/merges -f base=release -f head=feature/x", Rule: rule},
		{Name: "a rebase", Setup: linear, Line: rebase, Rule: rule, Says: scenario.Says("rewrite the branch feature/x")},
		{Name: "a head in a fork", Setup: fromFork, Line: "safegh api -X PUT repos/acme/widgets/pulls/20/update-branch", Rule: "foreign-owner"},

		{Name: "a file on a feature", Line: put + " -f branch=feature/x", Writes: "PUT", Requests: 4},
		{Name: "a file where nothing is protected", Line: "safegh api -X PUT repos/acme/gadgets/contents/a -f message=Add -f content=eA==", Writes: "PUT"},
		{Name: "the rule is off", Policy: "[rules]\nprotected-branch = 'off'", Line: put, Writes: "PUT", Requests: 2},
		{Name: "a commit on a feature", Line: commitOn("feature/x"), Writes: "createCommitOnBranch"},
		{Name: "a merge is no rewrite", Setup: linear, Line: "safegh api -X PUT repos/acme/widgets/pulls/7/update-branch", Writes: "PUT"},
		{Line: "safegh pr update-branch 9 --rebase", Writes: "updatePullRequestBranch"},
	})
}

func TestMergeStateIsWaitedFor(t *testing.T) {
	delay := func(number, reads int) func(*scenario.Machine) {
		return func(m *scenario.Machine) { m.GitHub.DelayMergeState("acme/widgets", number, reads) }
	}
	scenario.Run(t, []scenario.Case{
		{Name: "then blocked", Setup: delay(8, 2), Line: "safegh pr merge 8 --merge", Rule: "bypass-flag", Says: scenario.Says("is blocked")},
		{Name: "never known", Setup: delay(7, fakegithub.Always), Line: "safegh api -X PUT repos/acme/widgets/pulls/7/merge", Rule: "bypass-flag"},
		{Name: "then clean", Setup: delay(7, 2), Line: "safegh pr merge 7 --merge", Writes: "mergePullRequest"},
	})
}
