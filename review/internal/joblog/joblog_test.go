package joblog

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/safegh/safegh/internal/printable"
)

var tools = []struct {
	name   string
	causes []string // in the best 10 lines
	more   []string // in the best 40
	omits  []string
}{
	{name: "go-test", causes: []string{"cache_test.go:6: Len() = 3, want 2", "--- FAIL: TestEvict", "FAIL\texample.com/widgets/cache"},
		omits: []string{"PASS", "handled"}},
	{name: "go-panic", causes: []string{"--- FAIL: TestName", "nil pointer dereference", "crash_test.go:10"}, omits: []string{"tRunner"}},
	{name: "go-build", causes: []string{"broken/size.go:4:9: undefined: limit", "[build failed]"}, omits: []string{"ok  "}},
	{name: "pytest", causes: []string{"assert 7 == 6"}, more: []string{"test_price.py:8", "KeyError: 'EUR'", "2 failed, 240 passed"}, omits: []string{"PASSED"}},
	{name: "jest", causes: []string{"● adds the prices"}, more: []string{`"total": 6`, `"total": 7`, "price.test.js:3:56", "1 failed, 90 passed"},
		omits: []string{"✓"}},
	{name: "tsc", causes: []string{"src/widget.ts(1,14): error TS2322", "src/widget.ts(3,12): error TS2339"}},
	{name: "tsc-pretty", causes: []string{"src/widget.ts:1:14 - error TS2322", "src/widget.ts:3:12 - error TS2339"}},
	{name: "cargo-test", causes: []string{"panicked at src/lib.rs:7:5", "left: 7", "right: 6"}, omits: []string{"... ok", "unused"}},
	{name: "cargo-build", causes: []string{"error[E0308]: mismatched types", "src/lib.rs:2:5"}, more: []string{"expected `u32`, found `&str`"}},
	{name: "node-tap", causes: []string{"not ok 31 - adds", "a.test.js:3:1"}, more: []string{"7 !== 6", "# fail 1"}, omits: []string{"ok 91"}},
	{name: "make", more: []string{"schema.sql is out of date", "Error 3"}},
	{name: "npm-install", causes: []string{"ETARGET", "No matching version found for typescript@99.0.0"}},
	{name: "pip-install", causes: []string{"No matching distribution found for pytest==99.0.0"}},
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	log, err := os.ReadFile("testdata/" + name + ".log")
	if err != nil {
		t.Fatal(err)
	}
	return string(log)
}

func expect(t *testing.T, lines []Line, holds, omits []string) {
	t.Helper()
	var text string
	for _, line := range lines {
		text += line.Text + "\n"
	}
	t.Log("\n" + text)
	for _, part := range holds {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing", part)
		}
	}
	for _, part := range omits {
		if strings.Contains(text, part) {
			t.Errorf("%q is shown", part)
		}
	}
}

func TestRealOutput(t *testing.T) {
	never := []string{"\x1b", "\ufffd", "\r", "[0m", "2026-01-05T", "##[", "earlier step", "preamble", "clean-up"}
	for _, tool := range tools {
		t.Run(tool.name, func(t *testing.T) {
			lines, err := Read(strings.NewReader(fixture(t, tool.name)), nil, 40)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, lines, append(tool.more, "Process completed"), slices.Concat(never, tool.omits))
			expect(t, Best(lines, 10), tool.causes, nil)
		})
	}
}

func TestShapesOfLog(t *testing.T) {
	const exit = "##[error]Process completed with exit code 1.\n"
	run := func(command string) string { return "##[group]Run " + command + "\n" + command + "\n##[endgroup]\n" }
	filler := strings.Repeat("copying a file\ncopying another\n", 10000)
	second := time.Date(2026, 1, 5, 10, 0, 9, 0, time.UTC)
	for _, c := range []struct {
		name, log    string
		failed       []Span
		holds, omits []string
	}{
		{name: "a cause far from the end", log: run("make") + filler + "a.c:1:2: error: no type\n" + filler + exit, holds: []string{"no type"}},
		{name: "a cause among logged errors", holds: []string{"want 2", "TestEvict"},
			log: run("make") + strings.Repeat("ERROR retrying\nERROR once more\n", 500) + "  a_test.go:1: want 2\n--- FAIL: TestEvict\n" +
				strings.Repeat("ERROR retrying\nERROR once more\n", 500) + exit},
		{name: "the first and last of many",
			log:   run("make") + "error: first\n" + strings.Repeat("error: again\nerror: and again\n", 500) + "1001 problems\n" + exit,
			holds: []string{"first", "1001 problems"}},
		{name: "a subtest's output, long before its verdict", holds: []string{"want 2", "--- FAIL: TestT/a"}, omits: []string{"fine"},
			log: run("go test -v") + "=== RUN   TestT/a\n    t_test.go:9: want 2\n=== RUN   TestT/b\n    t_test.go:8: fine\n=== RUN   TestT/c\n" +
				"--- FAIL: TestT (0.00s)\n    --- FAIL: TestT/a (0.00s)\n    --- PASS: TestT/b (0.00s)\nFAIL\n" + exit},
		{name: "no known tool", log: run("./check") + filler + "the widgets differ\n" + exit, holds: []string{"the widgets differ"}},
		{name: "an enormous line", log: run("make") + "error: start" + strings.Repeat("語", 1<<20) + "end\nnext\n" + exit,
			holds: []string{"error: start", "語end\nnext"}},
		{name: "a script's own group", log: run("make") + "##[group]Run the tests\npanic: inside\n##[endgroup]\n" + exit, holds: []string{"panic: inside"}},
		{name: "a later step that always runs", log: run("make") + "panic: here\n" + exit + run("upload") + "error: harmless\n", holds: []string{"here"},
			omits: []string{"harmless"}},
		{name: "a step that may fail", failed: []Span{{Start: second, End: second}}, holds: []string{"real"}, omits: []string{"tolerated"},
			log: run("lint") + "error: tolerated\n2026-01-05T10:00:01.5Z " + exit + run("make") + "error: real\n2026-01-05T10:00:09.9Z " + exit},
		{name: "no error at all", log: run("make") + "last words\nPost job cleanup.\ntidying\n", holds: []string{"last words"}, omits: []string{"tidying"}},
		{name: "terminal codes", log: "10%\r\x1b[2K\x1b]0;title\adone\u202e\x1bc\xff\n", holds: []string{"done"},
			omits: []string{"10%", "title", "\x1b", "\u202e"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			lines, err := Read(strings.NewReader(c.log), c.failed, 40)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, lines, c.holds, c.omits)
		})
	}
}

func TestALogThatBreaksOff(t *testing.T) {
	lines, err := Read(io.MultiReader(strings.NewReader("panic: early\n"), iotest.ErrReader(io.ErrUnexpectedEOF)), nil, 40)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the error is %v", err)
	}
	expect(t, lines, []string{"panic: early"}, nil)
}

// An excerpt is bounded, in order and printable, however the log arrives.
func FuzzExcerpt(f *testing.F) {
	for _, tool := range tools {
		f.Add(fixture(f, tool.name), uint8(len(tool.name)))
	}
	f.Fuzz(func(t *testing.T, log string, size uint8) {
		limit := int(size) + 1
		lines, err := Read(strings.NewReader(log), nil, limit)
		if err != nil || len(lines) > limit {
			t.Fatalf("%d lines of %d: %v", len(lines), limit, err)
		}
		previous := 0
		for _, line := range lines {
			isText := utf8.ValidString(line.Text) && printable.Text(line.Text) == line.Text && !strings.Contains(line.Text, "\n")
			if !isText || len(line.Text) > keptStart+len(ellipsis)+keptEnd || line.Number <= previous {
				t.Fatalf("%+v follows line %d", line, previous)
			}
			previous = line.Number
		}
		if slowly, _ := Read(iotest.OneByteReader(strings.NewReader(log)), nil, limit); !slices.Equal(slowly, lines) {
			t.Fatal(slowly, "differs from", lines)
		}
	})
}
