package owners_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/owners"
)

func TestProtection(t *testing.T) {
	t.Parallel()
	type (
		classic = fakegithub.Classic
		fault   = fakegithub.Fault
	)
	var (
		all       = owners.Protection{Push: true, Rewrite: true, Delete: true}
		onlyAdded = owners.Protection{Rewrite: true, Delete: true}
	)
	const app = fakegithub.ActionsToken
	for _, c := range []struct {
		name, token string
		branch      string // feature/x unless it is given
		ruleset     []string
		classic     *classic
		fault       *fault
		want        owners.Protection
		unknown     bool
	}{
		{name: "unprotected"},
		{name: "not there yet", branch: "new"},
		{name: "a ruleset that requires a pull request", ruleset: []string{"PULL_REQUEST"}, want: all},
		{name: "a ruleset against rewrites", ruleset: []string{"NON_FAST_FORWARD"}, want: owners.Protection{Rewrite: true}},
		{name: "a ruleset that lets pushes by", ruleset: []string{"DELETION", "REQUIRED_SIGNATURES"}, want: owners.Protection{Delete: true}},
		{name: "a rule on a later page", ruleset: append(slices.Repeat([]string{"CREATION"}, 100), "UPDATE"), want: all},
		{name: "both kinds", ruleset: []string{"DELETION"}, classic: &classic{AllowsDeletions: true}, want: onlyAdded},

		{name: "classic, with nothing required", classic: &classic{}, want: onlyAdded},
		{name: "classic, allowing all", classic: &classic{AllowsForcePushes: true, AllowsDeletions: true}},
		{name: "approvals", classic: &classic{PullRequest: true, Approvals: 1}, want: all},
		{name: "a pull request with no approvals", classic: &classic{PullRequest: true}, want: all},
		{name: "checks", classic: &classic{Checks: []string{"ci"}}, want: all},
		{name: "locked", classic: &classic{Locked: true}, want: all},
		{name: "may bypass approvals", classic: &classic{Bypass: true, PullRequest: true, Approvals: 1}, want: all},
		{name: "may bypass checks", classic: &classic{Bypass: true, Checks: []string{"ci"}}, want: all},
		{name: "may bypass the lock", classic: &classic{Bypass: true, Locked: true}, want: all},
		{name: "may bypass the restriction", classic: &classic{Bypass: true, Restricted: true}, want: all},
		{name: "has nothing to bypass", classic: &classic{Bypass: true}, want: onlyAdded},

		{name: "an App, unprotected", token: app},
		{name: "an App, not there yet", token: app, branch: "new"},
		{name: "an App, with a light ruleset", token: app, ruleset: []string{"DELETION"}, want: owners.Protection{Delete: true}},
		{name: "an App, with approvals", token: app, classic: &classic{PullRequest: true, Approvals: 1}, want: all},
		{name: "an App, with no approvals", token: app, classic: &classic{PullRequest: true}, want: all, unknown: true},
		{name: "an App that may bypass", token: app, classic: &classic{Bypass: true, PullRequest: true, Approvals: 1}, want: all, unknown: true},
		{
			name: "an App that sees neither view", token: app, classic: &classic{PullRequest: true}, want: all, unknown: true,
			fault: &fault{Query: "refUpdateRule", Status: 200, Body: `{"data":{"repository":{"ref":{}}},
				"errors":[{"type":"FORBIDDEN","path":["repository","ref","branchProtectionRule"]}]}`},
		},
		{name: "an App that cannot read the branch", token: app, fault: &fault{Path: "widgets/branches/", Status: 502}, unknown: true},

		{name: "the free plan", fault: &fault{Path: "/rules/", Status: 403, Body: `{"message":"Upgrade to GitHub Pro"}`}},
		{name: "rulesets are forbidden", fault: &fault{Path: "/rules/", Status: 403, Body: `{"message":"No"}`}, unknown: true},
		{name: "rulesets fail", classic: &classic{}, fault: &fault{Path: "/rules/", Status: 502}, want: onlyAdded, unknown: true},
		{name: "classic fails", fault: &fault{Query: "refUpdateRule", Status: 502}, unknown: true},
		{name: "classic is forbidden", classic: &classic{}, fault: &fault{Query: "refUpdateRule", GraphQLError: "FORBIDDEN"}, unknown: true},
		{name: "classic is forbidden, and REST shows none", fault: &fault{Query: "refUpdateRule", GraphQLError: "FORBIDDEN"}},
		{name: "classic is empty", fault: &fault{Query: "refUpdateRule", Status: 200, Body: `{"data":{}}`}, unknown: true},
		{
			name: "the enforced view fails", unknown: true,
			fault: &fault{Query: "refUpdateRule", Status: 200, Body: `{"data":{"repository":{"ref":{}}},
				"errors":[{"message":"Too slow","path":["repository","ref","refUpdateRule"]}]}`},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			github, branch := startGitHub(t), cmp.Or(c.branch, "feature/x")
			if c.ruleset != nil {
				github.ProtectByRuleset(widgets, branch, c.ruleset...)
			}
			if c.classic != nil {
				github.ProtectClassically(widgets, branch, *c.classic)
			}
			if c.fault != nil {
				github.Inject(*c.fault)
			}
			got, err := resolverFor(github, cmp.Or(c.token, fakegithub.Token)).Protection(t.Context(), named(widgets), branch)
			if got != c.want || (err != nil) != c.unknown {
				t.Errorf("got %+v and error %v; want %+v, and unknown: %v", got, err, c.want, c.unknown)
			}
		})
	}
}

func manyBranches() []owners.Branch {
	branches := []owners.Branch{{Repo: named(widgets), Name: "main"}}
	for i := range 29 {
		branches = append(branches, owners.Branch{Repo: named(widgets), Name: fmt.Sprint("topic/", i)})
	}
	return branches
}

func TestRulesReadsEachBranchOnce(t *testing.T) {
	t.Parallel()
	github, branches := startGitHub(t), manyBranches()
	found := resolverFor(github, fakegithub.Token).Rules(t.Context(), slices.Concat(branches, branches))
	for _, branch := range branches {
		if rules, ok := found[branch]; !ok || rules.Err != nil || rules.Push != (branch.Name == "main") {
			t.Errorf("%s: got %+v", branch.Name, rules)
		}
	}
	if got, want := len(github.Requests()), 2*len(branches); got != want {
		t.Errorf("%d requests, want %d", got, want)
	}
}

func TestRulesOfAServerThatNeverAnswers(t *testing.T) {
	t.Parallel()
	github, branches := startGitHub(t), manyBranches()
	github.Inject(fakegithub.Fault{Hang: true, Times: fakegithub.Always})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	found := resolverFor(github, fakegithub.Token).Rules(ctx, branches)
	for _, branch := range branches {
		if found[branch].Err == nil {
			t.Errorf("the rules of %s count as known", branch.Name)
		}
	}
	if got := len(github.Requests()); got > 2*8 {
		t.Errorf("%d requests were under way, want at most two for each of 8 branches", got)
	}
}
