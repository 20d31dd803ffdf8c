package main_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const newHead = "4f2a9c1e00000000000000000000000000000000"

func suppressed(findings ...string) string {
	return "Nothing was suppressed in the overview.\n\n<details>\n<summary>Comments suppressed due to low confidence</summary>\n\n" + strings.Join(findings, "\n") + "\n</details>"
}

func TestDigest(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "everything", setup: func(m *machine) {
			gh := m.GitHub
			gh.AddReview(widgets, 7, "alice", "APPROVED", "")
			gh.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", suppressed("**a.go:3**", "* Old, and not repeated.", "**README.md:1**", "* This file should describe the cache."))
			gh.Push(widgets, 7, newHead)
			gh.AddReview(widgets, 7, "alice", "COMMENTED", "One thought.")
			gh.AddReview(widgets, 7, "bob", "CHANGES_REQUESTED", "Needs a **test**.")
			gh.AddReview(widgets, 7, "bob", "COMMENTED", suppressed("**b.go:1**", "* Not Copilot's."))
			gh.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", suppressed("**widget.go:44**", "* The error is dropped.", "```", "return w, nil", "```"))
			gh.AddCheck(widgets, 7, "lint", "FAILURE")
			gh.AddCheck(widgets, 7, "lint", "SUCCESS")
			gh.AddCheck(widgets, 7, "test", "TIMED_OUT")
			gh.AddCheck(widgets, 7, "docs", "SKIPPED")
			gh.AddCheck(widgets, 7, "e2e", "")
			gh.AddStatus(widgets, 7, "cla", "PENDING")
			gh.PullRequest(widgets, 7).Set("mergeable", "CONFLICTING").Set("reviewDecision", "CHANGES_REQUESTED")
		}, before: "safegh api repos/acme/widgets/pulls/7/requested_reviewers -f 'team_reviewers[]=core'", line: "safegh pr digest", then: prints(`acme/widgets#7 Cache widgets
open at 4f2a9c1e; conflicts with main
reviews: changes requested
  bob	changes requested	on the current head, says: Needs a test.
  acme/core	requested
  alice	approved	stale: on the earlier commit 9c1185a5
  hubot	commented	stale: on the earlier commit 9c1185a5
  ghost	commented	stale: on the earlier commit 9c1185a5
  copilot-pull-request-reviewer	commented	on the current head
checks: 1 failing, 2 pending, 2 passed
  fail	test	https://github.com/acme/widgets/runs/1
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
		{name: "a token that may not see teams", before: "safegh api repos/acme/widgets/pulls/7/requested_reviewers -f 'team_reviewers[]=core'",
			setup: func(m *machine) { m.GitHub.AddToken("narrow", "repo") }, line: "GH_TOKEN=narrow safegh pr digest", says: says("a team\trequested")},
		{line: "safegh pr digest 9", says: says("behind", "checks: none", "threads: 0 open")},
		{line: "safegh pr digest 8 --json mergeStateStatus,checks,threads,suppressed,reviewers", then: prints(`{"checks":[],"mergeStateStatus":"BLOCKED","reviewers":[],"suppressed":[],"threads":[]}` + "\n")},
		{name: "at any size", setup: func(m *machine) {
			manyThreads(300)(m)
			long := strings.Repeat("語", 400)
			m.GitHub.PullRequest(widgets, 7).Set("title", long)
			for i := range 150 {
				m.GitHub.AddCheck(widgets, 7, fmt.Sprint(i, long), "FAILURE")
				m.GitHub.AddReview(widgets, 7, fmt.Sprint("reviewer", i), "APPROVED", "")
				m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", suppressed(fmt.Sprintf("**%s.go:1**\n* %d%[1]s", long, i)))
			}
		}, line: "safegh pr digest", says: says("150 failing", "303 open", "150 findings", "153 reviewers"), then: func(m *machine, r result) {
			if len(r.stdout) >= 8000 || strings.Count(r.stdout, "more left out") != 4 {
				m.t.Errorf("%d bytes", len(r.stdout))
			}
		}},
		{name: "a part that fails", faults: faults(fakegithub.Fault{Query: "statusCheckRollup", Status: 502}), line: "safegh pr digest", code: 1, then: prints("")},
	})
}

// afterRequests does something once the fake has had so many requests that hold text.
func afterRequests(m *machine, n int, text string, do func()) {
	go func() {
		for m.t.Context().Err() == nil {
			seen := 0
			for _, r := range m.GitHub.Requests() {
				if strings.Contains(r.Query+r.Path, text) {
					seen++
				}
			}
			if seen >= n {
				do()
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
}

func TestWait(t *testing.T) {
	const poll, request = "statusCheckRollup", "safegh pr wait 7 --request copilot --timeout "
	pushed := func(m *machine) { m.GitHub.Push(widgets, 7, newHead) }
	unable := func(m *machine) {
		m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Copilot was unable to review this pull request: the quota is used up.")
	}
	passed := func(m *machine) { m.GitHub.AddCheck(widgets, 7, "test", "SUCCESS") }
	runScenarios(t, []scenario{
		{name: "checks that end", setup: func(m *machine) {
			run := m.GitHub.AddCheck(widgets, 7, "test", "")
			afterRequests(m, 2, poll, func() { run.Set("conclusion", "FAILURE").Set("status", "COMPLETED") })
		}, line: "safegh pr wait --checks --timeout 1m", says: says("1 failing, 0 pending")},
		{name: "checks that start late", setup: func(m *machine) { afterRequests(m, 2, poll, func() { passed(m) }) }, line: "safegh pr wait 7 --timeout 60", says: says("1 passed")},
		{name: "no checks", line: "safegh pr wait 7 --checks --timeout 1s", says: says("checks: none")},
		{name: "runs out", setup: func(m *machine) { m.GitHub.AddStatus(widgets, 7, "cla", "PENDING") }, line: "safegh pr wait 7 --checks --timeout 3s", code: 8, says: says("1 of 1 checks are pending", "threads: 3 open"), requests: 9},
		{name: "a push that the pull request does not show yet", setup: func(m *machine) {
			passed(m)
			m.GitHub.PullRequest(widgets, 7).Set("headRefOid", newHead)
		}, line: request + "0 --checks", code: 8, says: says("does not yet show the last push", "not yet caught up with the push of 9c1185a5")},
		{name: "between two jobs of a workflow", setup: func(m *machine) {
			m.GitHub.SetWorkflow(m.GitHub.AddCheck(widgets, 7, "build", "SUCCESS"), "CI", "IN_PROGRESS")
			m.GitHub.SetWorkflow(m.GitHub.AddCheck(widgets, 7, "links", "SUCCESS"), "Docs", "COMPLETED")
		}, line: "safegh pr wait 7 --timeout 0", code: 8, says: says("1 pending, 2 passed\n  pending\tCI\n")},
		{name: "merged", setup: func(m *machine) { m.GitHub.PullRequest(widgets, 8).Set("state", "MERGED") }, line: "safegh pr wait 8 --review --timeout 1m", says: says("merged at")},
		{name: "a review that comes", setup: func(m *machine) {
			pushed(m)
			afterRequests(m, 2, poll, func() { m.GitHub.AddReview(widgets, 7, "alice", "APPROVED", "") })
		}, line: "safegh pr wait 7 --review --timeout 1m", says: says("alice\tapproved\ton the current head")},
		{name: "an old review and a reply are none", setup: pushed, before: reply, line: "safegh pr wait 7 --review --timeout 0", code: 8},
		{name: "both", setup: func(m *machine) { pushed(m); passed(m) }, line: "safegh pr wait 7 --checks --review --timeout 0", code: 8, says: says("has no review")},
		{name: "a failed read", setup: passed, faults: faults(fakegithub.Fault{Status: 502}, fakegithub.Fault{Drop: true}), line: "safegh pr wait 7 --timeout 1m", says: says("1 passed")},
		{name: "a short limit", setup: passed, faults: faults(fakegithub.Fault{RateLimit: fakegithub.Secondary}), line: "safegh pr wait --timeout 1m", says: says("1 passed")},
		{name: "a long limit", faults: faults(fakegithub.Fault{RateLimit: fakegithub.Primary}), line: "safegh pr wait 7", code: 8, says: says("rate limit"), requests: 1},
		{line: "safegh pr wait 99", code: 1, requests: 1},
		{line: "safegh pr wait 7 --timeout soon", code: 1, says: says("--timeout")},

		{name: "Copilot", setup: func(m *machine) {
			afterRequests(m, 2, poll, func() { m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Fine.") })
		}, line: request + "1m", writes: "POST", says: says(fakegithub.Copilot + "\tcommented")},
		{name: "once for each head", before: request + "0 || test $? = 8", line: request + "0", code: 8, says: says(fakegithub.Copilot + "\trequested")},
		{name: "once, though it has left the list", setup: func(m *machine) {
			m.must(request + "0 || test $? = 8")
			m.GitHub.PullRequest(widgets, 7).Set("reviewRequests", nil)
		}, line: request + "0", code: 8},
		{name: "again for a new head", setup: func(m *machine) {
			m.must(request + "0 || test $? = 8")
			m.GitHub.AddReview(widgets, 7, fakegithub.Copilot, "COMMENTED", "Fine.")
			pushed(m)
		}, line: request + "0", code: 8, writes: "POST"},
		{name: "already reviewed", line: "safegh pr wait 7 --request hubot"},
		{name: "a team", line: "safegh pr wait 8 --request acme/core --timeout 0", code: 8, writes: "POST"},
		{name: "a team, though others have reviewed", line: "safegh pr wait 7 --request acme/core --timeout 0", code: 8, writes: "POST"},
		{name: "a team that answers", setup: func(m *machine) {
			afterRequests(m, 2, poll, func() {
				m.GitHub.AddReview(widgets, 7, "alice", "APPROVED", "")
				m.GitHub.PullRequest(widgets, 7).Set("reviewRequests", nil)
			})
		}, line: "safegh pr wait 7 --request acme/core --timeout 1m", writes: "POST", says: says("alice\tapproved")},
		{name: "a team that the token cannot name", setup: func(m *machine) { m.GitHub.AddToken("narrow", "repo") },
			line: "GH_TOKEN=narrow safegh pr wait 8 --request acme/core --timeout 0", code: 8, writes: "POST"},
		{name: "Copilot cannot review", setup: func(m *machine) { afterRequests(m, 2, poll, func() { unable(m) }) }, line: request + "1m", code: 1, writes: "POST", says: says("quota is used up"),
			then: func(m *machine, r result) {
				m.must(hinted(m, r, "asks again") + " && { " + request + "0; test $? = 8; }")
			}},
		{name: "Copilot could not before", setup: unable, line: request + "0", code: 8, writes: "POST", says: says("\tfailed\trequested again, says: Copilot was unable")},
		{name: "that is no review", setup: func(m *machine) { pushed(m); unable(m) }, line: "safegh pr wait 7 --review --timeout 0", code: 8},
		{name: "200 and nothing requested", faults: faults(fakegithub.Fault{Path: "requested_reviewers", Status: 200, Body: "{}"}), line: request + "1m", code: 1, says: says("not requested")},
		{name: "landed, then 502", faults: faults(fakegithub.Fault{Path: "requested_reviewers", After: true, Status: 502}), line: request + "0", code: 8, writes: "POST"},
		{name: "502", faults: faults(fakegithub.Fault{Path: "requested_reviewers", Status: 502}), line: request + "1m", code: 5},
		{name: "no such reviewer", line: "safegh pr wait 7 --request nobody", code: 1, writes: "POST", says: says("not requested", "collaborators")},
		{line: request + "1m -R stranger/widgets", rule: "foreign-owner"},
	})
}

func TestClaims(t *testing.T) {
	describes := func(body string) func(*machine) {
		return func(m *machine) {
			m.GitHub.PullRequest(widgets, 7).Set("body", body)
			m.GitHub.AddFile(widgets, 7, "old/gone.go", "REMOVED", "")
		}
	}
	const verdicts = `safegh pr claims --json claim,verdict --jq '.[] | .verdict + " " + .claim'`
	runScenarios(t, []scenario{
		{name: "true", setup: describes("Fixes #1 (see PR #8, stranger/widgets#1) in 9c1185a5.\n\n- `widget.go:42`, docs/usage.md, `usage.md`, `docs/`, and no more `old/gone.go`"),
			line: "safegh pr claims", says: says("verified\t#1\tan issue: Crash on an empty name", "has removed old/gone.go", "docs/usage.md exists"), omits: says("incorrect", "unresolved"), then: func(m *machine, r result) {
				if n := strings.Count(r.stdout, "verified"); n != 9 {
					m.t.Errorf("%d claims", n)
				}
			}},
		{name: "false", setup: describes("Closes #404 and PR #2 in 4f2a9c1; see `src/nope.go`, Widget.go, `docs/none` and [this](https://github.com/acme/widgets/issues/405)."), line: verdicts, code: 1,
			then: prints("incorrect #404\nincorrect #2\nincorrect https://github.com/acme/widgets/issues/405\nincorrect 4f2a9c1\nincorrect src/nope.go\nincorrect Widget.go\nincorrect docs/none\n")},
		{name: "cannot be checked", setup: describes("Like secret/repo#3 and secret/repo@9c1185a5; writes `dist/app.js` and `out.json`."), line: verdicts,
			then: prints("unresolved secret/repo#3\nunresolved secret/repo@9c1185a5\nunresolved dist/app.js\nunresolved out.json\n")},
		{name: "no claims", setup: describes("Node.js and/or `net/http` on `feature/x`, v1.2.3, `#123456`, `github.com/a/b.go`, `os.Exit`, `/etc/a.md`, *.go, https://example.com/a.go#1\n" +
			"<!-- Fixes #404 -->\n```\n4f2a9c1 nope.go #404\n```"), line: verdicts, then: prints("")},
		{name: "false, in other spellings", setup: describes("#1/#404, commit 1234567\n\n|File|Why|\n|-|-|\n|a.go|x|\n\nb.go,c.go and d.go's `docs/e.go::TestX` `f.go:Run()` [g](docs/g.md#top) <code>h.go</code>—i.go\n\n> [!NOTE]\n> j.go will cache."),
			line: verdicts + " | sed -n 's/^incorrect //p' | xargs", then: prints("#404 1234567 a.go b.go c.go d.go docs/e.go::TestX f.go:Run() docs/g.md#top h.go i.go j.go\n")},
		{name: "true, in other spellings", setup: func(m *machine) {
			describes("pkg/__init__.py, `docs/usage`, `pkg/login.Site`, issue 1 and <a href='https://github.com/acme/widgets/pull/8'>#404</a>")(m)
			m.GitHub.AddFile(widgets, 7, "pkg/__init__.py", "ADDED", "")
			m.GitHub.AddFile(widgets, 7, "pkg/login/site.go", "ADDED", "")
		}, line: verdicts + " | grep -c ^verified", then: prints("5\n")},
		{name: "other projects' things", setup: describes("Has [#404](https://example.com/1), [`4f2a9c1`](https://example.com/2), <a href=\"https://example.com/3\"><code>4f2a9c2</code></a>, " +
			"![shot.go](https://example.com/4), `net/http.Client`, `@/ui/a.tsx`, `release/1.x`, `path/to/a.go`, `application/vnd.api+json`"), line: verdicts, then: prints("")},
		{name: "not said to exist", setup: describes("Ports upstream PR #405. Fails in build #406. The image is 4f2a9c1e77aa. Like llama.cpp, with `sys/types.h`. Leaves `web/dist/a.go`.\n\n" +
			"Takes a file, e.g. `one.go`. We will add `docs/two.md`.\n\n`docs/three.md` is for a follow-up.\n\n> cannot open four.go"), line: verdicts + " | cut -d' ' -f1 | uniq -c | xargs", then: prints("10 unresolved\n")},
		{name: "a doubt ends with its sentence", setup: describes("Will not break. See `docs/two.md`."), line: verdicts, code: 1, then: prints("incorrect docs/two.md\n")},
		{name: "no tree is no disproof", setup: describes("See `login/site.go`."), faults: faults(fakegithub.Fault{Path: "git/trees", Status: 502}), line: verdicts, then: prints("unresolved login/site.go\n")},
		{name: "no discussions are no disproof", setup: describes("See #404."), faults: faults(fakegithub.Fault{Query: "discussion(", Status: 502}), line: verdicts, then: prints("unresolved #404\n")},
		{name: "a failed lookup is no disproof", setup: describes("Fixes #1"), faults: faults(fakegithub.Fault{Query: "issueOrPullRequest", GraphQLError: "FORBIDDEN"}), line: verdicts, then: prints("unresolved #1\n")},
	})
}
