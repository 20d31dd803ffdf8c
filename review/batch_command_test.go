package review_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func rows(lines ...string) func(*scenario.Machine) {
	return func(m *scenario.Machine) { m.Write("rows", strings.Join(lines, "\n")) }
}

func TestReplyBatch(t *testing.T) {
	const (
		batch  = "safegh pr reply 7 --batch rows"
		first  = `{"match": "nil dereference", "body": "Guarded in 9c1185a5.", "resolve": true}`
		second = `{"path": "cache.go", "line": 10, "body": "It is bounded now."}`
		both   = replyResolved + " " + replied
	)
	good, lineThree := rows(first, second), scenario.Says("line 3 of the batch")
	third := func(row string) func(*scenario.Machine) { return rows(first, "", row) }
	scenario.Run(t, []scenario.Case{
		{Name: "lines", Setup: good, Line: batch, Writes: both, Requests: 6, Then: answered(2, "It is bounded now.")},
		{Name: "an array on stdin", Setup: rows("[", first+",", second, "]"), Line: "safegh pr reply --batch - <rows", Writes: both},
		{Name: "as Windows saves it", Setup: rows("\ufeff"+first+"\r", "\r", second+"\r", "\r"), Line: batch, Writes: both},
		{Name: "again", Setup: good, Before: batch, Line: batch, Says: scenario.Says("already replied", "already resolved"), Requests: 2},
		{Name: "the same row twice", Setup: rows(first, first), Line: batch, Writes: replyResolved},
		{Name: "the last row on a thread resolves it", Setup: rows(first, `{"line": 42, "body": "And tested."}`), Line: batch, Writes: both,
			Then: func(m *scenario.Machine, _ scenario.Result) {
				if got := m.Arrived(); got[2] != "resolveReviewThread" {
					m.T.Errorf("the order was %v", got)
				}
			}},

		{Name: "no match", Setup: third(`{"match": "race", "body": "Fixed."}`), Line: batch, Rule: "no-match", Says: lineThree, Then: scenario.Logged("refused")},
		{Name: "ambiguous", Setup: third(`{"match": "cache", "body": "Fixed."}`), Line: batch, Rule: "ambiguous-match", Says: lineThree},
		{Name: "a stand-in", Setup: third(`{"path": "cache.go", "body": "placeholder"}`), Line: batch, Rule: "bad-body", Says: lineThree},
		{Name: "a stand-in, allowed", Policy: "[rules]\nbad-body = 'warn'", Setup: third(`{"path": "cache.go", "body": "placeholder"}`), Line: batch, Writes: both},
		{Name: "a guessed commit", Setup: third(`{"path": "cache.go", "body": "See 4f2a9c1."}`), Line: batch, Rule: "unknown-commit", Says: lineThree},
		{Name: "not JSON", Setup: third(`{"path": cache.go}`), Line: batch, Rule: "bad-batch", Says: lineThree, Then: scenario.Logged("refused")},
		{Name: "a pending review", Setup: func(m *scenario.Machine) { good(m); m.GitHub.AddPendingReview(widgets, 7) }, Line: batch, Rule: "pending-review"},
		{Name: "a stranger's", Setup: rows(`{"path": "wobble.go", "body": "Yes."}`), Line: batch + " -R stranger/widgets", Rule: "foreign-owner",
			Then: scenario.Logged("refused")},
		{Name: "with a body too", Setup: good, Line: batch + " --body x", Code: 1},
		{Name: "no such file", Line: batch, Code: 1, Says: scenario.Says("rows cannot be read")},
		{Name: "dry run", Setup: good, Line: batch + " --dry-run", Says: scenario.Says("verdict: allow")},

		{Name: "landed, then 502", Setup: good, Faults: scenario.Faults(fakegithub.Fault{Query: replied, After: true, Status: 502}), Line: batch, Writes: both},
		{Name: "a short limit is sat out", Setup: good,
			Faults: scenario.Faults(fakegithub.Fault{Query: "resolveReviewThread", RateLimit: fakegithub.Secondary}), Line: batch, Writes: both},
		{Name: "a long limit stops it", Setup: good, Faults: scenario.Faults(fakegithub.Fault{Query: replied, Skip: 1, RateLimit: fakegithub.Primary}),
			Line: batch, Code: 1, Writes: replyResolved, Says: scenario.Says("rate limit")},
		{Name: "may reply and not resolve", Token: fakegithub.ActionsToken, Setup: good, Line: batch, Code: 1, Writes: replied + " " + replied,
			Says: scenario.Says("replied https", "resolving the thread failed", "lines of the batch: 1\n")},
		{Name: "a resolve whose outcome is unknown stops it", Setup: good,
			Faults: scenario.Faults(fakegithub.Fault{Query: "resolveReviewThread", Status: 502}), Line: batch, Code: 5, Writes: replied},
	})
}

func TestBatchShowsProgressAtATerminal(t *testing.T) {
	m := scenario.NewMachine(t)
	rows(`{"path": "cache.go", "body": "Bounded."}`)(m)
	if shown := m.AtTerminal("safegh pr reply 7 --batch rows", "").Stdout; !strings.Contains(shown, "row 1 of 1\r\x1b[Kthread cache.go") {
		t.Errorf("got %q", shown)
	}
}

func TestInline(t *testing.T) {
	const (
		inline = "safegh pr inline 7 --body 'This can be nil.' --path "
		posted = "addPullRequestReview"
	)
	hunks := func(m *scenario.Machine) {
		m.GitHub.AddFile(widgets, 7, "pkg/two.go", "MODIFIED", "@@ -1,2 +1 @@\n a\n-b\n@@ -30 +29,3 @@ func f() {\n c\n+@@ -70 +70 @@\n+e")
		m.GitHub.AddFile(widgets, 7, "logo.png", "ADDED", "")
	}
	two := rows(`{"path": "widget.go", "line": 40, "body": "One."}`, `{"path": "widget.go", "start_line": 41, "line": 44, "body": "Two."}`)
	scenario.Run(t, []scenario.Case{
		{Line: inline + "widget.go --line 42", Writes: posted, Says: scenario.Says("commented on widget.go:42", "#pullrequestreview-"),
			Then: answered(-1, "This can be nil.")},
		{Name: "a batch is one review", Setup: two, Line: "safegh pr inline --batch rows", Writes: posted, Then: answered(-1, "Two.")},
		{Name: "again", Setup: two, Before: "safegh pr inline --batch rows", Line: "safegh pr inline --batch rows",
			Says: scenario.Says("already commented on widget.go:44")},
		{Name: "part of a path", Setup: hunks, Line: inline + "two.go --line 31", Writes: posted, Says: scenario.Says("pkg/two.go:31")},
		{Name: "a deleted line", Setup: hunks, Line: inline + "./pkg/two.go --line 2 --side left", Writes: posted},
		{Name: "the 101st file", Setup: func(m *scenario.Machine) {
			for i := range 100 {
				m.GitHub.AddFile(widgets, 7, strings.Repeat("x", i+1), "ADDED", "@@ -0,0 +1 @@\n+x")
			}
		}, Line: inline + strings.Repeat("x", 100) + " --line 1", Writes: posted},
		{Line: inline + "widget.go --line 45", Rule: "not-in-diff", Says: scenario.Says("nearest line that can take a comment is 44", "40-44")},
		{Name: "between hunks", Setup: hunks, Line: inline + "two.go --line 70", Rule: "not-in-diff", Says: scenario.Says("is 31", "29-31, 1.")},
		{Name: "across hunks", Setup: hunks, Line: inline + "two.go --start-line 1 --line 29", Rule: "not-in-diff"},
		{Name: "binary", Setup: hunks, Line: inline + "logo.png --line 1", Rule: "not-in-diff", Says: scenario.Says("binary")},
		{Line: inline + "cache.go --line 1", Rule: "not-in-diff", Says: scenario.Says("widget.go")},
		{Name: "one bad row", Setup: rows(`{"path": "widget.go", "line": 40, "body": "One."}`, `{"path": "widget.go", "line": 4, "body": "Two."}`),
			Line: "safegh pr inline --batch rows", Rule: "not-in-diff", Says: scenario.Says("line 2 of the batch")},
		{Line: "safegh pr inline 7 --path widget.go --line 42 --body placeholder", Rule: "bad-body"},
		{Line: inline + "widget.go", Code: 1, Says: scenario.Says("needs a path, a line")},
		{Name: "a pending review", Setup: func(m *scenario.Machine) { m.GitHub.AddPendingReview(widgets, 7) }, Line: inline + "widget.go --line 42",
			Rule: "pending-review"},
		{Name: "a stranger's", Setup: func(m *scenario.Machine) {
			m.GitHub.AddFile("stranger/widgets", 7, "a.go", "ADDED", "@@ -0,0 +1 @@\n+x")
		},
			Line: inline + "a.go --line 1 -R stranger/widgets", Rule: "foreign-owner"},
		{Name: "landed, then 502", Faults: scenario.Faults(fakegithub.Fault{Query: posted, After: true, Status: 502}), Line: inline + "widget.go --line 42",
			Writes: posted},
		{Name: "a push meanwhile",
			Faults: scenario.Faults(fakegithub.Fault{Query: "{headRefOid}", Status: 200,
				Body: `{"data": {"repository": {"pullRequest": {"headRefOid": "` + newHead + `"}}}}`}),
			Line: inline + "widget.go --line 42", Code: 1, Says: scenario.Says("has just moved")},
		{Name: "502", Faults: scenario.Faults(fakegithub.Fault{Query: posted, Status: 502}), Line: inline + "widget.go --line 42", Code: 5,
			Omits: scenario.Says("commented on")},
	})
}
