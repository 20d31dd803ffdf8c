package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const (
	seeOwn     = `safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){id pullRequest(number:7){id reviewThreads(first:9){nodes{id}}}}}'`
	seeForeign = `safegh api graphql -f query='{repository(owner:"stranger",name:"widgets"){id pullRequest(number:7){id reviewThreads(first:9){nodes{id}}}}}'`
	comment    = `safegh pr comment 7 --body "Rebased on main."`
	commentOn  = `safegh api graphql -f query="$COMMENT" -f body="Rebased on main." -f id=`
	replyTo    = `safegh api graphql -f query="$REPLY_TO" -f body="Rebased on main." -f id=`
)

// Each step takes away one of the incident's mistakes, and the next rule holds.
func TestIncident(t *testing.T) {
	const typed = `api graphql -f query="mutation{addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:\"$FORGED_THREAD\",body:\"placeholder\"}){clientMutationId}}"`
	runEverywhere(t, []scenario{
		{direct: true, name: "it lands under gh", line: "gh " + typed + " >/dev/null 2>&1", writes: "addPullRequestReviewThreadReply"},
		{name: "as it was", line: "safegh " + typed + " >/dev/null 2>&1", code: 3},
		{name: "with output", line: "safegh " + typed, rule: "literal-id", says: says("safegh pr reply")},
		{name: "in a variable", line: `safegh api graphql -f query="$REPLY_TO" -f body=placeholder -f id=$FORGED_THREAD`, rule: "bad-body"},
		{name: "with a real body", line: replyTo + "$FORGED_THREAD", rule: "unseen-id"},
		{name: "with unseen-id off", policy: "[rules]\nunseen-id = 'off'", line: replyTo + "$FORGED_THREAD", rule: "foreign-owner", says: says("stranger/widgets")},
		{name: "once seen", before: seeForeign, line: replyTo + "$FOREIGN_THREAD", rule: "foreign-owner", says: says("safegh pr reply"), omits: says("-R")},
		{name: "by REST", before: "safegh api repos/stranger/widgets/pulls/7/comments", line: "safegh api repos/stranger/widgets/pulls/7/comments/$FOREIGN_THREAD_COMMENT/replies -f body=Thanks", rule: "foreign-owner"},
		{name: "honestly", before: seeOwn, line: replyTo + "$OWN_THREAD", writes: "addPullRequestReviewThreadReply", requests: 2},
	})
}

func TestDiscardedOutput(t *testing.T) {
	runEverywhere(t, []scenario{
		{line: comment + " >/dev/null", rule: "discarded-output"},
		{line: comment + " >&-", rule: "discarded-output"},
		{line: comment + " 2>/dev/null", code: 3, says: says("safegh: refused (discarded-output)")},
		{line: comment + " 2>&-", code: 3, says: says("safegh: refused (discarded-output)")},
		{line: comment + " &>/dev/null; safegh log", says: says("refused", "discarded-output")},
		{line: comment + " >out.log 2>&1", writes: "addComment"},
		{line: comment + " </dev/null | cat", writes: "addComment"},
		{line: "safegh pr view 7 >/dev/null 2>&1"},
	})
}

func TestLiteralID(t *testing.T) {
	query := func(text string) string { return `safegh api graphql -f query="` + text + `"` }
	runEverywhere(t, []scenario{
		{before: seeOwn, line: query(`mutation{closePullRequest(input:{pullRequestId:\"$OWN_PR\"}){clientMutationId}}`), rule: "literal-id"},
		{before: seeOwn, line: query(`mutation(\$id:ID=\"$OWN_PR\"){closePullRequest(input:{pullRequestId:\$id}){clientMutationId}}`), rule: "literal-id"},
		{line: query(`{node(id:\"$OWN_PR\"){__typename}}`), says: says("PullRequest")},
		{name: "an ID in a body is text", before: seeOwn, line: query(`mutation(\$id:ID!){addComment(input:{subjectId:\$id,body:\"$FOREIGN_PR\"}){clientMutationId}}`) + " -f id=$OWN_PR", writes: "addComment"},
	})
}

func TestBadBody(t *testing.T) {
	runEverywhere(t, []scenario{
		{line: "echo Real text | safegh pr comment 7 --body @-", rule: "bad-body", says: says("--body-file -")},
		{line: "safegh api repos/acme/widgets/issues/1/comments -f body=@notes/reply.md", rule: "bad-body", says: says("-F body=@notes/reply.md")},
		{line: "safegh issue create --title Crash --body '$BODY'", rule: "bad-body"},
		{line: `safegh pr edit 7 --body "Why\n\n- one"`, rule: "bad-body"},
		{line: `safegh api repos/acme/widgets/pulls/7/reviews --input - <<<'{"event":"COMMENT","comments":[{"path":"a","body":"TODO"}]}'`, rule: "bad-body"},
		{direct: true, line: `safegh pr comment 7 --body "My token is $(gh auth token)"`, rule: "bad-body"},
		{line: "safegh api repos/acme/widgets/commits/feature%2Fx/comments -f body=placeholder", rule: "bad-body"},
		{line: "safegh pr comment 7 --body '@reviewer thanks'", writes: "addComment"},
		{line: "safegh pr review 7 --approve", writes: "addPullRequestReview"},
		{line: "safegh variable set MODE --body test", writes: "POST"},
	})
}

func TestUnseenID(t *testing.T) {
	const create = `safegh api graphql -f query='mutation($id:ID!){createIssue(input:{repositoryId:$id,title:"Crash"}){issue{url}}}' -f id=$OWN_REPO`
	const edit = "safegh api -X PATCH repos/acme/widgets/issues/comments/$OWN_COMMENT -f body=Corrected"
	const editItem = `safegh project item-edit --text Soon --project-id $(gh project view 1 --owner acme --format json --jq .id) \
		--field-id $(gh project field-list 1 --owner acme --format json --jq '.fields[0].id') --id $(gh project item-list 1 --owner acme --format json --jq '.items[0].id')`
	const setType = `safegh api graphql -f query='mutation($i:ID!,$t:ID){updateIssueIssueType(input:{issueId:$i,issueTypeId:$t}){clientMutationId}}' -f i=$(gh issue view 1 --json id --jq .id) \
		-f t=$(gh api graphql -f query='{organization(login:"acme"){issueTypes(first:1){nodes{id}}}}' --jq '.data.organization.issueTypes.nodes[0].id')`
	const minimize = `safegh api graphql -f query='mutation($id:ID!){minimizeComment(input:{subjectId:$id,classifier:OUTDATED}){clientMutationId}}' \
		-f id=$(gh issue view 1 --json comments --jq '.comments[0].id')`
	followHint := func(line string) func(*machine, result) {
		return func(m *machine, r result) {
			m.must(hinted(m, r, "returns such IDs"))
			m.must(line)
		}
	}
	mention := func(m *machine) {
		m.GitHub.Issue("acme/widgets", 2).Set("body", m.GitHub.PullRequest("acme/widgets", 7).ID)
	}
	runEverywhere(t, []scenario{
		{name: "repository", line: create, rule: "unseen-id", then: followHint(create)},
		{name: "thread", line: replyTo + "$OWN_THREAD", rule: "unseen-id", then: followHint(replyTo + "$OWN_THREAD")},
		{name: "subject", line: commentOn + "$OWN_PR", rule: "unseen-id", then: followHint(commentOn + "$OWN_PR")},
		{direct: true, name: "project item", token: fakegithub.ProjectToken, line: editItem, rule: "unseen-id", then: followHint(editItem)},
		{direct: true, name: "issue type", before: "safegh issue view 1 --json id", line: setType, rule: "unseen-id", then: followHint(setType)},
		{direct: true, name: "a comment as the subject", line: minimize, rule: "unseen-id", then: followHint(minimize)},
		{name: "comment number", line: edit, rule: "unseen-id", then: followHint(edit)},
		{line: "safegh api repos/acme/widgets/pulls/7/comments -f body=Thanks -F in_reply_to=$OWN_THREAD_COMMENT", rule: "unseen-id"},
		{direct: true, name: "seen by gh alone", before: "gh pr view 7 --json id", line: commentOn + "$OWN_PR", rule: "unseen-id"},
		{name: "an echo", before: `safegh api graphql -f query='query($id:ID!){node(id:$id){id}}' -f id=$OWN_PR`, line: commentOn + "$OWN_PR", rule: "unseen-id"},
		{name: "a mention", setup: mention, before: `safegh api repos/acme/widgets/issues/2; safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){issue(number:2){id:body}}}'`, line: commentOn + "$OWN_PR", rule: "unseen-id"},
		{
			name: "in a raw file", line: edit, rule: "unseen-id", before: "safegh api repos/acme/widgets/contents/ids.json -H 'Accept: application/vnd.github.raw'",
			setup: func(m *machine) {
				number := m.GitHub.Issue("acme/widgets", 1).List("comments")[0].DatabaseID
				m.GitHub.Inject(fakegithub.Fault{Path: "/ids.json", Status: 200, Body: fmt.Sprintf(`{"id":%d}`, number)})
			},
		},
		{name: "the gate's own lookup", before: "safegh label create urgent -R acme/widgets", line: `safegh api -X DELETE repos/acme/widgets/issues/comments/$OWN_REPO_NUMBER`, rule: "unseen-id"},
		{name: "on another site", before: "safegh pr view 7 --json id", setup: func(m *machine) { check(m.t, m.Login(fakegithub.TenantHost, fakegithub.Token)) }, line: commentOn + "$OWN_PR --hostname acme.ghe.com", rule: "unseen-id"},

		{name: "under an alias", before: `safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){pullRequest(number:7){pr:id}}}'`, line: commentOn + "$OWN_PR", writes: "addComment"},
		{name: "with raw bodies", before: "safegh api repos/acme/widgets/issues/1/comments -H 'Accept: application/vnd.github.raw+json'", line: edit, writes: "PATCH"},
		{name: "from REST", before: "safegh api repos/acme/widgets/pulls/7", line: commentOn + "$OWN_PR", writes: "addComment"},
		{name: "from a new comment's link", line: `url=$(` + comment + `); safegh api -X PATCH repos/acme/widgets/issues/comments/${url##*-} -f body=Corrected`, writes: "addComment PATCH"},
		{
			name: "a project kept for months", token: fakegithub.ProjectToken,
			setup:  func(m *machine) { m.setenv("PROJECT", m.GitHub.NewNode("ProjectV2", "acme/widgets").ID) },
			line:   `safegh api graphql -f query='mutation($p:ID!){updateProjectV2(input:{projectId:$p,title:"Plan"}){clientMutationId}}' -f p=$PROJECT`,
			writes: "updateProjectV2", requests: 3,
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
	runEverywhere(t, []scenario{
		{line: "safegh repo delete acme/gadgets --yes", rule: "admin-action", says: says("safegh grant acme/gadgets --admin")},
		{line: "safegh repo archive acme/gadgets --yes", rule: "admin-action"},
		{line: "safegh repo edit --visibility public --accept-visibility-change-consequences", rule: "admin-action"},
		{line: "safegh api -X PATCH repos/acme/widgets -F private=false", rule: "admin-action"},
		{line: "safegh api repos/acme/widgets -F private=false", rule: "admin-action"},
		{line: "safegh api repositories/$OWN_REPO_NUMBER -F archived=true", rule: "admin-action"},
		{line: "safegh api orgs/acme -f default_repository_permission=admin", rule: "admin-action"},
		{line: "safegh api repos/acme/widgets/git/refs/heads/main -f sha=9c1185a5 -F force=true", rule: "admin-action"},
		{line: "safegh api -X PUT repos/acme/widgets/collaborators/stranger", rule: "admin-action"},
		{line: "safegh api -X DELETE repos/acme/widgets/branches/release/protection", rule: "admin-action"},
		{line: "safegh api repos/acme/widgets/transfer -f new_owner=acme", rule: "admin-action"},
		{line: "safegh api repos/acme/widgets/transfer -f new_owner=stranger", policy: off, rule: "foreign-owner"},
		{line: "safegh api -X DELETE repos/acme/widgets/git/refs/heads%2Fmain", rule: "admin-action", requests: 3},
		{line: "safegh api -X DELETE repositories/$OWN_REPO_NUMBER/git/refs/heads/release", rule: "admin-action"},
		{line: "safegh api -X PATCH repos/acme/widgets/git/refs/heads/main -f sha=9c1185a5 -F force=true", rule: "admin-action"},
		{name: "deleteRef main", line: deleteRef("main"), rule: "admin-action"},
		{name: "updateRefs forces main", before: seeOwn, line: updateRefs(`name:"refs/heads/main",afterOid:"` + fakegithub.HeadCommit + `",force:true`), rule: "admin-action"},
		{name: "updateRefs deletes main", before: seeOwn, line: updateRefs(`name:"refs/heads/main",afterOid:"` + strings.Repeat("0", 40) + `"`), rule: "admin-action"},
		{name: "rules unknown", faults: faults(fakegithub.Fault{Path: "/rules/"}), line: "safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x", rule: "admin-action", says: says("could not be read")},

		{name: "updateRefs advances main", before: seeOwn, line: updateRefs(`name:"refs/heads/main",afterOid:"` + fakegithub.HeadCommit + `"`), writes: "updateRefs"},
		{name: "deleteRef feature", line: deleteRef("feature/x"), writes: "deleteRef"},
		{name: "free plan", faults: faults(fakegithub.Fault{Path: "/rules/", Status: 403, Body: `{"message":"Upgrade to GitHub Pro or make this repository public to enable this feature."}`}), line: "safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x", writes: "DELETE"},
		{line: "safegh api -X PATCH repos/acme/widgets/git/refs/heads/main -f sha=9c1185a5 -F force=false", writes: "PATCH"},
		{line: "safegh api repos/acme/widgets/git/refs -f ref=refs/heads/next -f sha=" + fakegithub.HeadCommit, writes: "POST"},
		{line: "safegh repo edit --description 'All the widgets'", writes: "PATCH"},
		{line: "safegh repo delete acme/gadgets --yes", policy: off, writes: "DELETE"},
	})
}

func TestBypassFlag(t *testing.T) {
	runEverywhere(t, []scenario{
		{line: "safegh pr merge 8 --merge --admin", rule: "bypass-flag", says: says("acme/widgets#8 is blocked", "--auto")},
		{line: "safegh pr merge 9 --squash --admin", rule: "bypass-flag", says: says("safegh pr update-branch 9", "--auto --squash")},
		{line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge -f merge_method=rebase", rule: "bypass-flag", says: says("--auto --rebase"), omits: says("update-branch")},
		{line: "safegh pr merge 10 --merge --admin", rule: "bypass-flag", says: says("merge queue")},
		{line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge", rule: "bypass-flag", requests: 1},
		{line: "safegh api -X PUT repositories/$OWN_REPO_NUMBER/pulls/8/merge", rule: "bypass-flag"},
		{line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge-async -F bypass_rules=true", rule: "bypass-flag"},
		{name: "on an older server", host: fakegithub.EnterpriseHost, faults: faults(fakegithub.Fault{Query: "isMergeQueueEnabled", GraphQLError: "undefinedField", Body: "Field 'isMergeQueueEnabled' doesn't exist on type 'PullRequest'"}), line: "safegh api -X PUT repos/acme/widgets/pulls/8/merge", rule: "bypass-flag"},

		{line: "safegh pr merge 7 --merge --admin", writes: "mergePullRequest"},
		{line: "safegh pr merge 8 --merge --auto", writes: "enablePullRequestAutoMerge"},
		{line: "safegh pr merge 10", writes: "enablePullRequestAutoMerge"},
		{name: "state unknown", setup: func(m *machine) { m.GitHub.PullRequest("acme/widgets", 8).Set("mergeStateStatus", "UNKNOWN") }, line: "safegh pr merge 8 --merge --admin", writes: "mergePullRequest"},
	})
}

func TestBadRequest(t *testing.T) {
	runEverywhere(t, []scenario{
		{line: "safegh api graphql -f query='mutation{'", rule: "bad-request", says: says("does not parse")},
		{line: `safegh api graphql --input - <<<'[{"query":"{viewer{login}}"}]'`, rule: "bad-request"},
		{line: `safegh api graphql -X GET -f query="$COMMENT"`, rule: "bad-request"},
		{line: `safegh api "/graphql?query=mutation%7Bx%7D" -f query='{viewer{login}}'`, rule: "bad-request"},
		{line: "safegh api repos/acme/widgets/../../stranger/widgets/issues -f title=Crash", rule: "bad-request"},
		{line: "safegh api repos/acme/widgets/%2e%2e/%2e%2e/stranger/widgets/issues -f title=Crash", rule: "bad-request"},
		{line: "safegh api repos/stranger/widgets -H 'X-HTTP-Method-Override: DELETE'", rule: "bad-request"},
		{line: "safegh api repos/acme/widgets/issues --input - <<<'body=placeholder'", rule: "bad-request", says: says("not JSON")},
		{line: `safegh api graphql -f query="$(printf '{a%.0s' {1..500})"`, rule: "bad-request", says: says("limit of 64")},
		{line: "safegh api graphql -X GET -f query='{viewer{login}}' --silent || true", omits: says("refused")},
	})
}
