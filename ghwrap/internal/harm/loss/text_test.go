package loss_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	lost    = "lost-text"
	picture = "![trace](https://github.com/user-attachments/assets/0b5e7c1a)"
	report  = "It crashes.  \r\n- [ ] Reproduce"
)

var long = strings.Repeat("The cache holds widgets. ", 200)

// posts gives pull request 7 a long description and issue 1 a picture, and makes issue 2 a stranger's.
func posts(m *scenario.Machine) {
	github := m.GitHub
	stranger := github.Author("stranger")
	github.PullRequest(widgets, 7).Set("body", long)
	github.Issue(widgets, 1).Set("body", "See "+picture)
	issue := github.Issue(widgets, 2).Set("author", stranger).Set("body", report)
	m.Setenv("PICTURE", picture)
	for name, node := range map[string]*fakegithub.Node{
		"ISSUE":      issue,
		"THEIRS":     github.AddCommentBy(stranger, issue, "Me too."),
		"GHOSTS":     github.AddCommentBy(nil, issue, "And me."),
		"BOTS":       github.AddCommentBy(github.Author("codecov[bot]"), issue, "Coverage fell."),
		"FINDING":    github.Threads(widgets, 7)[0].Comments[0].Node,
		"ROBOTIC":    github.Threads(widgets, 7)[1].Comments[0].Node.Set("author", github.Author("linter[bot]")),
		"REVIEW":     github.AddReview(widgets, 7, "hubot", "COMMENTED", "Needs a test."),
		"DISCUSSION": github.AddDiscussionBy(stranger, widgets, "Ideas", "Cache more."),
		"ANSWER":     github.NewNode("DiscussionComment", widgets).Set("author", stranger).Set("body", "Agreed."),
		"ON_COMMIT":  github.NewNode("CommitComment", widgets).Set("author", stranger).Set("body", "Why?"),
		"RELEASE":    release(m).Set("description", "The first."),
	} {
		m.Setenv(name, node.ID)
		m.Setenv(name+"_N", strconv.FormatInt(node.DatabaseID, 10))
	}
}

func release(m *scenario.Machine) *fakegithub.Node { return m.GitHub.Repo(widgets).List("releases")[0] }

func releaseBy(login string) func(*scenario.Machine) {
	return func(m *scenario.Machine) { release(m).Set("author", m.GitHub.Author(login)) }
}

func hintPrints(want string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, r scenario.Result) {
		scenario.ExpectText(m.T, follow(m, r, "as it stands"), want)
	}
}

const api = "safegh api repos/acme/widgets/"

func TestDamagingAText(t *testing.T) {
	const wipe = `safegh pr edit 7 --body "$(cat missing.md 2>/dev/null)"`
	scenario.Run(t, standard(posts, []scenario.Case{
		{Line: wipe, Rule: lost, Says: scenario.Says("would empty https://github.com/acme/widgets/pull/7"), Then: granted(wipe)},
		{Line: `safegh pr edit 7 --body "$old Note."`, Rule: lost, Says: scenario.Says("5 of the 4999"), Then: hintPrints(long)},
		{Name: "halved", Line: `safegh pr edit 7 --body "` + long[:2500] + `"`, Writes: "updatePullRequest"},
		{Line: `safegh issue edit 1 --body "It crashes."`, Rule: lost, Says: scenario.Says("assets/0b5e7c1a"), Then: hintPrints("See " + picture)},
		{Line: `safegh issue edit 1 --body "It crashes: $PICTURE"`, Writes: "updateIssue"},
		{Line: api + `pulls/7 -X PATCH -F body=null`, Rule: lost, Then: hintPrints(long)},
		{Line: `safegh api repositories/$OWN_REPO_NUMBER/issues/7 -f body=`, Rule: lost},
		{Line: api + `pulls/7 -X PATCH -f title=`, Rule: lost, Says: scenario.Says("the title")},
		{Line: api + `pulls/7 -X PATCH -f state=closed`, Writes: "PATCH", Requests: 2},
		{Line: api + `pulls/8 -X PATCH -f body=`, Writes: "PATCH", Requests: 2},
		{Line: api + `issues/99 -X PATCH -f body=Rebased.`, Writes: "PATCH", Code: 1},
		{Line: mutate("updateIssue", `id:$id,body:null,title:"Crash"`, "ISSUE"), Policy: anyID, Writes: "updateIssue"},
		{Line: `safegh release edit v1.0.0 --notes ""`, Rule: lost, Then: hintPrints("The first.")},
		{Line: `safegh release edit v1.0.0 --notes "Better notes."`, Writes: "PATCH"},
		{Name: "on an older server", Host: fakegithub.EnterpriseHost, Line: `safegh pr edit 7 --body Note.`, Rule: lost, Says: scenario.Says("5 of")},
		{
			Name: "the text cannot be read", Line: api + `pulls/8 -X PATCH -f body=Rebased.`, Rule: lost, Says: scenario.Says("could not be read"),
			Faults: scenario.Faults(fakegithub.Fault{Query: "viewerDidAuthor", GraphQLError: "INSUFFICIENT_SCOPES", Times: fakegithub.Always}),
		},
	}))
}

func TestAnotherPersonsWords(t *testing.T) {
	scenario.Run(t, standard(posts, []scenario.Case{
		{Line: `safegh issue edit 2 --body "A crash."`, Rule: lost, Says: scenario.Says("rewrite what stranger wrote")},
		{Line: `safegh issue edit 2 --body $'Summary.\n\nIt crashes.\n- [x] Reproduce\n\nNote.' --title "Crash on start"`, Writes: "updateIssue"},
		{Line: api + `issues/comments/$THEIRS_N -X PATCH -f body=No.`, Policy: anyID, Rule: lost, Then: hintPrints("Me too.")},
		{Line: api + `issues/comments/$THEIRS_N -X PATCH -f body="Me too. (Seen.)"`, Policy: anyID, Writes: "PATCH", Requests: 2},
		{Line: api + `issues/comments/$GHOSTS_N -X DELETE`, Policy: anyID, Rule: lost, Says: scenario.Says("a deleted account")},
		{Line: api + `issues/comments/$BOTS_N -X DELETE`, Policy: anyID, Writes: "DELETE"},
		{Line: api + `issues/comments/$OWN_COMMENT -X DELETE`, Policy: anyID, Writes: "DELETE"},
		{Line: api + `issues/comments/123 -X DELETE`, Policy: anyID, Writes: "DELETE", Code: 1},
		{Line: api + `pulls/comments/$FINDING_N -X DELETE`, Policy: anyID, Rule: lost, Says: scenario.Says("delete what hubot wrote")},
		{Line: api + `pulls/comments/$ROBOTIC_N -X DELETE`, Policy: anyID, Rule: lost},
		{Line: api + `pulls/7/reviews/$REVIEW_N -X PUT -f body=Fine.`, Policy: anyID, Rule: lost},
		{Line: api + `comments/$ON_COMMIT_N -X DELETE`, Policy: anyID, Rule: lost},
		{Line: mutate("deleteIssueComment", "id:$id", "THEIRS"), Policy: anyID, Rule: lost},
		{Line: mutate("deletePullRequestReviewComment", "id:$id", "FINDING"), Policy: anyID, Rule: lost},
		{Line: mutate("updateDiscussion", `discussionId:$id,body:"No."`, "DISCUSSION"), Policy: anyID, Rule: lost, Then: hintPrints("Cache more.")},
		{Line: mutate("deleteDiscussionComment", "id:$id", "ANSWER"), Policy: anyID, Rule: lost},
		{Name: "a colleague's release", Setup: releaseBy("hubot"), Line: `safegh release edit v1.0.0 --notes Mine.`, Rule: lost},
		{Name: "a bot's release", Setup: releaseBy("github-actions[bot]"), Line: `safegh release edit v1.0.0 --notes Mine.`, Writes: "PATCH"},
		{Name: "an App, a person's", Token: fakegithub.ActionsToken, Line: api + `pulls/7 -f body="` + long[:2500] + `"`, Rule: lost},
		{
			Name: "an App, its own", Token: fakegithub.ActionsToken, Before: `safegh issue comment 1 --body Building.`,
			Line: `safegh issue comment 1 --edit-last --body Built.`, Writes: "updateIssueComment",
		},
		{
			Name: "a legacy ID finds nothing", Policy: anyID, Line: api + `issues/comments/$THEIRS_N -X DELETE`,
			Rule: lost, Says: scenario.Says("delete what stranger wrote"),
			Faults: scenario.Faults(fakegithub.Fault{Query: "viewerDidAuthor", Status: 200, Body: legacyNotFound}),
		},
	}))
}

const legacyNotFound = `{"data":{"f0":{"nameWithOwner":"acme/widgets","viewerPermission":"ADMIN"}}}`

// thread adds runs of comments to issue 2 and to pull request 7, by mona and by a stranger in turn.
func thread(runs ...int) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		authors := []*fakegithub.Node{m.GitHub.Author("mona"), m.GitHub.Author("stranger")}
		for _, subject := range []*fakegithub.Node{m.GitHub.Issue(widgets, 2), m.GitHub.PullRequest(widgets, 7)} {
			for turn, length := range runs {
				for i := range length {
					m.GitHub.AddCommentBy(authors[turn%2], subject, fmt.Sprint("Step ", i+1))
				}
			}
		}
	}
}

func followedTo(says, last string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, r scenario.Result) {
		follow(m, r, says)
		comments := m.GitHub.Issue(widgets, 2).List("comments")
		if got := comments[len(comments)-1].Get("body"); got != last {
			m.T.Errorf("the last comment is %q, want %q", got, last)
		}
	}
}

func TestTheLastComment(t *testing.T) {
	const edit, remove = `safegh issue comment 2 --edit-last --body "It's done."`, `safegh issue comment 2 --delete-last --yes`
	scenario.Run(t, standard(func(*scenario.Machine) {}, []scenario.Case{
		{Name: "157", Setup: thread(157), Line: edit, Rule: lost, Then: followedTo("edits your last", "It's done.")},
		{Name: "157, deleting", Setup: thread(157), Line: remove, Rule: lost, Then: followedTo("deletes your last", "Step 156")},
		{
			Name: "with two lines", Setup: thread(101), Line: `safegh issue comment 2 --edit-last --body $'One.\nTwo.'`, Rule: lost,
			Then: func(m *scenario.Machine, r scenario.Result) {
				scenario.ExpectText(m.T, follow(m, r, "then edits"), "Step 101")
			},
		},
		{Name: "gh reads all of a pull request's", Setup: thread(157), Line: `safegh pr comment 7 --edit-last --body Done.`, Writes: "updateIssueComment"},
		{Name: "5", Setup: thread(5), Line: edit, Writes: "updateIssueComment"},
		{Name: "5, deleting", Setup: thread(5), Line: remove, Writes: "deleteIssueComment"},
		{Name: "only others since", Setup: thread(5, 300), Line: edit, Writes: "updateIssueComment"},
		{Name: "the last is pages back", Setup: thread(5, 120, 1, 220), Line: edit, Rule: lost},
		{
			Name: "the 100th by its ID", Setup: thread(157), Before: `safegh issue view 2 --json comments --jq '.comments[99].id' >../id`,
			Line: mutate("updateIssueComment", `id:$id,body:"Mended."`, "(cat ../id)"), Writes: "updateIssueComment",
		},
	}))
}

func TestBehindABroker(t *testing.T) {
	scenario.RunBrokered(t, standard(posts, []scenario.Case{
		{Line: `safegh issue edit 2 --body "A crash."`, Rule: lost},
		{Line: `safegh issue edit 1 --body "It crashes: $PICTURE"`, Writes: "updateIssue"},
		{Line: `safegh issue comment 2 --edit-last --body Done.`, Setup: thread(157), Rule: lost, Then: followedTo("edits your last", "Done.")},
		{Line: `gh issue comment 2 --delete-last --yes`, Setup: thread(157), Code: 1, Says: scenario.Says("refused (lost-text)")},
		{Line: `safegh pr comment 7 --edit-last --body Done.`, Setup: thread(5), Writes: "updateIssueComment"},
		{Line: `safegh release delete v1.0.0 --yes`, Rule: irreversible},
		{Line: `safegh label delete enhancement --yes`, Writes: "DELETE"},
	}))
}

func TestBasicOnlyWarns(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Line: `safegh pr edit 7 --body ""`, Writes: "updatePullRequest", Says: scenario.Says(lost), Then: scenario.Logged("warned sent")},
		{Line: `safegh issue delete 1 --yes`, Writes: "deleteIssue", Says: scenario.Says(irreversible)},
	})
}
