package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	reply         = `safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5." --resolve`
	replied       = "addPullRequestReviewThreadReply"
	replyResolved = replied + " resolveReviewThread"
)

func addThread(m *scenario.Machine, path string, line int, body string) *fakegithub.Node {
	return m.GitHub.AddThread("acme/widgets", 7, fakegithub.Thread{Path: path, Line: line, Comments: []fakegithub.Comment{{Author: "hubot", Body: body}}})
}

// answered checks the last comment of a thread; a negative index counts from the end.
func answered(index int, body string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, _ scenario.Result) {
		threads := m.GitHub.Threads("acme/widgets", 7)
		comments := threads[(index+len(threads))%len(threads)].Comments
		if got := comments[len(comments)-1].Body; got != body {
			m.T.Errorf("thread %d ends with %q, want %q", index, got, body)
		}
	}
}

func TestReplyFindsThePullRequest(t *testing.T) {
	const flags = " --match 'nil dereference' --body Guarded --resolve"
	var scenarios []scenario.Case
	for _, args := range []string{"", "7", "'#7'", "feature/x", "acme:feature/x", "https://github.com/acme/widgets/pull/7/files", "7 -R ACME/Widgets"} {
		scenarios = append(scenarios, scenario.Case{Line: "safegh pr reply " + args + flags, Writes: replyResolved, Requests: 4})
	}
	scenario.Run(t, append(scenarios, []scenario.Case{
		{Line: reply, Writes: replyResolved, Requests: 5, Says: scenario.Says("widget.go:42", "/pull/7#discussion_r", "resolved"),
			Then: answered(0, "Guarded in 9c1185a5.")},
		{Name: "-R first", Line: "safegh -R acme/widgets pr reply 7" + flags, Writes: replyResolved},
		{Name: "ghe.com", Host: fakegithub.TenantHost, Line: reply, Writes: replyResolved},
		{Name: "Enterprise Server", Host: fakegithub.EnterpriseHost, Line: reply, Writes: replyResolved},
		{Name: "after pr checkout", Before: "git switch -qc seven && git config branch.seven.merge refs/pull/7/head", Line: "safegh pr reply" + flags,
			Writes: replyResolved},
		{Name: "a fork's branch of the same name", Setup: func(m *scenario.Machine) { m.GitHub.AddPullRequest("acme/widgets", 20, "stranger:feature/x") },
			Line: "safegh pr reply" + flags, Writes: replyResolved, Requests: 4},
		{Name: "a link to a comment", Line: "safegh pr reply https://github.com/acme/widgets/pull/7#discussion_r$OWN_THREAD_COMMENT --body Guarded",
			Writes: replied, Then: answered(0, "Guarded")},
		{Name: "upstream comes first", Before: "git remote add upstream https://github.com/stranger/widgets", Line: "safegh pr reply 7 --body Yes",
			Rule: "foreign-owner"},
		{Name: "no pull request", Before: "git switch -q main", Line: "safegh pr reply" + flags, Code: 1, Says: scenario.Says("no pull request found")},
		{Name: "detached", Before: "git switch -q --detach", Line: "safegh pr reply" + flags, Code: 1, Says: scenario.Says("not on a branch")},
		{Line: "safegh pr reply 99" + flags, Code: 1, Says: scenario.Says("99")},
		{Line: "safegh pr reply $OWN_THREAD" + flags, Code: 1},
		{Line: "safegh pr reply https://github.com/acme/widgets/issues/1" + flags, Code: 1, Says: scenario.Says("not a pull request's URL")},
	}...))
}

func TestReplyPicksTheThread(t *testing.T) {
	twins := func(m *scenario.Machine) {
		addThread(m, "a/same.go", 5, "Handle this error.")
		addThread(m, "a/same.go", 9, "Handle this error.")
		addThread(m, "it's b.go", 5, "Handle this error, or log it")
		addThread(m, "it's b.go", 5, "Handle this error \x1b[31mproperly")
		addThread(m, "it's b.go", 5, "Handle this error \x1b[31mproperly")
	}
	everyCandidateWorks := func(m *scenario.Machine, r scenario.Result) {
		for _, line := range strings.Split(strings.TrimSpace(r.Stderr), "\n")[2:] {
			flags, _, _ := strings.Cut(line, "  # ")
			m.Must("safegh pr reply --body Handled " + flags)
		}
		for i := 1; i <= 5; i++ {
			answered(-i, "Handled")(m, r)
		}
	}
	many := func(m *scenario.Machine) {
		for i := range 120 {
			addThread(m, "many.go", i+1, fmt.Sprint("Point ", i)).Set("isResolved", i < 119)
		}
	}
	scenario.Run(t, []scenario.Case{
		{Line: "safegh pr reply --match $'POSSIBLE nil\\n  dereference: w is' --body Guarded", Writes: replied, Then: answered(0, "Guarded")},
		{Name: "a whole file", Line: "safegh pr reply --path ./README.md --body Added", Writes: replied, Then: answered(1, "Added")},
		{Name: "a deleted account", Line: "safegh pr reply --match evicted --body Bounded", Says: scenario.Says("ghost"), Writes: replied},
		{Setup: twins, Line: "safegh pr reply --match 'handle this' --path same.go --line 9 --body Handled", Writes: replied, Then: answered(5, "Handled")},
		{Setup: twins, Line: "safegh pr reply --match 'handle this' --body Handled", Rule: "ambiguous-match",
			Says: scenario.Says("--path a/same.go --line 9"), Then: everyCandidateWorks},
		{Line: "safegh pr reply --match 'data race' --body Locked", Rule: "no-match",
			Says: scenario.Says("acme/widgets#7 fits --match 'data race'", "--path widget.go --line 42", "--path README.md"), Then: scenario.Logged("refused")},
		{Line: "safegh pr reply --match typo --body Corrected", Rule: "no-match", Says: scenario.Says("but is resolved")},
		{Name: "only the first comment", Before: "safegh pr reply --line 42 --body Guarded", Line: "safegh pr reply --match guarded --body Again", Rule: "no-match"},
		{Line: "safegh pr reply --match '`' --body Guarded", Rule: "no-match"},
		{Line: "safegh pr reply --body Guarded", Rule: "ambiguous-match"},
		{Line: `safegh pr reply --match "$UNSET" --body Guarded`, Code: 1, Says: scenario.Says("--match is empty")},
		{Name: "the second page", Setup: many, Line: "safegh pr reply --match point --body Taken --resolve", Writes: replyResolved, Requests: 5,
			Then: answered(-1, "Taken")},
		{Name: "a page that fails", Setup: many, Faults: scenario.Faults(fakegithub.Fault{Query: "after: $after", Skip: 1, Status: 502}), Line: reply, Code: 1},
	})
}

func TestReplyBody(t *testing.T) {
	const start = "safegh pr reply --line 42 "
	const verbatim = "  “Quoted” `code` $HOME \\n\n\n- é\n"
	file := func(text string) func(*scenario.Machine) {
		return func(m *scenario.Machine) { m.Write("reply.md", text) }
	}
	scenario.Run(t, []scenario.Case{
		{Name: "verbatim", Setup: file(verbatim), Line: start + "--body-file - <reply.md", Writes: replied, Then: answered(0, verbatim)},
		{Name: "a byte order mark", Setup: file("\xef\xbb\xbfGuarded"), Line: start + "-F reply.md", Writes: replied, Then: answered(0, "Guarded")},
		{Name: "UTF-16", Setup: file("\xff\xfeO\x00k\x00"), Line: start + "-F reply.md", Writes: replied, Then: answered(0, "Ok")},
		{Name: "Latin-1", Setup: file("Gard\xe9"), Line: start + "-F reply.md", Code: 1, Says: scenario.Says("not UTF-8")},
		{Line: start + "-F missing.md", Code: 1, Says: scenario.Says("missing.md")},
		{Line: start + "--body ' '", Code: 1, Says: scenario.Says("empty")},
		{Line: start, Code: 1, Says: scenario.Says("--body-file")},
		{Line: start + "--body placeholder", Rule: "bad-body", Then: scenario.Logged("refused")},
		{Line: start + "--body Guarded >/dev/null", Rule: "discarded-output"},
		{Line: start + "--body 'Guarded in 9c1185a5 and `deadb33f`.' --resolve", Rule: "unknown-commit", Says: scenario.Says("names deadb33f,")},
		{Name: "before the push", Before: "git commit -q --allow-empty -m Guard", Line: start + `--body "Fixed in $(git rev-parse HEAD)"`, Rule: "unknown-commit"},
		{Line: start + "--body 'Guarded in deadb33f.'", Policy: "[rules]\nunknown-commit = 'warn'", Says: scenario.Says("warning (unknown-commit)"), Writes: replied},
		{Line: start + "--body 'As in other/repo@deadb33f, see https://example.com/deadb33f'", Writes: replied, Requests: 3},
	})
}

func TestReplyRunsAgain(t *testing.T) {
	const noResolve = `safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5."`
	long := func(m *scenario.Machine) {
		comments := []fakegithub.Comment{{Author: "hubot", Body: "A long debate"}}
		for range 99 {
			comments = append(comments, fakegithub.Comment{Author: "hubot", Body: "Settled"})
		}
		m.GitHub.AddThread("acme/widgets", 7,
			fakegithub.Thread{Path: "a.go", Line: 1, Comments: append(comments, fakegithub.Comment{Author: "mona", Body: "Agreed"})})
	}
	fault := func(mutation string, after bool) []fakegithub.Fault {
		return scenario.Faults(fakegithub.Fault{Query: mutation, After: after, Status: 502})
	}
	scenario.Run(t, []scenario.Case{
		{Name: "all done", Before: reply, Line: reply, Says: scenario.Says("already replied https://", "already resolved"), Requests: 3},
		{Name: "only the resolve is left", Before: noResolve, Line: reply, Writes: "resolveReviewThread"},
		{Name: "another text for a resolved thread", Before: reply, Line: "safegh pr reply --match 'nil dereference' --body Also", Rule: "no-match"},
		{Name: "the reply is comment 101", Setup: long, Line: "safegh pr reply --match debate --body Agreed", Says: scenario.Says("already replied")},
		{Name: "someone else said it", Setup: long, Line: "safegh pr reply --match debate --body Settled", Writes: replied},
		{Name: "stored, then 502", Faults: fault(replied, true), Line: reply, Writes: replyResolved, Says: scenario.Says("#discussion_r"),
			Then: scenario.Logged("sent sent")},
		{Name: "502, and not stored", Faults: fault(replied, false), Line: reply, Code: 5, Then: scenario.Logged("unknown")},
		{Name: "resolved, then 502", Faults: fault("resolveReviewThread", true), Line: reply, Writes: replyResolved},
		{Name: "the reply is rejected", Faults: scenario.Faults(fakegithub.Fault{Query: replied, GraphQLError: "FORBIDDEN"}), Line: reply, Code: 1},
		{Name: "may reply but not resolve", Token: fakegithub.ActionsToken, Line: reply, Code: 1, Writes: replied,
			Says: scenario.Says("replied https://", "resolving the thread failed")},
		{Name: "a pending review", Setup: func(m *scenario.Machine) { m.GitHub.AddPendingReview("acme/widgets", 7) }, Line: reply, Rule: "pending-review"},
	})
}
