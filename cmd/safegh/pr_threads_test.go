package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const widgets = "acme/widgets"

// prints checks the whole of stdout.
func prints(want string) func(*machine, result) {
	return func(m *machine, r result) {
		if r.stdout != want {
			m.t.Errorf("stdout is not\n%s", want)
		}
	}
}

// hostile adds a thread whose every part would take over a terminal.
func hostile(m *machine) {
	m.addThread("a\x1b[2J.go", 1, "Look \x1b]0;owned\a\u009b31m here\r\nwidget.go:1\t--path forged <!-- hidden -->")
}

func manyThreads(n int) func(*machine) {
	return func(m *machine) {
		for i := range n {
			m.addThread(fmt.Sprintf("pkg%d/file.go", i%40), i+1, fmt.Sprintf("Variable v%d_ could use a clearer name. %s", i, strings.Repeat("Émile ", 50)))
		}
	}
}

func TestThreads(t *testing.T) {
	const paths = " --json path --jq '.[].path'"
	runScenarios(t, []scenario{
		{line: "safegh pr threads", requests: 1, then: prints("widget.go:42\t--path widget.go\n  hubot: Possible nil dereference: `w` is nil when the name is not cached.\n" +
			"README.md\t--path README.md\n  hubot: This file should describe the cache.\ncache.go:10\t--path cache.go\n  ghost: Nothing is ever evicted from this map.\n")},
		{line: "safegh pr threads 7 --all", says: says("widget.go:41 (resolved)", "  mona: Corrected, thanks.")},
		{line: "safegh pr threads 7 --author @HUBOT" + paths, then: prints("widget.go\nREADME.md\n")},
		{line: "safegh pr threads 7 --match CACHE --path README.md" + paths, then: prints("README.md\n")},
		{name: "a folder", setup: manyThreads(2), line: "safegh pr threads 7 --path pkg1/" + paths, then: prints("pkg1/file.go\n")},
		{line: "safegh pr threads 7 --diff --line 42", says: says("  | @@ -40,3", "  | +\tw.hits++"), requests: 1},
		{line: "safegh pr threads 7 --json line,isResolved,comments -q '.[1:][] | [.line, .isResolved, .comments[0].author]'", then: prints("[null,false,\"hubot\"]\n[10,false,\"ghost\"]\n")},
		{line: "safegh pr threads 8 --json path", then: prints("[]\n")},
		{line: "safegh pr threads 8", says: says("no threads to list"), then: prints("")},
		{line: "safegh pr threads 7 -R stranger/widgets 2>/dev/null", says: says("wobble.go:3")},
		{line: "safegh pr threads 7 --json id", code: 1, says: says("isResolved")},
		{name: "no login", before: "rm ~/.config/gh/hosts.yml", line: "safegh pr threads 7", code: 4, says: says("gh auth login"), omits: says("GH_HOST")},
		{line: "safegh pr threads 7 --path", code: 1, says: says("needs an argument", "Usage:")},
		{line: "safegh pr threads 7 --json", code: 1, says: says("isResolved")},
		{line: "safegh pr threads 7 --jq .", code: 1, says: says("--json")},
		{line: "safegh pr threads 7 --json path --jq '.['", code: 1, says: says("--jq")},
		{line: "SECRET=hunter2 safegh pr threads 7 --json path --jq 'env, $ENV'", then: prints("{}\n{}\n")},
		{name: "Enterprise Server", host: fakegithub.EnterpriseHost, line: "safegh pr threads --diff && safegh pr digest && safegh pr claims", says: says("widget.go:42")},
		{name: "1,256 threads", setup: manyThreads(1252), line: "safegh pr threads --all | grep -c '^[^ ]'", requests: 13, then: prints("1256\n")},
		{name: "a page that fails", setup: manyThreads(120), faults: faults(fakegithub.Fault{Query: "reviewThreads", Skip: 1, Status: 502}), line: "safegh pr threads", code: 1, then: prints("")},
		{name: "101 comments", setup: func(m *machine) {
			comments := make([]fakegithub.Comment, 101)
			comments[100].Body = "The last word."
			m.GitHub.AddThread(widgets, 7, fakegithub.Thread{Path: "long.go", Line: 2, Outdated: true, Comments: comments})
		}, line: "safegh pr threads", says: says("long.go:2 (outdated)", "The last word.")},
		{name: "a long comment", setup: func(m *machine) { m.addThread("a.go", 1, strings.Repeat("é", 2500)) }, line: "safegh pr threads", says: says("500 more characters")},
		{name: "escape sequences", setup: hostile, line: "safegh pr threads --diff; safegh pr digest; safegh pr resolve; safegh pr threads --json path,comments -q '.[] | .path, .comments[0].body[:30], .comments[0].body[:30] / \"x\"'",
			says: says("Look"), omits: says("\a", "\u009b", "\r", "hidden", "\nwidget.go:1\t--path forged")},
	})
}

func TestThreadsAtATerminal(t *testing.T) {
	m := newMachine(t)
	hostile(m)
	shown := m.atTerminal("TERM=xterm safegh pr threads", "").stdout
	if !strings.Contains(shown, "\x1b[1mREADME.md\x1b[0m     \x1b[36m--path README.md") || strings.Contains(shown, "\x1b[2J") || strings.Contains(shown, "\x1b]") {
		t.Errorf("got %q", shown)
	}
	if shown := m.atTerminal("NO_COLOR=1 safegh pr threads", "").stdout; strings.Contains(shown, "\x1b") {
		t.Errorf("got %q", shown)
	}
}

func TestEachThreadsFlagsSelectIt(t *testing.T) {
	m := newMachine(t)
	hostile(m)
	for _, thread := range []struct {
		path string
		line int
		body string
	}{
		{"a/same.go", 5, "Handle this error."}, {"a/same.go", 9, "Handle this error."}, {"b/same.go", 5, "Handle this error."}, {"same.go", 5, "Handle this error."},
		{"it's b.go", 5, "Handle this error, or log it"}, {"it's b.go", 5, "Don't `$(run)` **this**"}, {"it's b.go", 5, "--force"},
		{"twin.go", 1, "Twins."}, {"twin.go", 1, "Twins."}, {"twin.go", 0, ""},
	} {
		m.addThread(thread.path, thread.line, thread.body)
	}
	listed := m.must(`safegh pr threads --json url,flags --jq '.[] | .url + " " + .flags'`)
	if n := strings.Count(listed, "\n"); n != 14 {
		t.Fatalf("%d threads were listed", n)
	}
	for line := range strings.Lines(listed) {
		url, flags, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := m.must("safegh pr threads " + flags + " --json url --jq '.[].url'"); got != url+"\n" {
			t.Errorf("%s selects %q, want %s", flags, got, url)
		}
	}
}

func TestResolveAndUnresolve(t *testing.T) {
	const resolve, unresolve = "safegh pr resolve 7 --match 'nil deref'", "safegh pr unresolve 7 --match typo"
	runScenarios(t, []scenario{
		{line: resolve, writes: "resolveReviewThread", says: says("widget.go:42", "\nresolved\n"), requests: 3, then: logged("sent")},
		{line: unresolve, writes: "unresolveReviewThread", says: says("widget.go:41", "\nunresolved\n")},
		{line: "safegh pr unresolve --path widget.go", writes: "unresolveReviewThread", says: says("widget.go:41")},
		{line: "safegh pr resolve https://github.com/acme/widgets/pull/7/files#r$OWN_THREAD_COMMENT", writes: "resolveReviewThread"},
		{name: "again", before: resolve, line: resolve, says: says("already resolved")},
		{name: "again, reopening", before: unresolve, line: unresolve, says: says("already unresolved")},
		{name: "with a pending review", setup: func(m *machine) { m.GitHub.AddPendingReview(widgets, 7) }, line: resolve, writes: "resolveReviewThread"},
		{line: "safegh pr resolve 7", rule: "ambiguous-match"},
		{line: "safegh pr resolve 7 --match nothing-like-it", rule: "no-match"},
		{line: "safegh pr resolve https://github.com/acme/widgets/pull/7#discussion_r$FOREIGN_THREAD_COMMENT", rule: "no-match"},
		{line: "safegh pr resolve 7 -R stranger/widgets", rule: "foreign-owner"},
		{line: resolve + " >/dev/null", rule: "discarded-output"},
		{line: resolve + " --dry-run", says: says("widget.go:42", "verdict: allow"), omits: says("\nresolved")},
		{name: "forbidden", token: fakegithub.ActionsToken, line: resolve, code: 1, omits: says("\nresolved")},
		{name: "landed, then 502", faults: faults(fakegithub.Fault{Query: "unresolveReviewThread", After: true, Status: 502}), line: unresolve, writes: "unresolveReviewThread"},
		{name: "502", faults: faults(fakegithub.Fault{Query: "resolveReviewThread", Status: 502}), line: resolve, code: 5},
	})
}
