package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const newHead = "4f2a9c1e00000000000000000000000000000000"

func TestDigest(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Name: "everything", Setup: func(m *scenario.Machine) {
			gh := m.GitHub
			gh.AddReview(widgets, 7, "alice", "APPROVED", "")
			gh.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED",
				scenario.Suppressed("**a.go:3**", "* Old, and not repeated.", "**README.md:1**", "* This file should describe the cache."))
			gh.Push(widgets, 7, newHead)
			gh.AddReview(widgets, 7, "alice", "COMMENTED", "One thought.").Set("url", "https://example.com/1")
			gh.AddReview(widgets, 7, "bob", "CHANGES_REQUESTED", "Needs a **test**.").Set("url", "https://example.com/2")
			gh.AddReview(widgets, 7, "bob", "COMMENTED", scenario.Suppressed("**b.go:1**", "* Not Copilot's.")).Set("url", "https://example.com/3")
			gh.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", scenario.Suppressed("**widget.go:44**", "* The error is dropped.", "```", "return w, nil", "```"))
			gh.AddCheck(widgets, 7, "lint", "FAILURE")
			gh.AddCheck(widgets, 7, "lint", "SUCCESS")
			gh.AddCheck(widgets, 7, "test", "TIMED_OUT")
			gh.AddCheck(widgets, 7, "docs", "SKIPPED")
			gh.AddCheck(widgets, 7, "e2e", "")
			gh.AddStatus(widgets, 7, "cla", "PENDING")
			gh.PullRequest(widgets, 7).Set("mergeable", "CONFLICTING").Set("reviewDecision", "CHANGES_REQUESTED")
		}, Before: "safegh api repos/acme/widgets/pulls/7/requested_reviewers -f 'team_reviewers[]=core'", Line: "safegh pr digest",
			Then: scenario.Prints("cannot merge: no answer to 2 comments by alice, bob; changes are requested by bob; it conflicts with its base; " +
				`1 check is failing; 3 threads are open; 2 checks are pending
acme/widgets#7 Cache widgets
open at 4f2a9c1e; conflicts with main
next:
  no answer to 2 comments by alice, bob	answer, on stdin: safegh pr comment 7 -R acme/widgets --body-file -
  changes are requested by bob	read what is asked: safegh pr digest 7 -R acme/widgets --json reviewers
  it conflicts with its base	check it out, merge the base into it and push: safegh pr checkout 7 -R acme/widgets
  1 check is failing	see why: safegh pr failures 7 -R acme/widgets
  3 threads are open	read them: safegh pr threads 7 -R acme/widgets
  2 checks are pending	wait: safegh pr wait 7 -R acme/widgets
reviews: changes requested
  bob	changes requested	on the current head, says: Needs a test.
  acme/core	requested
  alice	approved	stale: on the earlier commit 9c1185a5
  hubot	commented	stale: on the earlier commit 9c1185a5
  ghost	commented	stale: on the earlier commit 9c1185a5
  copilot-pull-request-reviewer	commented	on the current head
conversation since the author last spoke or pushed: 3 from people, 2 from bots
  alice	One thought.	https://example.com/1
  bob	Nothing was suppressed in the overview. Comments suppressed due to low confidence b.go:1 Not Copilot's.	https://example.com/3
  bob	Needs a test.	https://example.com/2
checks: 1 failing, 2 pending, 2 passed
  fail	test	https://github.com/acme/widgets/runs/1	timed-out
  pending	e2e
  pending	cla
threads: 3 open, 1 resolved
  widget.go:42	hubot	Possible nil dereference: ` + "`w`" + ` is nil when the name is not cached.
  README.md	hubot	This file should describe the cache.
  cache.go:10	ghost	Nothing is ever evicted from this map.
suppressed by Copilot, in no thread: 2 findings
  widget.go:44	The error is dropped.
  a.go:3 (earlier commit)	Old, and not repeated.
`)},
		{Name: "a token that may not see teams", Before: "safegh api repos/acme/widgets/pulls/7/requested_reviewers -f 'team_reviewers[]=core'",
			Setup: func(m *scenario.Machine) { m.GitHub.AddToken("narrow", "repo") }, Line: "GH_TOKEN=narrow safegh pr digest",
			Says: scenario.Says("a team\trequested")},
		{Line: "safegh pr digest 9", Says: scenario.Says("behind", "checks: none", "threads: 0 open")},
		{Line: "safegh pr digest 8 --json mergeStateStatus,checks,threads,suppressed,reviewers",
			Then: scenario.Prints(`{"checks":[],"mergeStateStatus":"BLOCKED","reviewers":[],"suppressed":[],"threads":[]}` + "\n")},
		{Name: "at any size", Setup: func(m *scenario.Machine) {
			manyThreads(300)(m)
			long := strings.Repeat("語", 400)
			m.GitHub.PullRequest(widgets, 7).Set("title", long)
			for i := range 150 {
				m.GitHub.AddCheck(widgets, 7, fmt.Sprint(i, long), "FAILURE")
				m.GitHub.AddReview(widgets, 7, fmt.Sprint("reviewer", i), "APPROVED", "")
				m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", scenario.Suppressed(fmt.Sprintf("**%s.go:1**\n* %d%[1]s", long, i)))
			}
		}, Line: "safegh pr digest", Says: scenario.Says("150 failing", "303 open", "150 findings", "153 reviewers"),
			Then: func(m *scenario.Machine, r scenario.Result) {
				if len(r.Stdout) >= 8000 || strings.Count(r.Stdout, "more left out") != 4 {
					m.T.Errorf("%d bytes", len(r.Stdout))
				}
			}},
		{Name: "a part that fails", Faults: scenario.Faults(fakegithub.Fault{Query: "statusCheckRollup", Status: 502}), Line: "safegh pr digest", Code: 1,
			Then: scenario.Prints("")},
	})
}

func TestWait(t *testing.T) {
	const poll, request = "statusCheckRollup", "safegh pr wait 7 --request copilot --timeout "
	pushed := func(m *scenario.Machine) { m.GitHub.Push(widgets, 7, newHead) }
	unable := func(m *scenario.Machine) {
		m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Copilot was unable to review this pull request: the quota is used up.")
	}
	passed := func(m *scenario.Machine) { m.GitHub.AddCheck(widgets, 7, "test", "SUCCESS") }
	scenario.Run(t, []scenario.Case{
		{Name: "checks that end", Setup: func(m *scenario.Machine) {
			run := m.GitHub.AddCheck(widgets, 7, "test", "")
			scenario.AfterRequests(m, 2, poll, func() { run.Set("conclusion", "FAILURE").Set("status", "COMPLETED") })
		}, Line: "safegh pr wait --checks --timeout 1m", Says: scenario.Says("1 failing, 0 pending")},
		{Name: "checks that start late", Setup: func(m *scenario.Machine) { scenario.AfterRequests(m, 2, poll, func() { passed(m) }) },
			Line: "safegh pr wait 7 --timeout 60", Says: scenario.Says("1 passed")},
		{Name: "no checks", Line: "safegh pr wait 7 --checks --timeout 1s", Says: scenario.Says("checks: none")},
		{Name: "runs out", Setup: func(m *scenario.Machine) { m.GitHub.AddStatus(widgets, 7, "cla", "PENDING") },
			Line: "safegh pr wait 7 --checks --timeout 3s", Code: 8, Says: scenario.Says("1 of 1 checks are pending", "threads: 3 open"), Requests: 20},
		{Name: "a push that the pull request does not show yet", Setup: func(m *scenario.Machine) {
			passed(m)
			m.GitHub.PullRequest(widgets, 7).Set("headRefOid", newHead)
		}, Line: request + "0 --checks", Code: 8, Says: scenario.Says("does not yet show the last push", "not yet caught up with the push of 9c1185a5")},
		{Name: "between two jobs of a workflow", Setup: func(m *scenario.Machine) {
			m.GitHub.SetWorkflow(m.GitHub.AddCheck(widgets, 7, "build", "SUCCESS"), "CI", "IN_PROGRESS")
			m.GitHub.SetWorkflow(m.GitHub.AddCheck(widgets, 7, "links", "SUCCESS"), "Docs", "COMPLETED")
		}, Line: "safegh pr wait 7 --timeout 0", Code: 8, Says: scenario.Says("1 pending, 2 passed\n  pending\tCI\n")},
		{Name: "merged", Setup: func(m *scenario.Machine) { m.GitHub.PullRequest(widgets, 8).Set("state", "MERGED") },
			Line: "safegh pr wait 8 --review --timeout 1m", Says: scenario.Says("merged at")},
		{Name: "a review that comes", Setup: func(m *scenario.Machine) {
			pushed(m)
			scenario.AfterRequests(m, 2, poll, func() { m.GitHub.AddReview(widgets, 7, "alice", "APPROVED", "") })
		}, Line: "safegh pr wait 7 --review --timeout 1m", Says: scenario.Says("alice\tapproved\ton the current head")},
		{Name: "an old review and a reply are none", Setup: pushed, Before: reply, Line: "safegh pr wait 7 --review --timeout 0", Code: 8},
		{Name: "both", Setup: func(m *scenario.Machine) { pushed(m); passed(m) }, Line: "safegh pr wait 7 --checks --review --timeout 0", Code: 8,
			Says: scenario.Says("has no review")},
		{Name: "a failed read", Setup: passed, Faults: scenario.Faults(fakegithub.Fault{Status: 502}, fakegithub.Fault{Drop: true}),
			Line: "safegh pr wait 7 --timeout 1m", Says: scenario.Says("1 passed")},
		{Name: "a short limit", Setup: passed, Faults: scenario.Faults(fakegithub.Fault{RateLimit: fakegithub.Secondary}),
			Line: "safegh pr wait --timeout 1m", Says: scenario.Says("1 passed")},
		{Name: "a long limit", Faults: scenario.Faults(fakegithub.Fault{RateLimit: fakegithub.Primary}), Line: "safegh pr wait 7", Code: 8,
			Says: scenario.Says("rate limit"), Requests: 1},
		{Line: "safegh pr wait 99", Code: 1, Requests: 1},
		{Line: "safegh pr wait 7 --timeout soon", Code: 1, Says: scenario.Says("--timeout")},

		{Name: "Copilot", Setup: func(m *scenario.Machine) {
			scenario.AfterRequests(m, 2, poll, func() { m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Fine.") })
		}, Line: request + "1m", Writes: "POST", Says: scenario.Says(fakegithub.Copilot + "\tcommented")},
		{Name: "once for each head", Before: request + "0 || test $? = 8", Line: request + "0", Code: 8, Says: scenario.Says(fakegithub.Copilot + "\trequested")},
		{Name: "once, though it has left the list", Setup: func(m *scenario.Machine) {
			m.Must(request + "0 || test $? = 8")
			m.GitHub.PullRequest(widgets, 7).Set("reviewRequests", nil)
		}, Line: request + "0", Code: 8},
		{Name: "again for a new head", Setup: func(m *scenario.Machine) {
			m.Must(request + "0 || test $? = 8")
			m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Fine.")
			pushed(m)
		}, Line: request + "0", Code: 8, Writes: "POST"},
		{Name: "already reviewed", Line: "safegh pr wait 7 --request hubot"},
		{Name: "a team", Line: "safegh pr wait 8 --request acme/core --timeout 0", Code: 8, Writes: "POST"},
		{Name: "a team, though others have reviewed", Line: "safegh pr wait 7 --request acme/core --timeout 0", Code: 8, Writes: "POST"},
		{Name: "a team that answers", Setup: func(m *scenario.Machine) {
			scenario.AfterRequests(m, 2, poll, func() {
				m.GitHub.AddReview(widgets, 7, "alice", "APPROVED", "")
				m.GitHub.PullRequest(widgets, 7).Set("reviewRequests", nil)
			})
		}, Line: "safegh pr wait 7 --request acme/core --timeout 1m", Writes: "POST", Says: scenario.Says("alice\tapproved")},
		{Name: "a team that the token cannot name", Setup: func(m *scenario.Machine) { m.GitHub.AddToken("narrow", "repo") },
			Line: "GH_TOKEN=narrow safegh pr wait 8 --request acme/core --timeout 0", Code: 8, Writes: "POST"},
		{Name: "Copilot cannot review", Setup: func(m *scenario.Machine) { scenario.AfterRequests(m, 2, poll, func() { unable(m) }) }, Line: request + "1m",
			Code: 1, Writes: "POST", Says: scenario.Says("quota is used up"),
			Then: func(m *scenario.Machine, r scenario.Result) {
				m.Must(scenario.Hinted(m, r, "asks again") + " && { " + request + "0; test $? = 8; }")
			}},
		{Name: "Copilot could not before", Setup: unable, Line: request + "0", Code: 8, Writes: "POST",
			Says: scenario.Says("\tfailed\trequested again, says: Copilot was unable")},
		{Name: "that is no review", Setup: func(m *scenario.Machine) { pushed(m); unable(m) }, Line: "safegh pr wait 7 --review --timeout 0", Code: 8},
		{Name: "200 and nothing requested", Faults: scenario.Faults(fakegithub.Fault{Path: "requested_reviewers", Status: 200, Body: "{}"}),
			Line: request + "1m", Code: 1, Says: scenario.Says("not requested")},
		{Name: "landed, then 502", Faults: scenario.Faults(fakegithub.Fault{Path: "requested_reviewers", After: true, Status: 502}), Line: request + "0",
			Code: 8, Writes: "POST"},
		{Name: "502", Faults: scenario.Faults(fakegithub.Fault{Path: "requested_reviewers", Status: 502}), Line: request + "1m", Code: 5},
		{Name: "no such reviewer", Line: "safegh pr wait 7 --request nobody", Code: 1, Writes: "POST", Says: scenario.Says("not requested", "collaborators")},
		{Line: request + "1m -R stranger/widgets", Rule: "foreign-owner"},
	})
}

func TestClaims(t *testing.T) {
	describes := func(body string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			m.GitHub.PullRequest(widgets, 7).Set("body", body)
			m.GitHub.AddFile(widgets, 7, "old/gone.go", "REMOVED", "")
		}
	}
	const verdicts = `safegh pr claims --json claim,verdict --jq '.[] | .verdict + " " + .claim'`
	scenario.Run(t, []scenario.Case{
		{Name: "true", Setup: describes("Fixes #1 (see PR #8, stranger/widgets#1) in 9c1185a5.\n\n" +
			"- `widget.go:42`, docs/usage.md, `usage.md`, `docs/`, and no more `old/gone.go`"),
			Line: "safegh pr claims", Says: scenario.Says("verified\t#1\tan issue: Crash on an empty name", "has removed old/gone.go", "docs/usage.md exists"),
			Omits: scenario.Says("incorrect", "unresolved"), Then: func(m *scenario.Machine, r scenario.Result) {
				if n := strings.Count(r.Stdout, "verified"); n != 9 {
					m.T.Errorf("%d claims", n)
				}
			}},
		{Name: "false", Setup: describes("Closes #404 and PR #2 in 4f2a9c1; see `src/nope.go`, Widget.go, `docs/none` and " +
			"[this](https://github.com/acme/widgets/issues/405)."), Line: verdicts, Code: 1,
			Then: scenario.Prints("incorrect #404\nincorrect #2\nincorrect https://github.com/acme/widgets/issues/405\nincorrect 4f2a9c1\n" +
				"incorrect src/nope.go\nincorrect Widget.go\nincorrect docs/none\n")},
		{Name: "cannot be checked", Setup: describes("Like secret/repo#3 and secret/repo@9c1185a5; writes `dist/app.js` and `out.json`."), Line: verdicts,
			Then: scenario.Prints("unresolved secret/repo#3\nunresolved secret/repo@9c1185a5\nunresolved dist/app.js\nunresolved out.json\n")},
		{Name: "no claims",
			Setup: describes("Node.js and/or `net/http` on `feature/x`, v1.2.3, `#123456`, `github.com/a/b.go`, `os.Exit`, `/etc/a.md`, *.go, " +
				"https://example.com/a.go#1\n" +
				"<!-- Fixes #404 -->\n```\n4f2a9c1 nope.go #404\n```"), Line: verdicts, Then: scenario.Prints("")},
		{Name: "false, in other spellings",
			Setup: describes("#1/#404, commit 1234567\n\n|File|Why|\n|-|-|\n|a.go|x|\n\n" +
				"b.go,c.go and d.go's `docs/e.go::TestX` `f.go:Run()` [g](docs/g.md#top) <code>h.go</code>—i.go\n\n> [!NOTE]\n> j.go will cache."),
			Line: verdicts + " | sed -n 's/^incorrect //p' | xargs",
			Then: scenario.Prints("#404 1234567 a.go b.go c.go d.go docs/e.go::TestX f.go:Run() docs/g.md#top h.go i.go j.go\n")},
		{Name: "true, in other spellings", Setup: func(m *scenario.Machine) {
			describes("pkg/__init__.py, `docs/usage`, `pkg/login.Site`, issue 1 and <a href='https://github.com/acme/widgets/pull/8'>#404</a>")(m)
			m.GitHub.AddFile(widgets, 7, "pkg/__init__.py", "ADDED", "")
			m.GitHub.AddFile(widgets, 7, "pkg/login/site.go", "ADDED", "")
		}, Line: verdicts + " | grep -c ^verified", Then: scenario.Prints("5\n")},
		{Name: "other projects' things",
			Setup: describes("Has [#404](https://example.com/1), [`4f2a9c1`](https://example.com/2), <a href=\"https://example.com/3\"><code>4f2a9c2</code></a>, " +
				"![shot.go](https://example.com/4), `net/http.Client`, `@/ui/a.tsx`, `release/1.x`, `path/to/a.go`, `application/vnd.api+json`"), Line: verdicts,
			Then: scenario.Prints("")},
		{Name: "not said to exist",
			Setup: describes("Ports upstream PR #405. Fails in build #406. The image is 4f2a9c1e77aa. Like llama.cpp, with `sys/types.h`. Leaves `web/dist/a.go`.\n\n" +
				"Takes a file, e.g. `one.go`. We will add `docs/two.md`.\n\n`docs/three.md` is for a follow-up.\n\n> cannot open four.go"),
			Line: verdicts + " | cut -d' ' -f1 | uniq -c | xargs", Then: scenario.Prints("10 unresolved\n")},
		{Name: "a doubt ends with its sentence", Setup: describes("Will not break. See `docs/two.md`."), Line: verdicts, Code: 1,
			Then: scenario.Prints("incorrect docs/two.md\n")},
		{Name: "no tree is no disproof", Setup: describes("See `login/site.go`."),
			Faults: scenario.Faults(fakegithub.Fault{Path: "git/trees", Status: 502}), Line: verdicts, Then: scenario.Prints("unresolved login/site.go\n")},
		{Name: "no discussions are no disproof", Setup: describes("See #404."),
			Faults: scenario.Faults(fakegithub.Fault{Query: "discussion(", Status: 502}), Line: verdicts, Then: scenario.Prints("unresolved #404\n")},
		{Name: "a failed lookup is no disproof", Setup: describes("Fixes #1"),
			Faults: scenario.Faults(fakegithub.Fault{Query: "issueOrPullRequest", GraphQLError: "FORBIDDEN"}), Line: verdicts, Then: scenario.Prints("unresolved #1\n")},
	})
}
