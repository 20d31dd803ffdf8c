package hook_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/journal"
)

// The clock stands still, so that a slow machine does not meet the hook's deadline.
func TestLimits(t *testing.T) { synctest.Test(t, testLimits) }

func testLimits(t *testing.T) {
	p := newPlace(t)
	nested := func(open, shut string, n int) string { return strings.Repeat(open, n) + "ls" + strings.Repeat(shut, n) }
	p.lines("unreadable",
		"echo "+strings.Repeat("x", 1<<20),
		nested("$(", ")", 70), nested("( ", " )", 100_000), nested("{ ", "; }", 70), nested("env ", "", 70), nested("eval ", "", 70),
		"a=xxxxxxxx;"+strings.Repeat("a=$a$a;", 40),
	)
	p.lines("pass",
		"echo "+strings.Repeat("x", 1<<19), nested("$(", ")", 20), strings.Repeat("ls && ", 5000)+"ls", strings.Repeat("ls | ", 3000)+"ls",
		"for i in {1..5000}; do for j in {1..5000}; do echo $i $j; done; done", "f() { f; f; }; f",
		strings.Repeat("cp a b; A=1 ls > out; ", 2000),
	)
	for _, long := range longLines {
		p.lines(long.rule, long.with(long.parts))
	}
}

// A longLine repeats a part between its start and its end.
type longLine struct {
	rule             string
	start, part, end string
	parts            int
}

func (l longLine) with(parts int) string { return l.start + strings.Repeat(l.part, parts) + l.end }

var longLines = []longLine{
	{rule: "raw-write", start: "gh pr edit 7", part: " --add-label x", parts: 50_000},
	{rule: "raw-write", part: "gh pr close 7; ", parts: 5000},
	{rule: "force-push", start: "git push -f origin", part: " a", parts: 30_000},
	{rule: "force-push", part: "git push -f; ", parts: 3000},
	{rule: "secret-read", start: "cat", part: " a", end: " .env", parts: 30_000},
	{rule: "self-grant", start: "rm", part: " a/b", end: " ~/.config/safegh/x", parts: 30_000},
	{rule: "rsync-delete", start: "rsync --delete", part: " a", parts: 30_000},
}

// Ten times the parts should take about ten times as long.
func BenchmarkLongLines(b *testing.B) {
	home := b.TempDir()
	setEnvironment(b, "HOME="+home)
	for _, long := range longLines {
		for _, parts := range []int{long.parts / 10, long.parts} {
			b.Run(long.rule+"/"+strconv.Itoa(parts), func(b *testing.B) {
				line := long.with(parts)
				for b.Loop() {
					if _, d := hook.Explain(b.Context(), line, home); d == nil || d.Rule != long.rule {
						b.Fatalf("got %v, want %s", d, long.rule)
					}
				}
			})
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(b []byte) (int, error) { return f(b) }

func TestFailuresDenyOnlyAToolCall(t *testing.T) {
	newPlace(t)
	for cause, in := range map[string]func() io.Reader{
		"not JSON":       func() io.Reader { return strings.NewReader(`{"tool_name": "Ba`) },
		"names no tool":  func() io.Reader { return strings.NewReader(`{}`) },
		"no readable":    func() io.Reader { return strings.NewReader(`{"tool_name": "Bash", "tool_input": {"command": 5}}`) },
		"a broken pipe":  func() io.Reader { return iotest.ErrReader(errors.New("a broken pipe")) },
		"inside: a slip": func() io.Reader { return readerFunc(func([]byte) (int, error) { panic("a slip") }) },
	} {
		var before, after strings.Builder
		check(t, errors.Join(hook.Run("claude", "", in(), &before), hook.Run("claude", "Stop", in(), &after)))
		if got := before.String(); !strings.Contains(got, `"deny"`) || !strings.Contains(got, "(hook-error)") || !strings.Contains(got, cause) {
			t.Errorf("%s: before a tool call it said %s", cause, got)
		}
		if after.Len() > 0 {
			t.Errorf("%s: at a stop it said %s", cause, &after)
		}
	}
}

func TestItsOwnDeadlineDenies(t *testing.T) {
	newPlace(t)
	synctest.Test(t, func(t *testing.T) {
		never, end := io.Pipe()
		defer end.Close()
		var out strings.Builder
		check(t, hook.Run("claude", "", never, &out))
		if !strings.Contains(out.String(), `"deny"`) || !strings.Contains(out.String(), "deadline") {
			t.Errorf("it said %s", &out)
		}
	})
}

func TestDenialsReachTheJournalMasked(t *testing.T) {
	p := newPlace(t)
	token := "ghp_" + strings.Repeat("a1B2", 9)
	p.lines("pass", "ls")
	p.lines("raw-write",
		"curl -X POST -H 'Authorization: Bearer hunter2secret' https://api.github.com/user/repos",
		"curl -X POST https://mona:hunter2secret@api.github.com/user/repos",
		"DB_PASSWORD=hunter2secret gh pr comment 7 -b "+token,
		"gh secret set DB --body hunter2secret",
		"gh pr comment 7 -b "+strings.Repeat("x ", 235)+token)
	entries, err := journal.Recent(10)
	check(t, err)
	if len(entries) != 5 || entries[0].Rule != "raw-write" || entries[0].Outcome != journal.Refused {
		t.Fatalf("the journal holds %+v", entries)
	}
	text, err := os.ReadFile(p.path("~/.local/state/safegh/journal.jsonl"))
	check(t, err)
	if strings.Contains(string(text), "hunter2") || strings.Contains(string(text), "ghp_") || !strings.Contains(string(text), "gh pr comment 7") {
		t.Errorf("the journal holds\n%s", text)
	}
}

func TestTheUsualCallNeedsNoProgramOrConnection(t *testing.T) {
	p := newPlace(t)
	p.write("bin/git", "#!/bin/sh\n: > \""+p.path("ran")+"\"\n")
	check(t, os.Chmod(p.path("bin/git"), 0o700))
	t.Setenv("PATH", p.path("bin"))
	p.lines("pass", "git add -A && git commit -m x", "git checkout -b y", "npm test > log", "gh pr view 7", "safegh pr close 7", "rm -rf dist")
	if _, err := os.Stat(p.path("ran")); err == nil || len(p.GitHub.Requests()) > 0 {
		t.Error("git was run, or GitHub asked")
	}
}

func TestExplain(t *testing.T) {
	p := newPlace(t)
	commands, d := hook.Explain(context.Background(), `cd api && sudo gh pr close "$N" >/dev/null`, p.dir)
	want := "gh pr close '<unknown>'  # in " + p.path("api") + ", stdout discarded"
	if len(commands) != 3 || commands[2] != want || d.Rule != "raw-write" {
		t.Errorf("got %q and %v", commands, d)
	}
	commands, d = hook.Explain(context.Background(), "ssh host rsync -n --delete a b", p.dir)
	if want := "rsync -n --delete a b  # on another machine or in a container"; d != nil || len(commands) != 2 || commands[1] != want {
		t.Errorf("got %q and %v, want %q and no opinion", commands, d, want)
	}
	if entries, _ := journal.Recent(1); len(entries) > 0 {
		t.Errorf("explain wrote %v", entries)
	}
}
