package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const widgets = "acme/widgets"

// hostile adds a thread whose every part would take over a terminal.
func hostile(m *scenario.Machine) {
	addThread(m, "a\x1b[2J.go", 1, "Look \x1b]0;owned\a\u009b31m here\r\nwidget.go:1\t--path forged <!-- hidden -->")
}

func manyThreads(n int) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		for i := range n {
			addThread(m, fmt.Sprintf("pkg%d/file.go", i%40), i+1, fmt.Sprintf("Variable v%d_ could use a clearer name. %s", i, strings.Repeat("Émile ", 50)))
		}
	}
}

func TestThreads(t *testing.T) {
	const paths = " --json path --jq '.[].path'"
	scenario.Run(t, []scenario.Case{
		{Line: "safegh pr threads", Requests: 1,
			Then: scenario.Prints("widget.go:42\t--path widget.go\n  hubot: Possible nil dereference: `w` is nil when the name is not cached.\n" +
				"README.md\t--path README.md\n  hubot: This file should describe the cache.\ncache.go:10\t--path cache.go\n" +
				"  ghost: Nothing is ever evicted from this map.\n")},
		{Line: "safegh pr threads 7 --all", Says: scenario.Says("widget.go:41 (resolved)", "  mona: Corrected, thanks.")},
		{Line: "safegh pr threads 7 --author @HUBOT" + paths, Then: scenario.Prints("widget.go\nREADME.md\n")},
		{Line: "safegh pr threads 7 --match CACHE --path README.md" + paths, Then: scenario.Prints("README.md\n")},
		{Name: "a folder", Setup: manyThreads(2), Line: "safegh pr threads 7 --path pkg1/" + paths, Then: scenario.Prints("pkg1/file.go\n")},
		{Line: "safegh pr threads 7 --diff --line 42", Says: scenario.Says("  | @@ -40,3", "  | +\tw.hits++"), Requests: 1},
		{Line: "safegh pr threads 7 --json line,isResolved,comments -q '.[1:][] | [.line, .isResolved, .comments[0].author]'",
			Then: scenario.Prints("[null,false,\"hubot\"]\n[10,false,\"ghost\"]\n")},
		{Line: "safegh pr threads 8 --json path", Then: scenario.Prints("[]\n")},
		{Line: "safegh pr threads 8", Says: scenario.Says("no threads to list"), Then: scenario.Prints("")},
		{Line: "safegh pr threads 7 -R stranger/widgets 2>/dev/null", Says: scenario.Says("wobble.go:3")},
		{Line: "safegh pr threads 7 --json id", Code: 1, Says: scenario.Says("isResolved")},
		{Name: "no login", Before: "rm ~/.config/gh/hosts.yml", Line: "safegh pr threads 7", Code: 4, Says: scenario.Says("gh auth login"),
			Omits: scenario.Says("GH_HOST")},
		{Line: "safegh pr threads 7 --path", Code: 1, Says: scenario.Says("needs an argument", "Usage:")},
		{Line: "safegh pr threads 7 --json", Code: 1, Says: scenario.Says("isResolved")},
		{Line: "safegh pr threads 7 --jq .", Code: 1, Says: scenario.Says("--json")},
		{Line: "safegh pr threads 7 --json path --jq '.['", Code: 1, Says: scenario.Says("--jq")},
		{Line: "SECRET=hunter2 safegh pr threads 7 --json path --jq 'env, $ENV'", Then: scenario.Prints("{}\n{}\n")},
		{Name: "Enterprise Server", Host: fakegithub.EnterpriseHost, Line: "safegh pr threads --diff && safegh pr digest && safegh pr claims",
			Says: scenario.Says("widget.go:42")},
		{Name: "1,256 threads", Setup: manyThreads(1252), Line: "safegh pr threads --all | grep -c '^[^ ]'", Requests: 13, Then: scenario.Prints("1256\n")},
		{Name: "a page that fails", Setup: manyThreads(120), Faults: scenario.Faults(fakegithub.Fault{Query: "reviewThreads", Skip: 1, Status: 502}),
			Line: "safegh pr threads", Code: 1, Then: scenario.Prints("")},
		{Name: "101 comments", Setup: func(m *scenario.Machine) {
			comments := make([]fakegithub.Comment, 101)
			comments[100].Body = "The last word."
			m.GitHub.AddThread(widgets, 7, fakegithub.Thread{Path: "long.go", Line: 2, Outdated: true, Comments: comments})
		}, Line: "safegh pr threads", Says: scenario.Says("long.go:2 (outdated)", "The last word.")},
		{Name: "a long comment", Setup: func(m *scenario.Machine) { addThread(m, "a.go", 1, strings.Repeat("é", 2500)) }, Line: "safegh pr threads",
			Says: scenario.Says("500 more characters")},
		{Name: "escape sequences", Setup: hostile,
			Line: "safegh pr threads --diff; safegh pr digest; safegh pr resolve; safegh pr threads --json path,comments -q '.[] | .path, " +
				".comments[0].body[:30], .comments[0].body[:30] / \"x\"'",
			Says: scenario.Says("Look"), Omits: scenario.Says("\a", "\u009b", "\r", "hidden", "\nwidget.go:1\t--path forged")},
	})
}

func TestThreadsAtATerminal(t *testing.T) {
	m := scenario.NewMachine(t)
	hostile(m)
	shown := m.AtTerminal("TERM=xterm safegh pr threads", "").Stdout
	if !strings.Contains(shown, "\x1b[1mREADME.md\x1b[0m     \x1b[36m--path README.md") || strings.Contains(shown, "\x1b[2J") || strings.Contains(shown, "\x1b]") {
		t.Errorf("got %q", shown)
	}
	if shown := m.AtTerminal("NO_COLOR=1 safegh pr threads", "").Stdout; strings.Contains(shown, "\x1b") {
		t.Errorf("got %q", shown)
	}
}

func TestEachThreadsFlagsSelectIt(t *testing.T) {
	m := scenario.NewMachine(t)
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
		addThread(m, thread.path, thread.line, thread.body)
	}
	listed := m.Must(`safegh pr threads --json url,flags --jq '.[] | .url + " " + .flags'`)
	if n := strings.Count(listed, "\n"); n != 14 {
		t.Fatalf("%d threads were listed", n)
	}
	for line := range strings.Lines(listed) {
		url, flags, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := m.Must("safegh pr threads " + flags + " --json url --jq '.[].url'"); got != url+"\n" {
			t.Errorf("%s selects %q, want %s", flags, got, url)
		}
	}
}

func TestResolveAndUnresolve(t *testing.T) {
	const resolve, unresolve = "safegh pr resolve 7 --match 'nil deref'", "safegh pr unresolve 7 --match typo"
	scenario.Run(t, []scenario.Case{
		{Line: resolve, Writes: "resolveReviewThread", Says: scenario.Says("widget.go:42", "\nresolved\n"), Requests: 3, Then: scenario.Logged("sent")},
		{Line: unresolve, Writes: "unresolveReviewThread", Says: scenario.Says("widget.go:41", "\nunresolved\n")},
		{Line: "safegh pr unresolve --path widget.go", Writes: "unresolveReviewThread", Says: scenario.Says("widget.go:41")},
		{Line: "safegh pr resolve https://github.com/acme/widgets/pull/7/files#r$OWN_THREAD_COMMENT", Writes: "resolveReviewThread"},
		{Name: "again", Before: resolve, Line: resolve, Says: scenario.Says("already resolved")},
		{Name: "again, reopening", Before: unresolve, Line: unresolve, Says: scenario.Says("already unresolved")},
		{Name: "with a pending review", Setup: func(m *scenario.Machine) { m.GitHub.AddPendingReview(widgets, 7) }, Line: resolve, Writes: "resolveReviewThread"},
		{Line: "safegh pr resolve 7", Rule: "ambiguous-match"},
		{Line: "safegh pr resolve 7 --match nothing-like-it", Rule: "no-match"},
		{Line: "safegh pr resolve https://github.com/acme/widgets/pull/7#discussion_r$FOREIGN_THREAD_COMMENT", Rule: "no-match"},
		{Line: "safegh pr resolve 7 -R stranger/widgets", Rule: "foreign-owner"},
		{Line: resolve + " >/dev/null", Rule: "discarded-output"},
		{Line: resolve + " --dry-run", Says: scenario.Says("widget.go:42", "verdict: allow"), Omits: scenario.Says("\nresolved")},
		{Name: "forbidden", Token: fakegithub.ActionsToken, Line: resolve, Code: 1, Omits: scenario.Says("\nresolved")},
		{Name: "landed, then 502", Faults: scenario.Faults(fakegithub.Fault{Query: "unresolveReviewThread", After: true, Status: 502}), Line: unresolve,
			Writes: "unresolveReviewThread"},
		{Name: "502", Faults: scenario.Faults(fakegithub.Fault{Query: "resolveReviewThread", Status: 502}), Line: resolve, Code: 5},
	})
}
