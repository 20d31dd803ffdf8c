package owners_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const strangersIssue = "https://github.com/stranger/widgets/issues/1"

func TestForeignOwner(t *testing.T) {
	const inFork = "git remote set-url origin git@github.com:mona/widgets.git && git remote add upstream https://github.com/stranger/widgets"
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: scenario.Comment + " -R stranger/widgets", Rule: "foreign-owner", Says: scenario.Says("safegh grant 'stranger/widgets#7'")},
		{Line: "GH_REPO=stranger/widgets " + scenario.Comment, Rule: "foreign-owner", Omits: scenario.Says("acme/widgets")},
		{Line: "safegh issue close " + strangersIssue, Rule: "foreign-owner", Omits: scenario.Says("-R")},
		{Line: "safegh issue delete --yes " + strangersIssue, Rule: "foreign-owner", Omits: scenario.Says("-R")},
		{Line: "safegh issue edit 1 --add-sub-issue " + strangersIssue, Rule: "foreign-owner", Omits: scenario.Says("-R")},
		{Line: "safegh repo edit stranger/widgets --description Ours", Rule: "foreign-owner", Omits: scenario.Says("-R")},
		{Line: "safegh pr reply 7 -R stranger/widgets --body Yes", Rule: "foreign-owner", Omits: scenario.Says("acme/widgets")},
		{Line: "safegh pr reply https://github.com/stranger/widgets/pull/7 --body Yes", Rule: "foreign-owner", Omits: scenario.Says("-R", "without any ID")},
		{
			Line:  "safegh api repos/STRANGER/Widgets/labels -f name=urgent",
			Rule:  "foreign-owner",
			Says:  scenario.Says("own repository is acme/widgets"),
			Omits: scenario.Says("-R"),
		},
		{
			Direct: true, Name: "api in a fork", Before: inFork, Line: "safegh api 'repos/{owner}/{repo}/labels' -f name=urgent", Rule: "foreign-owner",
			Says: scenario.Says("GH_REPO=mona/widgets"),
			Then: func(m *scenario.Machine, _ scenario.Result) {
				m.Must("GH_REPO=mona/widgets safegh api 'repos/{owner}/{repo}/labels' -f name=urgent")
			},
		},
		{
			Line: `safegh api https://API.github.com:443//repos/stranger/widgets/labels -f name=urgent -H "Authorization: token $(gh auth token)"`,
			Rule: "foreign-owner",
		},
		{Line: "safegh api repositories/$FOREIGN_REPO_NUMBER/labels -f name=urgent", Rule: "foreign-owner"},
		{Line: "safegh label create urgent -R acme/moved", Rule: "foreign-owner", Says: scenario.Says("stranger/moved")},
		{Line: "safegh issue transfer 1 stranger/widgets", Rule: "foreign-owner", Omits: scenario.Says("-R")},
		{Line: "safegh api https://uploads.github.com/repos/stranger/widgets/releases/1/assets?name=a --input README.md", Rule: "foreign-owner"},
		{Line: `safegh api "https://uploads.github.com/user-attachments/assets?repository_id=$FOREIGN_REPO_NUMBER" --input README.md`, Rule: "foreign-owner"},
		{
			Line: "safegh api https://api.githubcopilot.com/agents/swe/v1/jobs/stranger/widgets -f problem_statement=Fix -H \"Authorization: Bearer $(gh auth token)\"",
			Rule: "foreign-owner",
		},
		{Line: "safegh api repos/stranger/widgets/forks -f organization=elsewhere", Rule: "foreign-owner"},
		{Line: "safegh variable set MODE --body on --org stranger", Policy: `allow = ["stranger/widgets"]`, Rule: "foreign-owner"},
		{Line: "safegh project create --owner @me --title Plan", Token: fakegithub.ProjectToken, Rule: "foreign-owner"},
		{
			Name: "named in a string", Rule: "foreign-owner",
			Line: `safegh api graphql -f query='mutation{createCommitOnBranch(input:{branch:{repositoryNameWithOwner:"stranger/widgets",branchName:"main"},` +
				`expectedHeadOid:"` +
				fakegithub.HeadCommit + `",message:{headline:"Fix"}}){clientMutationId}}'`,
		},
		{
			Name: "second of two mutations", Before: scenario.SeeOwn + ";" + scenario.SeeForeign, Rule: "foreign-owner",
			Line: `safegh api graphql -f query='mutation($a:ID!,$b:ID!){a:closePullRequest(input:{pullRequestId:$a}){clientMutationId} ...F} fragment F on ` +
				`Mutation{b:closePullRequest(input:{pullRequestId:$b}){clientMutationId}}' -f a=$OWN_PR -f b=$FOREIGN_PR`,
		},
		{
			Name: "newer than the table", Before: scenario.SeeOwn + ";" + scenario.SeeForeign, Rule: "foreign-owner",
			Line: `safegh api graphql -f query='mutation($a:ID!,$b:String!){frobnicate(input:{a:$a,b:$b}){clientMutationId}}' -f a=$OWN_PR -f b=$FOREIGN_PR`,
		},
		{
			Name: "the destination of a redirect", Line: "safegh api repos/acme/widgets/issues/2/labels -f labels[]=bug", Rule: "foreign-owner",
			Faults: scenario.Faults(fakegithub.Fault{Path: "/issues/2/labels", Status: 307, Location: "https://api.github.com/repos/stranger/widgets/issues/1/labels"}),
		},
		{
			Name:   "upstream of a fork",
			Before: inFork + " && git update-ref refs/remotes/upstream/main main",
			Line:   "safegh pr create --fill 2>err; s=$?; grep -A9 ^safegh err >&2; exit $s",
			Rule:   "foreign-owner",
			Says:   scenario.Says("safegh grant stranger/widgets", "-R mona/widgets"),
		},
		{
			Direct: true,
			Name:   "a clone of a stranger's",
			Before: "git remote set-url origin https://github.com/stranger/widgets",
			Line:   scenario.Comment,
			Rule:   "foreign-owner",
			Says:   scenario.Says("can only read"),
		},
		{
			Name:   "gh's default repository",
			Before: "git remote add other https://github.com/stranger/widgets && git config remote.other.gh-resolved base",
			Line:   scenario.Comment,
			Rule:   "foreign-owner",
		},
		{
			Name: "origin from the environment",
			Line: "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.https://github.com/mona/.insteadOf GIT_CONFIG_VALUE_0=https://github.com/acme/ safegh label create urgent " +
				"-R mona/widgets",
			Rule: "foreign-owner",
		},
		{
			Name:  "the same login on another site",
			Setup: func(m *scenario.Machine) { scenario.Check(m.T, m.Login(fakegithub.TenantHost, fakegithub.Token)) },
			Line:  scenario.Comment + " -R acme.ghe.com/acme/widgets",
			Rule:  "foreign-owner",
		},

		{Direct: true, Name: "the fork itself", Before: inFork, Line: "safegh label create urgent -R mona/widgets", Writes: "POST"},
		{Name: "allowed", Policy: `allow = ["https://github.com/Stranger/widgets"]`, Line: scenario.Comment + " -R stranger/widgets", Writes: "addComment"},
		{Name: "an App", Token: fakegithub.ActionsToken, Line: scenario.Comment, Writes: "addComment"},
		{Line: "safegh issue comment 1 -R acme/gadgets --body Thanks", Writes: "addComment"},
		{Line: "safegh label create urgent -R acme/old-widgets", Writes: "POST", Requests: 3},
		{Line: "safegh api repos/stranger/widgets/releases/generate-notes -f tag_name=v1 --silent", Writes: "POST", Requests: 1},
	})
}

func TestCheckoutOwner(t *testing.T) {
	const label = "safegh label create urgent -R acme/gadgets"
	fakeSSH := func(m *scenario.Machine) {
		m.Write("~/bin/ssh", "#!/bin/sh\n[ \"$2\" = work ] && echo hostname github.com\n")
	}
	scenario.Run(t, []scenario.Case{
		{Name: "scp form", Before: "git remote set-url origin git@GitHub.com:ACME/Widgets.git", Line: label, Writes: "POST"},
		{Name: "ssh over 443", Before: "git remote set-url origin ssh://git@ssh.github.com:443/acme/widgets/", Line: label, Writes: "POST"},
		{Name: "ssh alias", Setup: fakeSSH, Before: "git remote set-url origin work:acme/widgets", Line: "PATH=~/bin:$PATH " + label, Writes: "POST"},
		{
			Name:   "insteadOf",
			Before: "git remote set-url origin hub:acme/widgets && git config --global url.https://github.com/.insteadOf hub:",
			Line:   label,
			Writes: "POST",
		},
		{Name: "the only remote", Before: "git remote rename origin hub", Line: label, Writes: "POST"},
		{Name: "renamed origin", Before: "git remote set-url origin https://github.com/acme/old-widgets", Line: label, Writes: "POST"},
		{Name: "a worktree's subfolder", Before: "git worktree add -q ../linked main && mkdir ../linked/sub", Line: "cd ../linked/sub && " + label, Writes: "POST"},
		{Name: "allowed outside a checkout", Policy: `allow = ["acme"]`, Line: "cd ~ && " + label, Writes: "POST"},

		{Name: "outside a checkout", Line: "cd ~ && " + label, Rule: "no-checkout", Says: scenario.Says("safegh grant acme/gadgets")},
		{Name: "GIT_DIR", Line: "export GIT_DIR=$PWD/.git; cd ~ && " + label, Rule: "no-checkout"},
		{Name: "no origin", Before: "git remote rename origin a && git remote add b https://github.com/acme/gadgets", Line: label, Rule: "no-checkout"},
		{Name: "a look-alike host", Before: "git remote set-url origin https://github.com.example.com/acme/widgets", Line: label, Rule: "foreign-owner"},
	})
}

func TestUnknownTarget(t *testing.T) {
	const everyKind = `account = ["gists", "forks", "repos", "keys", "social", "notifications", "codespaces"]`
	var scenarios []scenario.Case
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
			scenario.Case{Line: c.line, Rule: "unknown-target", Says: scenario.Says("safegh grant --account " + c.kind)},
			scenario.Case{Line: c.line, Policy: `account = ["` + c.kind + `"]`, Writes: c.writes})
	}
	lookupFails := func(f fakegithub.Fault) []fakegithub.Fault {
		f.Query, f.Times = "SafeghOwners", fakegithub.Always
		return scenario.Faults(f)
	}
	scenario.RunEverywhere(t, append(scenarios, []scenario.Case{
		{Line: "safegh api event-subscriptions -f resource_url=x", Rule: "unknown-target", Says: scenario.Says("--account notifications")},
		{Line: "safegh api -X PATCH user -f name=Mona", Policy: everyKind, Rule: "unknown-target"},
		{
			Name: "a new repository opens no other", Policy: everyKind, Line: "safegh try", Code: 3, Says: scenario.Says("(foreign-owner): mona/widgets"),
			Writes: "createRepository",
			Setup:  scenario.Extension(`gh repo create new --private && gh label create urgent -R mona/widgets`),
		},
		{Line: "safegh api -X DELETE teams/5", Rule: "unknown-target"},
		{Direct: true, Line: "safegh api https://example.com/repos/acme/widgets/issues -f title=Crash", Rule: "unknown-target"},
		{Line: "safegh label create urgent -R acme/nothing", Rule: "unknown-target"},
		{Line: `safegh api graphql -f query='mutation{frobnicate{clientMutationId}}'`, Rule: "unknown-target"},
		{
			Name: "a type with no owner, alone", Policy: "[rules]\nunseen-id='off'", Rule: "unknown-target",
			Setup: func(m *scenario.Machine) { m.Setenv("TYPE", m.GitHub.NewNode("IssueType", "acme/widgets").ID) },
			Line:  `safegh api graphql -f query='mutation($id:ID!){deleteIssueType(input:{issueTypeId:$id}){clientMutationId}}' -f id=$TYPE`,
		},
		{Name: "lookup 502", Faults: lookupFails(fakegithub.Fault{Status: 502}), Line: scenario.Comment, Rule: "unknown-target", Says: scenario.Says("502")},
		{
			Name:  "a revoked token",
			Token: "gho_revoked",
			Line:  "safegh label create urgent",
			Rule:  "unknown-target",
			Says:  scenario.Says("gh auth login", "once the user has logged in"),
		},
		{Name: "lookup dropped", Faults: lookupFails(fakegithub.Fault{Drop: true, Times: fakegithub.Always}), Line: scenario.Comment, Rule: "unknown-target"},
		{
			Name:   "lookup at the hourly limit",
			Faults: lookupFails(fakegithub.Fault{RateLimit: fakegithub.Primary}),
			Line:   scenario.Comment,
			Rule:   "unknown-target",
			Says:   scenario.Says("rate limit"),
		},
		{
			Name:   "lookup at the burst limit",
			Faults: lookupFails(fakegithub.Fault{RateLimit: fakegithub.Secondary}),
			Line:   scenario.Comment,
			Rule:   "unknown-target",
			Says:   scenario.Says("rate limit"),
		},
		{Name: "own gist", Policy: everyKind, Line: `id=$(safegh api gists --jq '.[0].id') && safegh api -X DELETE gists/$id`, Writes: "DELETE"},
		{
			Name: "a stranger's gist", Policy: everyKind, Rule: "foreign-owner", Line: "safegh api gists/abc123/comments -f body=Thanks",
			Faults: scenario.Faults(fakegithub.Fault{Method: "GET", Path: "/gists/abc123", Status: 200, Body: `{"owner":{"login":"stranger"}}`}),
		},
	}...))
}

// What is only referred to may be anybody's.
func TestReferences(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: "safegh issue close 2 --duplicate-of " + strangersIssue, Writes: "closeIssue"},
		{Line: "safegh issue edit 2 --add-blocked-by " + strangersIssue, Writes: "addBlockedBy"},
		{Line: "safegh project item-add 1 --owner acme --url " + strangersIssue, Token: fakegithub.ProjectToken, Writes: "addProjectV2ItemById"},
		{Line: "safegh project copy 1 --source-owner stranger --target-owner acme --title Plan", Token: fakegithub.ProjectToken, Writes: "copyProjectV2"},
		{Line: "safegh repo create acme/new --private --template stranger/template", Writes: "cloneTemplateRepository"},
		{Line: "safegh repo fork stranger/template --org acme --clone=false", Writes: "POST"},
		{Line: "safegh issue create --title Crash --body 'On start.' --type Bug", Writes: "createIssue updateIssueIssueType"},
		{Line: "safegh issue edit 1 --add-assignee mona", Writes: "replaceActorsForAssignable updateIssue"},
	})
}
