package owners_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	upstream = "stranger/widgets"
	toFork   = "git remote set-url origin https://github.com/mona/widgets && git remote add upstream https://github.com/stranger/widgets"
	toClone  = "git remote set-url origin https://github.com/stranger/widgets"
	restAPI  = "safegh api repos/stranger/widgets/"
)

// contribute opens mona's pull request 20 upstream, with a thread in which the stranger and mona have spoken.
func contribute(m *scenario.Machine) {
	pr := m.GitHub.AddForkPullRequest(upstream, 20, "mona", "fix")
	m.GitHub.AddForkPullRequest(upstream, 21, "hubot", "fix").Set("author", m.GitHub.Account("mona"))
	m.GitHub.AddForkPullRequest(upstream, 22, "mona", "other").Set("author", m.GitHub.Account("stranger"))
	thread := m.GitHub.AddThread(upstream, 20, fakegithub.Thread{Path: "a.go", Line: 1, Comments: []fakegithub.Comment{
		{Author: "stranger", Body: "Why is this here?"}, {Author: "mona", Body: "For the cache."},
	}})
	m.Setenv("PR", pr.ID)
	m.Setenv("THREAD", thread.ID)
	for i, who := range []string{"THEIR", "MY"} {
		comment, review := thread.List("comments")[i], pr.List("reviews")[i]
		m.Setenv(who+"_NODE", comment.ID)
		m.Setenv(who+"_NUMBER", fmt.Sprint(comment.DatabaseID))
		m.Setenv(who+"_REVIEW", fmt.Sprint(review.DatabaseID))
	}
	m.Policy("[rules]\nunseen-id = 'off'")
}

func mutation(name, input, id string) string {
	return fmt.Sprintf(`safegh api graphql -f query='mutation($id:ID!){%s(input:{%s}){clientMutationId}}' -f id=%s`, name, input, id)
}

var conversationLines = []string{
	"safegh pr comment 20 --body 'Rebased on main.'",
	"safegh pr comment 20 --edit-last --body 'Rebased on main again.'",
	restAPI + "issues/comments/$(" + restAPI + "issues/20/comments --jq '.[0].id') -X PATCH -f body=Rebased.",
	"safegh pr edit 20 --title 'Steady them' --add-label bug --add-assignee mona",
	"safegh pr edit 20 --add-reviewer stranger",
	"safegh pr ready 20 --undo",
	"safegh pr close 20 --comment Superseded. && safegh pr reopen 20",
	"safegh pr reply 20 --match 'Why is this' --body 'It keeps the cache warm.' --resolve",
	restAPI + "issues/20/comments -f body=Thanks",
	restAPI + "pulls/20 -X PATCH -f title=Steadier",
	restAPI + "pulls/20/comments/$THEIR_NUMBER/replies -f body=Done.",
	restAPI + "pulls/comments/$THEIR_NUMBER/reactions -f content=+1",
	restAPI + "pulls/comments/$MY_NUMBER -X PATCH -f body=Corrected.",
	restAPI + "pulls/20/reviews/$MY_REVIEW -X PUT -f body=Corrected.",
	"safegh api repositories/$FOREIGN_REPO_NUMBER/issues/20/labels -f labels[]=bug",
	mutation("addReaction", "subjectId:$id,content:HEART", "$THEIR_NODE"),
	mutation("unresolveReviewThread", "threadId:$id", "$THREAD"),
	mutation("deletePullRequestReviewComment", "id:$id", "$MY_NODE"),
}

var linesBeyondIt = []string{
	"safegh pr merge 20 --merge",
	"safegh pr merge 20 --merge --auto",
	"safegh pr lock 20",
	"safegh pr comment 7 --body 'Rebased on main.'",
	"safegh pr comment 21 --body 'From the fork of another.'",
	"safegh pr comment 22 --body 'Opened by another.'",
	"safegh issue comment 1 --body 'Fixed in 20.'",
	"safegh label create urgent",
	restAPI + "pulls/20/merge -X PUT",
	restAPI + "pulls/20/comments/$FOREIGN_THREAD_COMMENT/replies -f body=Done.",
	restAPI + "pulls/20/comments -F in_reply_to=$FOREIGN_THREAD_COMMENT -f body=Done.",
	restAPI + "pulls/comments/$THEIR_NUMBER -X PATCH -f body=Corrected.",
	restAPI + "pulls/comments/$THEIR_NUMBER -X DELETE",
	restAPI + "pulls/20/reviews/$THEIR_REVIEW -X PUT -f body=Corrected.",
	restAPI + "pulls/20/reviews/$THEIR_REVIEW/dismissals -X PUT -f message=Outdated",
	restAPI + "issues/comments/$FOREIGN_COMMENT/reactions -f content=+1",
	mutation("deletePullRequestReviewComment", "id:$id", "$THEIR_NODE"),
	mutation("minimizeComment", "subjectId:$id,classifier:OUTDATED", "$THEIR_NODE"),
	mutation("enablePullRequestAutoMerge", "pullRequestId:$id", "$PR"),
	mutation("enqueuePullRequest", "pullRequestId:$id", "$PR"),
}

func TestConversation(t *testing.T) {
	for name, open := range map[string]func(*scenario.Machine){
		"in a fork":  func(m *scenario.Machine) { m.Must(toFork) },
		"in a clone": func(m *scenario.Machine) { m.Must(toClone) },
		"by a grant": func(m *scenario.Machine) {
			m.Setenv("GH_REPO", upstream)
			m.Expect(conversationLines[0], 3) // its head is not acme's
			m.AtTerminal("safegh grant 'stranger/widgets#20'", "y\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			contribute(m)
			open(m)
			for _, line := range linesBeyondIt {
				m.Expect(line, 3, "(foreign-owner)")
			}
			if arrived := m.Arrived(); len(arrived) > 0 {
				t.Errorf("%v arrived", arrived)
			}
			for _, line := range conversationLines {
				m.GitHub.Reset()
				if r := m.Run(line); r.Code != 0 || len(m.Arrived()) == 0 {
					t.Errorf("%s\n%s", line, r)
				}
			}
		})
	}
}

func TestConversationNeedsItsCheckout(t *testing.T) {
	const comment = "safegh pr comment 20 -R stranger/widgets --body 'Rebased on main.'"
	scenario.Run(t, []scenario.Case{
		{
			Name: "a reply to a number that plain gh read", Before: toFork, Writes: "POST",
			Setup: func(m *scenario.Machine) { contribute(m); m.Policy("") },
			Line:  restAPI + "pulls/20/comments/$THEIR_NUMBER/replies -f body=Done.",
		},
		{Name: "no checkout", Setup: contribute, Line: "cd ~ && " + comment, Rule: "no-checkout"},
		{Name: "a clone of another", Setup: contribute, Before: "git remote set-url origin https://github.com/stranger/moved", Line: comment, Rule: "foreign-owner"},
		{Name: "a broker", Setup: contribute, Before: toFork, Serve: []string{"--allow", "mona"}, Line: comment, Rule: "foreign-owner"},
		{Name: "a broker that allows it", Setup: contribute, Serve: []string{"--allow", "stranger/widgets#20"}, Line: comment, Writes: "addComment"},
		{
			Name: "a lookup that fails", Setup: contribute, Before: toFork, Line: comment, Rule: "foreign-owner", Says: scenario.Says("502"),
			Faults: scenario.Faults(fakegithub.Fault{Query: "commentedOn", Status: 502}),
		},
	})
}

func TestViewersAccount(t *testing.T) {
	const me, label = `allow = ["@me"]`, "safegh label create urgent -R "
	scenario.RunEverywhere(t, []scenario.Case{
		{Policy: me, Line: label + "mona/widgets", Writes: "POST", Requests: 2},
		{Policy: me, Line: label + "stranger/widgets", Rule: "foreign-owner"},
		{Name: "with no checkout", Policy: me, Line: "cd ~ && " + label + "mona/widgets", Writes: "POST"},
		{Name: "another's token", Direct: true, Policy: me, Token: fakegithub.ActionsToken, Line: label + "mona/widgets", Rule: "foreign-owner"},
		{Name: "serve", Direct: true, Serve: []string{"--allow", "@me"}, Line: label + "mona/widgets", Writes: "POST"},
	})
}

// Each grant that a refusal offers is run as it stands, and the write then passes.
func TestOfferedGrants(t *testing.T) {
	for line, want := range map[string][]string{
		"safegh issue comment 1 -R stranger/widgets --body Thanks":             {"'stranger/widgets#1'", "stranger/widgets --always"},
		restAPI + "issues/1/comments -f body=Thanks":                           {"'stranger/widgets#1'", "stranger/widgets --always"},
		"safegh pr merge 7 -R stranger/widgets --merge":                        {"stranger/widgets", "stranger/widgets --always"},
		"cd ~ && safegh issue close 2 -R acme/widgets":                         {"'acme/widgets#2'", "acme --always"},
		"cd ~ && safegh issue transfer 2 acme/gadgets -R acme/widgets":         {"acme/widgets acme/gadgets", "acme --always"},
		"safegh repo archive stranger/widgets --yes":                           {"stranger/widgets --admin"},
		"safegh api -X PUT user/starred/stranger/widgets":                      {"--account social", "--account social --always"},
		`safegh api repos/stranger/widgets/issues/1/lock -X PUT --silent && :`: {"stranger/widgets", "stranger/widgets --always"},
	} {
		t.Run(line, func(t *testing.T) {
			m := scenario.NewMachine(t)
			refused := m.Run(line)
			scenario.ExpectText(t, refused.Stderr, "!which holds", "!-R ")
			if n := strings.Count(refused.Stderr, "safegh grant"); n != len(want) {
				t.Errorf("want %d grants\n%s", len(want), refused)
			}
			for _, args := range want {
				m.Must("safegh revoke")
				m.AtTerminal(scenario.Hinted(m, refused, "safegh grant "+args+"\n"), "y\n")
				if r := m.Run(line); r.Code != 0 {
					t.Errorf("after the grant of %s:\n%s", args, r)
				}
			}
		})
	}
}

func TestOnlyTypedIDsAreNamed(t *testing.T) {
	scenario.RunEverywhere(t, []scenario.Case{
		{Line: "safegh issue comment 1 -R stranger/widgets --body Thanks", Rule: "foreign-owner", Omits: scenario.Says("I_kw")},
		{Before: scenario.SeeForeign, Line: scenario.CommentOn + "$FOREIGN_PR", Rule: "foreign-owner", Says: scenario.Says("the PullRequest PR_kw")},
		{
			Line: scenario.Comment, Faults: scenario.Faults(fakegithub.Fault{Query: "SafeghOwners", Status: 502, Times: fakegithub.Always}),
			Rule: "unknown-target", Omits: scenario.Says("PR_kw"),
		},
	})
}

func TestNoOtherRepositoryIsOffered(t *testing.T) {
	var cases []scenario.Case
	for _, line := range []string{
		"safegh issue comment 1 -R stranger/widgets --body Thanks",
		"safegh issue close 1",
		"safegh pr merge 7 --merge",
		"safegh api 'repos/{owner}/{repo}/issues/1/comments' -f body=Thanks",
		"safegh label create urgent --repo=stranger/widgets",
		"GH_REPO=stranger/widgets safegh label create urgent",
	} {
		cases = append(cases, scenario.Case{Before: toFork, Line: line, Rule: "foreign-owner", Omits: scenario.Says("mona/widgets")})
	}
	scenario.Run(t, cases)
}

func TestWithoutGraphQL(t *testing.T) {
	const (
		label = "safegh api repos/acme/gadgets/labels -f name=urgent"
		link  = "https://github.com/orgs/acme/sso?authorization_request=A1"
	)
	var (
		limited   = scenario.Faults(fakegithub.Fault{Path: "/graphql", RateLimit: fakegithub.Primary, Times: fakegithub.Always})
		forbidden = fakegithub.Fault{Path: "/graphql", Status: 403, Times: fakegithub.Always}
		all       = func(body string, header http.Header) []fakegithub.Fault {
			return scenario.Faults(fakegithub.Fault{Status: 403, Body: body, Header: header, Times: fakegithub.Always})
		}
		noRetry = scenario.Says("safe to run again")
	)
	scenario.RunEverywhere(t, []scenario.Case{
		{Name: "limited", Faults: limited, Line: label, Writes: "POST"},
		{Name: "forbidden", Faults: scenario.Faults(forbidden), Line: label, Writes: "POST"},
		{Name: "an App", Token: fakegithub.ActionsToken, Faults: limited, Line: label, Writes: "POST"},
		{Name: "@me", Policy: `allow = ["@me"]`, Faults: limited, Line: "safegh api repos/mona/widgets/labels -f name=urgent", Writes: "POST"},
		{Name: "an open branch", Faults: limited, Line: "safegh api -X DELETE repos/acme/widgets/git/refs/heads/feature/x", Writes: "DELETE"},
		{Name: "a head", Faults: limited, Line: "safegh api -X PUT repos/acme/widgets/pulls/7/update-branch", Writes: "PUT"},
		{
			Name: "own pull request", Direct: true, Setup: contribute, Before: toFork, Faults: limited,
			Line: restAPI + "issues/20/comments -f body=Thanks", Writes: "POST",
		},

		{Name: "transferred", Faults: limited, Line: "safegh api repos/acme/moved/labels -f name=urgent", Rule: "foreign-owner"},
		{Name: "only read", Before: toClone, Faults: limited, Line: restAPI + "labels -f name=urgent", Rule: "foreign-owner"},
		{Name: "a protected branch", Faults: limited, Line: "safegh api -X DELETE repos/acme/widgets/git/refs/heads/release", Rule: "admin-action"},
		{Name: "a merge", Faults: limited, Line: "safegh api -X PUT repos/acme/widgets/pulls/10/merge", Rule: "unknown-target", Says: scenario.Says("rate limit")},
		{Name: "a lasting 403", Faults: all("", nil), Line: label, Rule: "unknown-target", Says: scenario.Says("403"), Omits: noRetry},
		{
			Name: "SAML in the header", Faults: all("", http.Header{"X-GitHub-SSO": {"required; url=" + link}}), Line: label,
			Rule: "unknown-target", Says: scenario.Says("at " + link + "\n"), Omits: noRetry,
		},
		{
			Name: "SAML in the message", Faults: all(`{"message":"To access this repository, visit `+link+`."}`, nil), Line: label,
			Rule: "unknown-target", Says: scenario.Says("at " + link + "\n"), Omits: noRetry,
		},
	})
}
