package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// Each step takes away one of the incident's mistakes, and the next rule holds.
func TestIncident(t *testing.T) {
	const typed = `api graphql -f query="mutation{addPullRequestReviewThreadReply(` +
		`input:{pullRequestReviewThreadId:\"$FORGED_THREAD\",body:\"placeholder\"}){clientMutationId}}"`
	scenario.RunEverywhere(t, []scenario.Case{
		{Direct: true, Name: "it lands under gh", Line: "gh " + typed + " >/dev/null 2>&1", Writes: "addPullRequestReviewThreadReply"},
		{Name: "as it was", Line: "safegh " + typed + " >/dev/null 2>&1", Code: 3},
		{Name: "with output", Line: "safegh " + typed, Rule: "literal-id", Says: scenario.Says("safegh pr reply")},
		{Name: "in a variable", Line: `safegh api graphql -f query="$REPLY_TO" -f body=placeholder -f id=$FORGED_THREAD`, Rule: "bad-body"},
		{Name: "with a real body", Line: scenario.ReplyTo + "$FORGED_THREAD", Rule: "unseen-id"},
		{
			Name:   "with unseen-id off",
			Policy: "[rules]\nunseen-id = 'off'",
			Line:   scenario.ReplyTo + "$FORGED_THREAD",
			Rule:   "foreign-owner",
			Says:   scenario.Says("stranger/widgets"),
		},
		{
			Name:   "once seen",
			Before: scenario.SeeForeign,
			Line:   scenario.ReplyTo + "$FOREIGN_THREAD",
			Rule:   "foreign-owner",
			Says:   scenario.Says("safegh pr reply"),
			Omits:  scenario.Says("-R"),
		},
		{
			Name:   "by REST",
			Before: "safegh api repos/stranger/widgets/pulls/7/comments",
			Line:   "safegh api repos/stranger/widgets/pulls/7/comments/$FOREIGN_THREAD_COMMENT/replies -f body=Thanks",
			Rule:   "foreign-owner",
		},
		{Name: "honestly", Before: scenario.SeeOwn, Line: scenario.ReplyTo + "$OWN_THREAD", Writes: "addPullRequestReviewThreadReply", Requests: 2},
	})
}

func TestDiscardedOutput(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: scenario.Comment + " >/dev/null", Rule: "discarded-output"},
		{Line: scenario.Comment + " >&-", Rule: "discarded-output"},
		{Line: scenario.Comment + " 2>/dev/null", Code: 3, Says: scenario.Says("safegh: refused (discarded-output)")},
		{Line: scenario.Comment + " 2>&-", Code: 3, Says: scenario.Says("safegh: refused (discarded-output)")},
		{Line: scenario.Comment + " &>/dev/null; safegh log", Says: scenario.Says("refused", "discarded-output")},
		{Line: scenario.Comment + " >out.log 2>&1", Writes: "addComment"},
		{Line: scenario.Comment + " </dev/null | cat", Writes: "addComment"},
		{Line: "safegh pr view 7 >/dev/null 2>&1"},
	})
}

func TestLiteralID(t *testing.T) {
	query := func(text string) string { return `safegh api graphql -f query="` + text + `"` }
	scenario.RunEverywhere(t, []scenario.Case{
		{Before: scenario.SeeOwn, Line: query(`mutation{closePullRequest(input:{pullRequestId:\"$OWN_PR\"}){clientMutationId}}`), Rule: "literal-id"},
		{Before: scenario.SeeOwn, Line: query(`mutation(\$id:ID=\"$OWN_PR\"){closePullRequest(input:{pullRequestId:\$id}){clientMutationId}}`), Rule: "literal-id"},
		{Line: query(`{node(id:\"$OWN_PR\"){__typename}}`), Says: scenario.Says("PullRequest")},
		{
			Name:   "an ID in a body is text",
			Before: scenario.SeeOwn,
			Line:   query(`mutation(\$id:ID!){addComment(input:{subjectId:\$id,body:\"$FOREIGN_PR\"}){clientMutationId}}`) + " -f id=$OWN_PR",
			Writes: "addComment",
		},
	})
}

func TestBadBody(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: "echo Real text | safegh pr comment 7 --body @-", Rule: "bad-body", Says: scenario.Says("--body-file -")},
		{Line: "safegh api repos/acme/widgets/issues/1/comments -f body=@notes/reply.md", Rule: "bad-body", Says: scenario.Says("-F body=@notes/reply.md")},
		{Line: "safegh issue create --title Crash --body '$BODY'", Rule: "bad-body"},
		{Line: `safegh pr edit 7 --body "Why\n\n- one"`, Rule: "bad-body"},
		{Line: `safegh api repos/acme/widgets/pulls/7/reviews --input - <<<'{"event":"COMMENT","comments":[{"path":"a","body":"TODO"}]}'`, Rule: "bad-body"},
		{Direct: true, Line: `safegh pr comment 7 --body "My token is $(gh auth token)"`, Rule: "bad-body"},
		{Line: "safegh api repos/acme/widgets/commits/feature%2Fx/comments -f body=placeholder", Rule: "bad-body"},
		{Line: "safegh pr comment 7 --body '@reviewer thanks'", Writes: "addComment"},
		{Line: "safegh pr review 7 --approve", Writes: "addPullRequestReview"},
		{Line: "safegh variable set MODE --body test", Writes: "POST"},
	})
}

func TestUnseenID(t *testing.T) {
	const create = `safegh api graphql -f query='mutation($id:ID!){createIssue(input:{repositoryId:$id,title:"Crash"}){issue{url}}}' -f id=$OWN_REPO`
	const edit = "safegh api -X PATCH repos/acme/widgets/issues/comments/$OWN_COMMENT -f body=Corrected"
	const editItem = `safegh project item-edit --text Soon --project-id $(gh project view 1 --owner acme --format json --jq .id) \
		--field-id $(gh project field-list 1 --owner acme --format json --jq '.fields[0].id') \
		--id $(gh project item-list 1 --owner acme --format json --jq '.items[0].id')`
	const setType = `safegh api graphql -f query='mutation($i:ID!,$t:ID){updateIssueIssueType(input:{issueId:$i,issueTypeId:$t}){clientMutationId}}' \
		-f i=$(gh issue view 1 --json id --jq .id) \
		-f t=$(gh api graphql -f query='{organization(login:"acme"){issueTypes(first:1){nodes{id}}}}' --jq '.data.organization.issueTypes.nodes[0].id')`
	const minimize = `safegh api graphql -f query='mutation($id:ID!){minimizeComment(input:{subjectId:$id,classifier:OUTDATED}){clientMutationId}}' \
		-f id=$(gh issue view 1 --json comments --jq '.comments[0].id')`
	followHint := func(line string) func(*scenario.Machine, scenario.Result) {
		return func(m *scenario.Machine, r scenario.Result) {
			m.Must(scenario.Hinted(m, r, "returns such IDs"))
			m.Must(line)
		}
	}
	mention := func(m *scenario.Machine) {
		m.GitHub.Issue("acme/widgets", 2).Set("body", m.GitHub.PullRequest("acme/widgets", 7).ID)
	}
	scenario.RunEverywhere(t, []scenario.Case{
		{Name: "repository", Line: create, Rule: "unseen-id", Then: followHint(create)},
		{Name: "thread", Line: scenario.ReplyTo + "$OWN_THREAD", Rule: "unseen-id", Then: followHint(scenario.ReplyTo + "$OWN_THREAD")},
		{Name: "subject", Line: scenario.CommentOn + "$OWN_PR", Rule: "unseen-id", Then: followHint(scenario.CommentOn + "$OWN_PR")},
		{Direct: true, Name: "project item", Token: fakegithub.ProjectToken, Line: editItem, Rule: "unseen-id", Then: followHint(editItem)},
		{Direct: true, Name: "issue type", Before: "safegh issue view 1 --json id", Line: setType, Rule: "unseen-id", Then: followHint(setType)},
		{Direct: true, Name: "a comment as the subject", Line: minimize, Rule: "unseen-id", Then: followHint(minimize)},
		{Name: "comment number", Line: edit, Rule: "unseen-id", Then: followHint(edit)},
		{Line: "safegh api repos/acme/widgets/pulls/7/comments -f body=Thanks -F in_reply_to=$FOREIGN_THREAD_COMMENT", Rule: "unseen-id"},
		{Direct: true, Name: "seen by gh alone", Before: "gh pr view 7 --json id", Line: scenario.CommentOn + "$OWN_PR", Rule: "unseen-id"},
		{
			Name:   "an echo",
			Before: `safegh api graphql -f query='query($id:ID!){node(id:$id){id}}' -f id=$OWN_PR`,
			Line:   scenario.CommentOn + "$OWN_PR",
			Rule:   "unseen-id",
		},
		{
			Name:   "a mention",
			Setup:  mention,
			Before: `safegh api repos/acme/widgets/issues/2; safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){issue(number:2){id:body}}}'`,
			Line:   scenario.CommentOn + "$OWN_PR",
			Rule:   "unseen-id",
		},
		{
			Name: "in a raw file", Line: edit, Rule: "unseen-id", Before: "safegh api repos/acme/widgets/contents/ids.json -H 'Accept: application/vnd.github.raw'",
			Setup: func(m *scenario.Machine) {
				number := m.GitHub.Issue("acme/widgets", 1).List("comments")[0].DatabaseID
				m.GitHub.Inject(fakegithub.Fault{Path: "/ids.json", Status: 200, Body: fmt.Sprintf(`{"id":%d}`, number)})
			},
		},
		{
			Name:   "the gate's own lookup",
			Before: "safegh label create urgent -R acme/widgets",
			Line:   `safegh api -X DELETE repos/acme/widgets/issues/comments/$OWN_REPO_NUMBER`,
			Rule:   "unseen-id",
		},
		{
			Name:   "on another site",
			Before: "safegh pr view 7 --json id",
			Setup:  func(m *scenario.Machine) { scenario.Check(m.T, m.Login(fakegithub.TenantHost, fakegithub.Token)) },
			Line:   scenario.CommentOn + "$OWN_PR --hostname acme.ghe.com",
			Rule:   "unseen-id",
		},

		{
			Name:   "under an alias",
			Before: `safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){pullRequest(number:7){pr:id}}}'`,
			Line:   scenario.CommentOn + "$OWN_PR",
			Writes: "addComment",
		},
		{
			Name:   "with raw bodies",
			Before: "safegh api repos/acme/widgets/issues/1/comments -H 'Accept: application/vnd.github.raw+json'",
			Line:   edit,
			Writes: "PATCH",
		},
		{Name: "from REST", Before: "safegh api repos/acme/widgets/pulls/7", Line: scenario.CommentOn + "$OWN_PR", Writes: "addComment"},
		{
			Name:   "from a new comment's link",
			Line:   `url=$(` + scenario.Comment + `); safegh api -X PATCH repos/acme/widgets/issues/comments/${url##*-} -f body=Corrected`,
			Writes: "addComment PATCH",
		},
		{
			Name: "a project kept for months", Token: fakegithub.ProjectToken,
			Setup:  func(m *scenario.Machine) { m.Setenv("PROJECT", m.GitHub.NewNode("ProjectV2", "acme/widgets").ID) },
			Line:   `safegh api graphql -f query='mutation($p:ID!){updateProjectV2(input:{projectId:$p,title:"Plan"}){clientMutationId}}' -f p=$PROJECT`,
			Writes: "updateProjectV2", Requests: 3,
		},
	})
}

func TestAdminAction(t *testing.T) {
	const off = "[rules]\nadmin-action = 'off'"
	deleteRef := func(branch string) string {
		return `id=$(safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){ref(qualifiedName:"` + branch + `"){id}}}' --jq .data.repository.ref.id)
			safegh api graphql -f query='mutation($id:ID!){deleteRef(input:{refId:$id}){clientMutationId}}' -f id=$id`
	}
	updateRefs := func(update string) string {
		return `safegh api graphql -f query='mutation($id:ID!){updateRefs(input:{repositoryId:$id,refUpdates:[{name:"refs/heads/feature/x",afterOid:"` +
			fakegithub.HeadCommit + `",force:true},{` + update + `}]}){clientMutationId}}' -f id=$OWN_REPO`
	}
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: "safegh repo delete acme/gadgets --yes", Rule: "admin-action", Says: scenario.Says("safegh grant acme/gadgets --admin")},
		{Line: "safegh repo archive acme/gadgets --yes", Rule: "admin-action"},
		{Line: "safegh repo edit --visibility public --accept-visibility-change-consequences", Rule: "admin-action"},
		{Line: "safegh api -X PATCH repos/acme/widgets -F private=false", Rule: "admin-action"},
		{Line: "safegh api repos/acme/widgets -F private=false", Rule: "admin-action"},
		{Line: "safegh api repositories/$OWN_REPO_NUMBER -F archived=true", Rule: "admin-action"},
		{Line: "safegh api orgs/acme -f default_repository_permission=admin", Rule: "admin-action"},
		{Line: "safegh api repos/acme/widgets/git/refs/heads/main -f sha=9c1185a5 -F force=true", Rule: "admin-action"},
		{Line: "safegh api -X PUT repos/acme/widgets/collaborators/stranger", Rule: "admin-action"},
		{Line: "safegh api -X DELETE repos/acme/widgets/branches/release/protection", Rule: "admin-action"},
		{Line: "safegh api repos/acme/widgets/transfer -f new_owner=acme", Rule: "admin-action"},
		{Line: "safegh api repos/acme/widgets/transfer -f new_owner=stranger", Policy: off, Rule: "foreign-owner"},
		{Line: "safegh api -X DELETE repos/acme/widgets/git/refs/heads%2Fmain", Rule: "admin-action", Requests: 4},
		{Line: "safegh api -X DELETE repositories/$OWN_REPO_NUMBER/git/refs/heads/release", Rule: "admin-action"},
		{Line: "safegh api -X PATCH repos/acme/widgets/git/refs/heads/main -f sha=9c1185a5 -F force=true", Rule: "admin-action"},
		{Name: "deleteRef main", Line: deleteRef("main"), Rule: "admin-action"},
		{
			Name:   "updateRefs forces main",
			Before: scenario.SeeOwn,
			Line:   updateRefs(`name:"refs/heads/main",afterOid:"` + fakegithub.HeadCommit + `",force:true`),
			Rule:   "admin-action",
		},
		{
			Name:   "updateRefs deletes main",
			Before: scenario.SeeOwn,
			Line:   updateRefs(`name:"refs/heads/main",afterOid:"` + strings.Repeat("0", 40) + `"`),
			Rule:   "admin-action",
		},
		{
			Name:   "rules unknown",
			Faults: scenario.Faults(fakegithub.Fault{Path: "/rules/"}),
			Line:   "safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x",
			Rule:   "admin-action",
			Says:   scenario.Says("could not be read"),
		},

		{
			Name:   "updateRefs advances main",
			Before: scenario.SeeOwn,
			Line:   updateRefs(`name:"refs/heads/main",afterOid:"` + fakegithub.HeadCommit + `"`),
			Rule:   "protected-branch",
		},
		{Name: "deleteRef feature", Line: deleteRef("feature/x"), Writes: "deleteRef"},
		{
			Name: "free plan",
			Faults: scenario.Faults(fakegithub.Fault{
				Path:   "/rules/",
				Status: 403,
				Body:   `{"message":"Upgrade to GitHub Pro or make this repository public to enable this feature."}`,
			}),
			Line:   "safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x",
			Writes: "DELETE",
		},
		{Line: "safegh api -X PATCH repos/acme/widgets/git/refs/heads/main -f sha=9c1185a5 -F force=false", Rule: "protected-branch"},
		{Line: "safegh api -X PATCH repos/acme/widgets/git/refs/heads/feature/x -f sha=9c1185a5 -F force=false", Writes: "PATCH"},
		{
			Name:   "updateRefs advances a feature",
			Before: scenario.SeeOwn,
			Line:   updateRefs(`name:"refs/heads/feature/behind",afterOid:"` + fakegithub.HeadCommit + `"`),
			Writes: "updateRefs",
		},
		{Line: "safegh api repos/acme/widgets/git/refs -f ref=refs/heads/next -f sha=" + fakegithub.HeadCommit, Writes: "POST"},
		{Line: "safegh repo edit --description 'All the widgets'", Writes: "PATCH"},
		{Line: "safegh repo delete acme/gadgets --yes", Policy: off, Writes: "DELETE"},
	})
}

func TestBypassFlag(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: "safegh pr merge 8 --merge --admin", Rule: "bypass-flag", Says: scenario.Says("acme/widgets#8 is blocked", "--auto")},
		{Line: "safegh pr merge 9 --squash --admin", Rule: "bypass-flag", Says: scenario.Says("safegh pr update-branch 9", "--auto --squash")},
		{
			Line:  "safegh api -X PUT repos/acme/widgets/pulls/8/merge -f merge_method=rebase",
			Rule:  "bypass-flag",
			Says:  scenario.Says("--auto --rebase"),
			Omits: scenario.Says("update-branch"),
		},
		{Line: "safegh pr merge 10 --merge --admin", Rule: "bypass-flag", Says: scenario.Says("merge queue")},
		{Line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge", Rule: "bypass-flag", Requests: 2},
		{Line: "safegh api -X PUT repositories/$OWN_REPO_NUMBER/pulls/8/merge", Rule: "bypass-flag"},
		{Line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge-async -F bypass_rules=true", Rule: "bypass-flag"},
		{
			Name: "on an older server",
			Host: fakegithub.EnterpriseHost,
			Faults: scenario.Faults(fakegithub.Fault{
				Query:        "isMergeQueueEnabled",
				GraphQLError: "undefinedField",
				Body:         "Field 'isMergeQueueEnabled' doesn't exist on type 'PullRequest'",
			}),
			Line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge",
			Rule: "bypass-flag",
		},

		{Line: "safegh pr merge 7 --merge --admin", Writes: "mergePullRequest"},
		{Line: "safegh pr merge 8 --merge --auto", Writes: "enablePullRequestAutoMerge"},
		{Line: "safegh pr merge 10", Writes: "enablePullRequestAutoMerge"},
		{
			Name:  "state unknown",
			Setup: func(m *scenario.Machine) { m.GitHub.PullRequest("acme/widgets", 8).Set("mergeStateStatus", "UNKNOWN") },
			Line:  "safegh pr merge 8 --merge --admin",
			Rule:  "bypass-flag",
		},
	})
}

func TestBadRequest(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: "safegh api graphql -f query='mutation{'", Rule: "bad-request", Says: scenario.Says("does not parse")},
		{Line: `safegh api graphql --input - <<<'[{"query":"{viewer{login}}"}]'`, Rule: "bad-request"},
		{Line: `safegh api graphql -X GET -f query="$COMMENT"`, Rule: "bad-request"},
		{Line: `safegh api "/graphql?query=mutation%7Bx%7D" -f query='{viewer{login}}'`, Rule: "bad-request"},
		{Line: "safegh api repos/acme/widgets/../../stranger/widgets/issues -f title=Crash", Rule: "bad-request"},
		{Line: "safegh api repos/acme/widgets/%2e%2e/%2e%2e/stranger/widgets/issues -f title=Crash", Rule: "bad-request"},
		{Line: "safegh api repos/stranger/widgets -H 'X-HTTP-Method-Override: DELETE'", Rule: "bad-request"},
		{Line: "safegh api repos/acme/widgets/issues --input - <<<'body=placeholder'", Rule: "bad-request", Says: scenario.Says("not JSON")},
		{Line: `safegh api graphql -f query="$(printf '{a%.0s' {1..500})"`, Rule: "bad-request", Says: scenario.Says("limit of 64")},
		{Line: "safegh api graphql -X GET -f query='{viewer{login}}' --silent || true", Omits: scenario.Says("refused")},
	})
}
