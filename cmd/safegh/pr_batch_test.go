package main_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

func rows(lines ...string) func(*machine) {
	return func(m *machine) { m.write("rows", strings.Join(lines, "\n")) }
}

func TestReplyBatch(t *testing.T) {
	const (
		batch  = "safegh pr reply 7 --batch rows"
		first  = `{"match": "nil dereference", "body": "Guarded in 9c1185a5.", "resolve": true}`
		second = `{"path": "cache.go", "line": 10, "body": "It is bounded now."}`
		both   = replyResolved + " " + replied
	)
	good, lineThree := rows(first, second), says("line 3 of the batch")
	third := func(row string) func(*machine) { return rows(first, "", row) }
	runScenarios(t, []scenario{
		{name: "lines", setup: good, line: batch, writes: both, requests: 6, then: answered(2, "It is bounded now.")},
		{name: "an array on stdin", setup: rows("[", first+",", second, "]"), line: "safegh pr reply --batch - <rows", writes: both},
		{name: "as Windows saves it", setup: rows("\ufeff"+first+"\r", "\r", second+"\r", "\r"), line: batch, writes: both},
		{name: "again", setup: good, before: batch, line: batch, says: says("already replied", "already resolved"), requests: 2},
		{name: "the same row twice", setup: rows(first, first), line: batch, writes: replyResolved},
		{name: "the last row on a thread resolves it", setup: rows(first, `{"line": 42, "body": "And tested."}`), line: batch, writes: both, then: func(m *machine, _ result) {
			if got := m.arrived(); got[2] != "resolveReviewThread" {
				m.t.Errorf("the order was %v", got)
			}
		}},

		{name: "no match", setup: third(`{"match": "race", "body": "Fixed."}`), line: batch, rule: "no-match", says: lineThree, then: logged("refused")},
		{name: "ambiguous", setup: third(`{"match": "cache", "body": "Fixed."}`), line: batch, rule: "ambiguous-match", says: lineThree},
		{name: "a stand-in", setup: third(`{"path": "cache.go", "body": "placeholder"}`), line: batch, rule: "bad-body", says: lineThree},
		{name: "a stand-in, allowed", policy: "[rules]\nbad-body = 'warn'", setup: third(`{"path": "cache.go", "body": "placeholder"}`), line: batch, writes: both},
		{name: "a guessed commit", setup: third(`{"path": "cache.go", "body": "See 4f2a9c1."}`), line: batch, rule: "unknown-commit", says: lineThree},
		{name: "not JSON", setup: third(`{"path": cache.go}`), line: batch, rule: "bad-batch", says: lineThree, then: logged("refused")},
		{name: "a pending review", setup: func(m *machine) { good(m); m.GitHub.AddPendingReview(widgets, 7) }, line: batch, rule: "pending-review"},
		{name: "a stranger's", setup: rows(`{"path": "wobble.go", "body": "Yes."}`), line: batch + " -R stranger/widgets", rule: "foreign-owner", then: logged("refused")},
		{name: "with a body too", setup: good, line: batch + " --body x", code: 1},
		{name: "no such file", line: batch, code: 1, says: says("rows cannot be read")},
		{name: "dry run", setup: good, line: batch + " --dry-run", says: says("verdict: allow")},

		{name: "interrupted, and run again", setup: good, faults: faults(fakegithub.Fault{Query: replied, Skip: 1, Status: 502}),
			line: batch + "; test $? = 5 && " + batch, writes: both, says: says("stopped at line 2, after 1 of 2 rows")},
		{name: "landed, then 502", setup: good, faults: faults(fakegithub.Fault{Query: replied, After: true, Status: 502}), line: batch, writes: both},
		{name: "a short limit is sat out", setup: good, faults: faults(fakegithub.Fault{Query: "resolveReviewThread", RateLimit: fakegithub.Secondary}), line: batch, writes: both},
		{name: "a long limit stops it", setup: good, faults: faults(fakegithub.Fault{Query: replied, Skip: 1, RateLimit: fakegithub.Primary}), line: batch, code: 1, writes: replyResolved, says: says("rate limit")},
		{name: "may reply and not resolve", token: fakegithub.ActionsToken, setup: good, line: batch, code: 1, writes: replied + " " + replied,
			says: says("replied https", "resolving the thread failed", "lines of the batch: 1\n")},
		{name: "a resolve whose outcome is unknown stops it", setup: good, faults: faults(fakegithub.Fault{Query: "resolveReviewThread", Status: 502}), line: batch, code: 5, writes: replied},
	})
}

func TestBatchShowsProgressAtATerminal(t *testing.T) {
	m := newMachine(t)
	rows(`{"path": "cache.go", "body": "Bounded."}`)(m)
	if shown := m.atTerminal("safegh pr reply 7 --batch rows", "").stdout; !strings.Contains(shown, "row 1 of 1\r\x1b[Kthread cache.go") {
		t.Errorf("got %q", shown)
	}
}

func TestInline(t *testing.T) {
	const (
		inline = "safegh pr inline 7 --body 'This can be nil.' --path "
		posted = "addPullRequestReview"
	)
	hunks := func(m *machine) {
		m.GitHub.AddFile(widgets, 7, "pkg/two.go", "MODIFIED", "@@ -1,2 +1 @@\n a\n-b\n@@ -30 +29,3 @@ func f() {\n c\n+@@ -70 +70 @@\n+e")
		m.GitHub.AddFile(widgets, 7, "logo.png", "ADDED", "")
	}
	two := rows(`{"path": "widget.go", "line": 40, "body": "One."}`, `{"path": "widget.go", "start_line": 41, "line": 44, "body": "Two."}`)
	runScenarios(t, []scenario{
		{line: inline + "widget.go --line 42", writes: posted, says: says("commented on widget.go:42", "#pullrequestreview-"), then: answered(-1, "This can be nil.")},
		{name: "a batch is one review", setup: two, line: "safegh pr inline --batch rows", writes: posted, then: answered(-1, "Two.")},
		{name: "again", setup: two, before: "safegh pr inline --batch rows", line: "safegh pr inline --batch rows", says: says("already commented on widget.go:44")},
		{name: "part of a path", setup: hunks, line: inline + "two.go --line 31", writes: posted, says: says("pkg/two.go:31")},
		{name: "a deleted line", setup: hunks, line: inline + "./pkg/two.go --line 2 --side left", writes: posted},
		{name: "the 101st file", setup: func(m *machine) {
			for i := range 100 {
				m.GitHub.AddFile(widgets, 7, strings.Repeat("x", i+1), "ADDED", "@@ -0,0 +1 @@\n+x")
			}
		}, line: inline + strings.Repeat("x", 100) + " --line 1", writes: posted},
		{line: inline + "widget.go --line 45", rule: "not-in-diff", says: says("nearest line that can take a comment is 44", "40-44")},
		{name: "between hunks", setup: hunks, line: inline + "two.go --line 70", rule: "not-in-diff", says: says("is 31", "29-31, 1.")},
		{name: "across hunks", setup: hunks, line: inline + "two.go --start-line 1 --line 29", rule: "not-in-diff"},
		{name: "binary", setup: hunks, line: inline + "logo.png --line 1", rule: "not-in-diff", says: says("binary")},
		{line: inline + "cache.go --line 1", rule: "not-in-diff", says: says("widget.go")},
		{name: "one bad row", setup: rows(`{"path": "widget.go", "line": 40, "body": "One."}`, `{"path": "widget.go", "line": 4, "body": "Two."}`),
			line: "safegh pr inline --batch rows", rule: "not-in-diff", says: says("line 2 of the batch")},
		{line: "safegh pr inline 7 --path widget.go --line 42 --body placeholder", rule: "bad-body"},
		{line: inline + "widget.go", code: 1, says: says("needs a path, a line")},
		{name: "a pending review", setup: func(m *machine) { m.GitHub.AddPendingReview(widgets, 7) }, line: inline + "widget.go --line 42", rule: "pending-review"},
		{name: "a stranger's", setup: func(m *machine) { m.GitHub.AddFile("stranger/widgets", 7, "a.go", "ADDED", "@@ -0,0 +1 @@\n+x") },
			line: inline + "a.go --line 1 -R stranger/widgets", rule: "foreign-owner"},
		{name: "landed, then 502", faults: faults(fakegithub.Fault{Query: posted, After: true, Status: 502}), line: inline + "widget.go --line 42", writes: posted},
		{name: "a push meanwhile", faults: faults(fakegithub.Fault{Query: "{headRefOid}", Status: 200, Body: `{"data": {"repository": {"pullRequest": {"headRefOid": "` + newHead + `"}}}}`}),
			line: inline + "widget.go --line 42", code: 1, says: says("has just moved")},
		{name: "502", faults: faults(fakegithub.Fault{Query: posted, Status: 502}), line: inline + "widget.go --line 42", code: 5, omits: says("commented on")},
	})
}
