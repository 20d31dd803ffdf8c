package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const strangersIssue = "https://github.com/stranger/widgets/issues/1"

func TestForeignOwner(t *testing.T) {
	const inFork = "git remote set-url origin git@github.com:mona/widgets.git && git remote add upstream https://github.com/stranger/widgets"
	runEverywhere(t, []scenario{
		{line: comment + " -R stranger/widgets", rule: "foreign-owner", says: says("safegh grant stranger/widgets")},
		{line: "GH_REPO=stranger/widgets " + comment, rule: "foreign-owner", says: says("-R acme/widgets")},
		{line: "safegh issue close " + strangersIssue, rule: "foreign-owner", omits: says("-R")},
		{line: "safegh issue delete --yes " + strangersIssue, rule: "foreign-owner", omits: says("-R")},
		{line: "safegh issue edit 1 --add-sub-issue " + strangersIssue, rule: "foreign-owner", omits: says("-R")},
		{line: "safegh repo edit stranger/widgets --description Ours", rule: "foreign-owner", omits: says("-R")},
		{line: "safegh pr reply 7 -R stranger/widgets --body Yes", rule: "foreign-owner", says: says("-R acme/widgets")},
		{line: "safegh pr reply https://github.com/stranger/widgets/pull/7 --body Yes", rule: "foreign-owner", omits: says("-R", "without any ID")},
		{line: "safegh api repos/STRANGER/Widgets/labels -f name=urgent", rule: "foreign-owner", says: says("own repository is acme/widgets"), omits: says("-R")},
		{
			direct: true, name: "api in a fork", before: inFork, line: "safegh api 'repos/{owner}/{repo}/labels' -f name=urgent", rule: "foreign-owner", says: says("GH_REPO=mona/widgets"),
			then: func(m *machine, _ result) {
				m.must("GH_REPO=mona/widgets safegh api 'repos/{owner}/{repo}/labels' -f name=urgent")
			},
		},
		{line: `safegh api https://API.github.com:443//repos/stranger/widgets/labels -f name=urgent -H "Authorization: token $(gh auth token)"`, rule: "foreign-owner"},
		{line: "safegh api repositories/$FOREIGN_REPO_NUMBER/labels -f name=urgent", rule: "foreign-owner"},
		{line: "safegh label create urgent -R acme/moved", rule: "foreign-owner", says: says("stranger/moved")},
		{line: "safegh issue transfer 1 stranger/widgets", rule: "foreign-owner", omits: says("-R")},
		{line: "safegh api https://uploads.github.com/repos/stranger/widgets/releases/1/assets?name=a --input README.md", rule: "foreign-owner"},
		{line: `safegh api "https://uploads.github.com/user-attachments/assets?repository_id=$FOREIGN_REPO_NUMBER" --input README.md`, rule: "foreign-owner"},
		{line: "safegh api https://api.githubcopilot.com/agents/swe/v1/jobs/stranger/widgets -f problem_statement=Fix -H \"Authorization: Bearer $(gh auth token)\"", rule: "foreign-owner"},
		{line: "safegh api repos/stranger/widgets/forks -f organization=elsewhere", rule: "foreign-owner"},
		{line: "safegh variable set MODE --body on --org stranger", policy: `allow = ["stranger/widgets"]`, rule: "foreign-owner"},
		{line: "safegh project create --owner @me --title Plan", token: fakegithub.ProjectToken, rule: "foreign-owner"},
		{
			name: "named in a string", rule: "foreign-owner",
			line: `safegh api graphql -f query='mutation{createCommitOnBranch(input:{branch:{repositoryNameWithOwner:"stranger/widgets",branchName:"main"},expectedHeadOid:"` + fakegithub.HeadCommit + `",message:{headline:"Fix"}}){clientMutationId}}'`,
		},
		{
			name: "second of two mutations", before: seeOwn + ";" + seeForeign, rule: "foreign-owner",
			line: `safegh api graphql -f query='mutation($a:ID!,$b:ID!){a:closePullRequest(input:{pullRequestId:$a}){clientMutationId} ...F} fragment F on Mutation{b:closePullRequest(input:{pullRequestId:$b}){clientMutationId}}' -f a=$OWN_PR -f b=$FOREIGN_PR`,
		},
		{
			name: "newer than the table", before: seeOwn + ";" + seeForeign, rule: "foreign-owner",
			line: `safegh api graphql -f query='mutation($a:ID!,$b:String!){frobnicate(input:{a:$a,b:$b}){clientMutationId}}' -f a=$OWN_PR -f b=$FOREIGN_PR`,
		},
		{
			name: "the destination of a redirect", line: "safegh api repos/acme/widgets/issues/2/labels -f labels[]=bug", rule: "foreign-owner",
			faults: faults(fakegithub.Fault{Path: "/issues/2/labels", Status: 307, Location: "https://api.github.com/repos/stranger/widgets/issues/1/labels"}),
		},
		{name: "upstream of a fork", before: inFork + " && git update-ref refs/remotes/upstream/main main", line: "safegh pr create --fill 2>err; s=$?; grep -A9 ^safegh err >&2; exit $s", rule: "foreign-owner", says: says("safegh grant stranger/widgets", "-R mona/widgets")},
		{direct: true, name: "a clone of a stranger's", before: "git remote set-url origin https://github.com/stranger/widgets", line: comment, rule: "foreign-owner", says: says("can only read")},
		{name: "gh's default repository", before: "git remote add other https://github.com/stranger/widgets && git config remote.other.gh-resolved base", line: comment, rule: "foreign-owner"},
		{name: "origin from the environment", line: "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.https://github.com/mona/.insteadOf GIT_CONFIG_VALUE_0=https://github.com/acme/ safegh label create urgent -R mona/widgets", rule: "foreign-owner"},
		{name: "the same login on another site", setup: func(m *machine) { check(m.t, m.Login(fakegithub.TenantHost, fakegithub.Token)) }, line: comment + " -R acme.ghe.com/acme/widgets", rule: "foreign-owner"},

		{direct: true, name: "the fork itself", before: inFork, line: "safegh label create urgent -R mona/widgets", writes: "POST"},
		{name: "allowed", policy: `allow = ["https://github.com/Stranger/widgets"]`, line: comment + " -R stranger/widgets", writes: "addComment"},
		{name: "an App", token: fakegithub.ActionsToken, line: comment, writes: "addComment"},
		{line: "safegh issue comment 1 -R acme/gadgets --body Thanks", writes: "addComment"},
		{line: "safegh label create urgent -R acme/old-widgets", writes: "POST", requests: 3},
		{line: "safegh api repos/stranger/widgets/releases/generate-notes -f tag_name=v1 --silent", writes: "POST", requests: 1},
	})
}

func TestCheckoutOwner(t *testing.T) {
	const label = "safegh label create urgent -R acme/gadgets"
	fakeSSH := func(m *machine) {
		m.write("~/bin/ssh", "#!/bin/sh\n[ \"$2\" = work ] && echo hostname github.com\n")
	}
	runScenarios(t, []scenario{
		{name: "scp form", before: "git remote set-url origin git@GitHub.com:ACME/Widgets.git", line: label, writes: "POST"},
		{name: "ssh over 443", before: "git remote set-url origin ssh://git@ssh.github.com:443/acme/widgets/", line: label, writes: "POST"},
		{name: "ssh alias", setup: fakeSSH, before: "git remote set-url origin work:acme/widgets", line: "PATH=~/bin:$PATH " + label, writes: "POST"},
		{name: "insteadOf", before: "git remote set-url origin hub:acme/widgets && git config --global url.https://github.com/.insteadOf hub:", line: label, writes: "POST"},
		{name: "the only remote", before: "git remote rename origin hub", line: label, writes: "POST"},
		{name: "renamed origin", before: "git remote set-url origin https://github.com/acme/old-widgets", line: label, writes: "POST"},
		{name: "a worktree's subfolder", before: "git worktree add -q ../linked main && mkdir ../linked/sub", line: "cd ../linked/sub && " + label, writes: "POST"},
		{name: "allowed outside a checkout", policy: `allow = ["acme"]`, line: "cd ~ && " + label, writes: "POST"},

		{name: "outside a checkout", line: "cd ~ && " + label, rule: "no-checkout", says: says("safegh grant acme/gadgets")},
		{name: "GIT_DIR", line: "export GIT_DIR=$PWD/.git; cd ~ && " + label, rule: "no-checkout"},
		{name: "no origin", before: "git remote rename origin a && git remote add b https://github.com/acme/gadgets", line: label, rule: "no-checkout"},
		{name: "a look-alike host", before: "git remote set-url origin https://github.com.example.com/acme/widgets", line: label, rule: "foreign-owner"},
	})
}

func TestUnknownTarget(t *testing.T) {
	const everyKind = `account = ["gists", "forks", "repos", "keys", "social", "notifications", "codespaces"]`
	var scenarios []scenario
	for _, c := range []struct{ kind, line, writes string }{
		{"gists", "safegh gist create README.md 2>err; s=$?; grep -v ^- err >&2; exit $s", "POST"},
		{"forks", "safegh repo fork stranger/template --clone=false", "POST"},
		{"repos", "safegh repo create new --private", "createRepository"},
		{"repos", "safegh repo create new --public --template stranger/template", "cloneTemplateRepository"},
		{"repos", "safegh repo create new --public --template stranger/template --disable-wiki", "cloneTemplateRepository updateRepository"},
		{"keys", "safegh api user/keys -f key=ssh-ed25519", "POST"},
		{"social", "safegh api -X PUT user/starred/stranger/widgets", "PUT"},
		{"notifications", "safegh api -X PUT notifications", "PUT"},
		{"codespaces", "safegh api -X POST user/codespaces/one/stop", "POST"},
	} {
		scenarios = append(scenarios,
			scenario{line: c.line, rule: "unknown-target", says: says("safegh grant --account " + c.kind)},
			scenario{line: c.line, policy: `account = ["` + c.kind + `"]`, writes: c.writes})
	}
	lookupFails := func(f fakegithub.Fault) []fakegithub.Fault { f.Query = "SafeghOwners"; return faults(f) }
	runEverywhere(t, append(scenarios, []scenario{
		{line: "safegh api event-subscriptions -f resource_url=x", rule: "unknown-target", says: says("--account notifications")},
		{line: "safegh api -X PATCH user -f name=Mona", policy: everyKind, rule: "unknown-target"},
		{
			name: "a new repository opens no other", policy: everyKind, line: "safegh try", code: 3, says: says("(foreign-owner): mona/widgets"), writes: "createRepository",
			setup: extension(`gh repo create new --private && gh label create urgent -R mona/widgets`),
		},
		{line: "safegh api -X DELETE teams/5", rule: "unknown-target"},
		{direct: true, line: "safegh api https://example.com/repos/acme/widgets/issues -f title=Crash", rule: "unknown-target"},
		{line: "safegh label create urgent -R acme/nothing", rule: "unknown-target"},
		{line: `safegh api graphql -f query='mutation{frobnicate{clientMutationId}}'`, rule: "unknown-target"},
		{
			name: "a type with no owner, alone", policy: "[rules]\nunseen-id='off'", rule: "unknown-target",
			setup: func(m *machine) { m.setenv("TYPE", m.GitHub.NewNode("IssueType", "acme/widgets").ID) },
			line:  `safegh api graphql -f query='mutation($id:ID!){deleteIssueType(input:{issueTypeId:$id}){clientMutationId}}' -f id=$TYPE`,
		},
		{name: "lookup 502", faults: lookupFails(fakegithub.Fault{Status: 502}), line: comment, rule: "unknown-target", says: says("502")},
		{name: "a revoked token", token: "gho_revoked", line: "safegh label create urgent", rule: "unknown-target", says: says("gh auth login", "once the user has logged in")},
		{name: "lookup dropped", faults: lookupFails(fakegithub.Fault{Drop: true, Times: fakegithub.Always}), line: comment, rule: "unknown-target"},
		{name: "lookup at the hourly limit", faults: lookupFails(fakegithub.Fault{RateLimit: fakegithub.Primary}), line: comment, rule: "unknown-target", says: says("rate limit")},
		{name: "lookup at the burst limit", faults: lookupFails(fakegithub.Fault{RateLimit: fakegithub.Secondary}), line: comment, rule: "unknown-target", says: says("rate limit")},
		{name: "own gist", policy: everyKind, line: `id=$(safegh api gists --jq '.[0].id') && safegh api -X DELETE gists/$id`, writes: "DELETE"},
		{
			name: "a stranger's gist", policy: everyKind, rule: "foreign-owner", line: "safegh api gists/abc123/comments -f body=Thanks",
			faults: faults(fakegithub.Fault{Method: "GET", Path: "/gists/abc123", Status: 200, Body: `{"owner":{"login":"stranger"}}`}),
		},
	}...))
}

// What is only referred to may be anybody's.
func TestReferences(t *testing.T) {
	runEverywhere(t, []scenario{
		{line: "safegh issue close 2 --duplicate-of " + strangersIssue, writes: "closeIssue"},
		{line: "safegh issue edit 2 --add-blocked-by " + strangersIssue, writes: "addBlockedBy"},
		{line: "safegh project item-add 1 --owner acme --url " + strangersIssue, token: fakegithub.ProjectToken, writes: "addProjectV2ItemById"},
		{line: "safegh project copy 1 --source-owner stranger --target-owner acme --title Plan", token: fakegithub.ProjectToken, writes: "copyProjectV2"},
		{line: "safegh repo create acme/new --private --template stranger/template", writes: "cloneTemplateRepository"},
		{line: "safegh repo fork stranger/template --org acme --clone=false", writes: "POST"},
		{line: "safegh issue create --title Crash --body 'On start.' --type Bug", writes: "createIssue updateIssueIssueType"},
		{line: "safegh issue edit 1 --add-assignee mona", writes: "replaceActorsForAssignable updateIssue"},
	})
}
