package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const (
	reply         = `safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5." --resolve`
	replied       = "addPullRequestReviewThreadReply"
	replyResolved = replied + " resolveReviewThread"
)

func (m *machine) addThread(path string, line int, body string) *fakegithub.Node {
	return m.GitHub.AddThread("acme/widgets", 7, fakegithub.Thread{Path: path, Line: line, Comments: []fakegithub.Comment{{Author: "hubot", Body: body}}})
}

// answered checks the last comment of a thread; a negative index counts from the end.
func answered(index int, body string) func(*machine, result) {
	return func(m *machine, _ result) {
		threads := m.GitHub.Threads("acme/widgets", 7)
		comments := threads[(index+len(threads))%len(threads)].Comments
		if got := comments[len(comments)-1].Body; got != body {
			m.t.Errorf("thread %d ends with %q, want %q", index, got, body)
		}
	}
}

func TestReplyFindsThePullRequest(t *testing.T) {
	const flags = " --match 'nil dereference' --body Guarded --resolve"
	var scenarios []scenario
	for _, args := range []string{"", "7", "'#7'", "feature/x", "acme:feature/x", "https://github.com/acme/widgets/pull/7/files", "7 -R ACME/Widgets"} {
		scenarios = append(scenarios, scenario{line: "safegh pr reply " + args + flags, writes: replyResolved, requests: 4})
	}
	runScenarios(t, append(scenarios, []scenario{
		{line: reply, writes: replyResolved, requests: 5, says: says("widget.go:42", "/pull/7#discussion_r", "resolved"), then: answered(0, "Guarded in 9c1185a5.")},
		{name: "-R first", line: "safegh -R acme/widgets pr reply 7" + flags, writes: replyResolved},
		{name: "ghe.com", host: fakegithub.TenantHost, line: reply, writes: replyResolved},
		{name: "Enterprise Server", host: fakegithub.EnterpriseHost, line: reply, writes: replyResolved},
		{name: "after pr checkout", before: "git switch -qc seven && git config branch.seven.merge refs/pull/7/head", line: "safegh pr reply" + flags, writes: replyResolved},
		{name: "a fork's branch of the same name", setup: func(m *machine) { m.GitHub.AddPullRequest("acme/widgets", 20, "stranger:feature/x") }, line: "safegh pr reply" + flags, writes: replyResolved, requests: 4},
		{name: "a link to a comment", line: "safegh pr reply https://github.com/acme/widgets/pull/7#discussion_r$OWN_THREAD_COMMENT --body Guarded", writes: replied, then: answered(0, "Guarded")},
		{name: "upstream comes first", before: "git remote add upstream https://github.com/stranger/widgets", line: "safegh pr reply 7 --body Yes", rule: "foreign-owner"},
		{name: "no pull request", before: "git switch -q main", line: "safegh pr reply" + flags, code: 1, says: says("no pull request found")},
		{name: "detached", before: "git switch -q --detach", line: "safegh pr reply" + flags, code: 1, says: says("not on a branch")},
		{line: "safegh pr reply 99" + flags, code: 1, says: says("99")},
		{line: "safegh pr reply $OWN_THREAD" + flags, code: 1},
		{line: "safegh pr reply https://github.com/acme/widgets/issues/1" + flags, code: 1, says: says("not a pull request's URL")},
	}...))
}

func TestReplyPicksTheThread(t *testing.T) {
	twins := func(m *machine) {
		m.addThread("a/same.go", 5, "Handle this error.")
		m.addThread("a/same.go", 9, "Handle this error.")
		m.addThread("it's b.go", 5, "Handle this error, or log it")
		m.addThread("it's b.go", 5, "Handle this error \x1b[31mproperly")
		m.addThread("it's b.go", 5, "Handle this error \x1b[31mproperly")
	}
	everyCandidateWorks := func(m *machine, r result) {
		for _, line := range strings.Split(strings.TrimSpace(r.stderr), "\n")[2:] {
			flags, _, _ := strings.Cut(line, "  # ")
			m.must("safegh pr reply --body Handled " + flags)
		}
		for i := 1; i <= 5; i++ {
			answered(-i, "Handled")(m, r)
		}
	}
	many := func(m *machine) {
		for i := range 120 {
			m.addThread("many.go", i+1, fmt.Sprint("Point ", i)).Set("isResolved", i < 119)
		}
	}
	runScenarios(t, []scenario{
		{line: "safegh pr reply --match $'POSSIBLE nil\\n  dereference: w is' --body Guarded", writes: replied, then: answered(0, "Guarded")},
		{name: "a whole file", line: "safegh pr reply --path ./README.md --body Added", writes: replied, then: answered(1, "Added")},
		{name: "a deleted account", line: "safegh pr reply --match evicted --body Bounded", says: says("ghost"), writes: replied},
		{setup: twins, line: "safegh pr reply --match 'handle this' --path same.go --line 9 --body Handled", writes: replied, then: answered(5, "Handled")},
		{setup: twins, line: "safegh pr reply --match 'handle this' --body Handled", rule: "ambiguous-match", says: says("--path a/same.go --line 9"), then: everyCandidateWorks},
		{line: "safegh pr reply --match 'data race' --body Locked", rule: "no-match", says: says("acme/widgets#7 fits --match 'data race'", "--path widget.go --line 42", "--path README.md"), then: logged("refused")},
		{line: "safegh pr reply --match typo --body Corrected", rule: "no-match", says: says("but is resolved")},
		{name: "only the first comment", before: "safegh pr reply --line 42 --body Guarded", line: "safegh pr reply --match guarded --body Again", rule: "no-match"},
		{line: "safegh pr reply --match '`' --body Guarded", rule: "no-match"},
		{line: "safegh pr reply --body Guarded", rule: "ambiguous-match"},
		{line: `safegh pr reply --match "$UNSET" --body Guarded`, code: 1, says: says("--match is empty")},
		{name: "the second page", setup: many, line: "safegh pr reply --match point --body Taken --resolve", writes: replyResolved, requests: 5, then: answered(-1, "Taken")},
		{name: "a page that fails", setup: many, faults: faults(fakegithub.Fault{Skip: 1, Status: 502}), line: reply, code: 1},
	})
}

func TestReplyBody(t *testing.T) {
	const start = "safegh pr reply --line 42 "
	const verbatim = "  “Quoted” `code` $HOME \\n\n\n- é\n"
	file := func(text string) func(*machine) { return func(m *machine) { m.write("reply.md", text) } }
	runScenarios(t, []scenario{
		{name: "verbatim", setup: file(verbatim), line: start + "--body-file - <reply.md", writes: replied, then: answered(0, verbatim)},
		{name: "a byte order mark", setup: file("\xef\xbb\xbfGuarded"), line: start + "-F reply.md", writes: replied, then: answered(0, "Guarded")},
		{name: "UTF-16", setup: file("\xff\xfeO\x00k\x00"), line: start + "-F reply.md", writes: replied, then: answered(0, "Ok")},
		{name: "Latin-1", setup: file("Gard\xe9"), line: start + "-F reply.md", code: 1, says: says("not UTF-8")},
		{line: start + "-F missing.md", code: 1, says: says("missing.md")},
		{line: start + "--body ' '", code: 1, says: says("empty")},
		{line: start, code: 1, says: says("--body-file")},
		{line: start + "--body placeholder", rule: "bad-body", then: logged("refused")},
		{line: start + "--body Guarded >/dev/null", rule: "discarded-output"},
		{line: start + "--body 'Guarded in 9c1185a5 and `deadb33f`.' --resolve", rule: "unknown-commit", says: says("names deadb33f,")},
		{name: "before the push", before: "git commit -q --allow-empty -m Guard", line: start + `--body "Fixed in $(git rev-parse HEAD)"`, rule: "unknown-commit"},
		{line: start + "--body 'Guarded in deadb33f.'", policy: "[rules]\nunknown-commit = 'warn'", says: says("warning (unknown-commit)"), writes: replied},
		{line: start + "--body 'As in other/repo@deadb33f, see https://example.com/deadb33f'", writes: replied, requests: 3},
	})
}

func TestReplyRunsAgain(t *testing.T) {
	const noResolve = `safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5."`
	long := func(m *machine) {
		comments := []fakegithub.Comment{{Author: "hubot", Body: "A long debate"}}
		for range 99 {
			comments = append(comments, fakegithub.Comment{Author: "hubot", Body: "Settled"})
		}
		m.GitHub.AddThread("acme/widgets", 7, fakegithub.Thread{Path: "a.go", Line: 1, Comments: append(comments, fakegithub.Comment{Author: "mona", Body: "Agreed"})})
	}
	fault := func(mutation string, after bool) []fakegithub.Fault {
		return faults(fakegithub.Fault{Query: mutation, After: after, Status: 502})
	}
	runScenarios(t, []scenario{
		{name: "all done", before: reply, line: reply, says: says("already replied https://", "already resolved"), requests: 1},
		{name: "only the resolve is left", before: noResolve, line: reply, writes: "resolveReviewThread"},
		{name: "another text for a resolved thread", before: reply, line: "safegh pr reply --match 'nil dereference' --body Also", rule: "no-match"},
		{name: "the reply is comment 101", setup: long, line: "safegh pr reply --match debate --body Agreed", says: says("already replied")},
		{name: "someone else said it", setup: long, line: "safegh pr reply --match debate --body Settled", writes: replied},
		{name: "stored, then 502", faults: fault(replied, true), line: reply, writes: replyResolved, says: says("#discussion_r"), then: logged("sent sent")},
		{name: "502, and not stored", faults: fault(replied, false), line: reply, code: 5, then: logged("unknown")},
		{name: "resolved, then 502", faults: fault("resolveReviewThread", true), line: reply, writes: replyResolved},
		{name: "the reply is rejected", faults: faults(fakegithub.Fault{Query: replied, GraphQLError: "FORBIDDEN"}), line: reply, code: 1},
		{name: "may reply but not resolve", token: fakegithub.ActionsToken, line: reply, code: 1, writes: replied, says: says("replied https://", "resolving the thread failed")},
		{name: "a pending review", setup: func(m *machine) { m.GitHub.AddPendingReview("acme/widgets", 7) }, line: reply, rule: "pending-review"},
	})
}
