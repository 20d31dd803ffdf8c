package fakegithub_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func TestClassicProtectionHasTwoViews(t *testing.T) {
	const query = `{repository(owner:"acme",name:"widgets"){ref(qualifiedName:"stable"){
		refUpdateRule{viewerCanPush requiredApprovingReviewCount} branchProtectionRule{requiresApprovingReviews requiredApprovingReviewCount}}}}`
	for _, c := range []struct {
		name, token     string
		rule            fakegithub.Classic
		enforced, whole string
	}{
		{
			name: "enforced", rule: fakegithub.Classic{PullRequest: true, Approvals: 2},
			enforced: `{"viewerCanPush":true,"requiredApprovingReviewCount":2}`, whole: `{"requiresApprovingReviews":true,"requiredApprovingReviewCount":2}`,
		},
		{
			name: "bypass list", rule: fakegithub.Classic{PullRequest: true, Approvals: 2, Locked: true, Bypass: true},
			enforced: `{"viewerCanPush":true,"requiredApprovingReviewCount":null}`, whole: `{"requiresApprovingReviews":true,"requiredApprovingReviewCount":2}`,
		},
		{
			name: "no approvals", rule: fakegithub.Classic{PullRequest: true},
			enforced: `{"viewerCanPush":true,"requiredApprovingReviewCount":0}`, whole: `{"requiresApprovingReviews":true,"requiredApprovingReviewCount":0}`,
		},
		{
			name: "an App", token: fakegithub.ActionsToken, rule: fakegithub.Classic{Locked: true},
			enforced: `{"viewerCanPush":false,"requiredApprovingReviewCount":null}`, whole: `null}}},"errors":[{"type":"FORBIDDEN"`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := start(t)
			s.token = cmp.Or(c.token, s.token)
			s.ProtectClassically("acme/widgets", "stable", c.rule)
			contains(t, s.query(query, nil), `"refUpdateRule":`+c.enforced+`,"branchProtectionRule":`+c.whole)
		})
	}
}

func TestDelayedMergeState(t *testing.T) {
	for reads, want := range map[int]string{2: "UNKNOWN UNKNOWN BLOCKED", fakegithub.Always: "UNKNOWN UNKNOWN UNKNOWN"} {
		s := start(t)
		s.DelayMergeState("acme/widgets", 8, reads)
		for _, state := range strings.Fields(want) {
			contains(t, s.query(`{repository(owner:"acme",name:"widgets"){pullRequest(number:8){title mergeStateStatus}}}`, nil), state)
		}
	}
}

func TestPullRequestFromAFork(t *testing.T) {
	const query = `{repository(owner:"acme",name:"widgets"){pullRequest(number:20){headRefName headRepository{nameWithOwner viewerPermission}}}}`
	s := start(t)
	s.AddForkPullRequest("acme/widgets", 20, "hubot", "fix")
	contains(t, s.query(query, nil), `{"headRefName":"fix","headRepository":{"nameWithOwner":"hubot/widgets","viewerPermission":"READ"}}`)
	s.rest("PUT", api+"/repos/acme/widgets/pulls/20/update-branch", "{}")
	s.wantWrites("PUT acme/widgets hubot/widgets")
	s.DeleteFork("acme/widgets", 20)
	contains(t, s.query(query, nil), `{"headRefName":"fix","headRepository":null}`)
}

func TestWritesThatMoveABranch(t *testing.T) {
	const oid = "1111111111111111111111111111111111111111"
	for _, c := range []struct {
		write      string // a method or a mutation
		path, body string // for a mutation, body is its input, where $REPO, $PR and $REF are IDs
		moves      string
	}{
		{write: "PUT", path: "contents/a.txt", body: `{"branch":"release"}`, moves: "release"},
		{write: "PUT", path: "contents/docs/a.txt", body: `{}`, moves: "main"},
		{write: "DELETE", path: "contents/a.txt", body: `{"branch":"feature/x"}`, moves: "feature/x"},
		{write: "PUT", path: "pulls/7/update-branch", body: `{}`, moves: "feature/x"},
		{write: "POST", path: "merges", body: `{"base":"release","head":"feature/x"}`, moves: "release"},
		{write: "POST", path: "merge-upstream", body: `{"branch":"main"}`, moves: "main"},
		{write: "PATCH", path: "git/refs/heads/main", body: `{"sha":"` + oid + `"}`, moves: "main"},
		{write: "updatePullRequestBranch", body: `pullRequestId:"$PR",updateMethod:REBASE`, moves: "feature/x"},
		{write: "mergeBranch", body: `repositoryId:"$REPO",base:"main",head:"feature/x"`, moves: "main"},
		{write: "updateRef", body: `refId:"$REF",oid:"` + oid + `"`, moves: "main"},
		{write: "createCommitOnBranch", body: `branch:{id:"$REF"},message:{headline:"A"},expectedHeadOid:"` + oid + `"`, moves: "main"},
		{
			write: "createCommitOnBranch", moves: "release",
			body: `branch:{repositoryNameWithOwner:"acme/widgets",branchName:"release"},message:{headline:"A"},expectedHeadOid:"` + oid + `"`,
		},
	} {
		t.Run(c.write+" "+c.path, func(t *testing.T) {
			s := start(t)
			tip := func() string {
				return s.query(`query($b:String!){repository(owner:"acme",name:"widgets"){ref(qualifiedName:$b){target{oid}}}}`, vars{"b": c.moves})
			}
			before, widgets := tip(), s.Repo("acme/widgets")
			if c.path == "" {
				main := widgets.Get("defaultBranchRef").(*fakegithub.Node)
				ids := strings.NewReplacer("$REPO", widgets.ID, "$PR", s.PullRequest("acme/widgets", 7).ID, "$REF", main.ID)
				answer := s.query(fmt.Sprintf("mutation{%s(input:{%s}){clientMutationId}}", c.write, ids.Replace(c.body)), nil)
				contains(t, answer, `{"clientMutationId":null}`)
			} else if resp, answer := s.rest(c.write, api+"/repos/acme/widgets/"+c.path, c.body); resp.StatusCode/100 != 2 {
				t.Errorf("status %d: %s", resp.StatusCode, answer)
			}
			s.wantWrites(c.write + " acme/widgets")
			if tip() == before {
				t.Errorf("%s is still at %s", c.moves, before)
			}
		})
	}
}
