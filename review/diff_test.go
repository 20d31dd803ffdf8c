package review

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-github/v66/github"
)

func TestSpans(t *testing.T) {
	for _, c := range []struct{ name, patch, left, right string }{
		{name: "no patch", left: "[]", right: "[]"},
		{name: "two hunks", patch: "@@ -1,2 +1,3 @@\n a\n@@ -30,4 +31,2 @@ func f() {\n b", left: "[1-2 30-33]", right: "[1-3 31-32]"},
		{name: "a count of one is left out", patch: "@@ -5 +6 @@\n-a\n+b", left: "[5]", right: "[6]"},
		{name: "a new file", patch: "@@ -0,0 +1,2 @@\n+a\n+b", left: "[]", right: "[1-2]"},
		{name: "a header in the text", patch: "@@ -1 +1,2 @@\r\n @@ -7 +7 @@\r\n+@@ -9 +9 @@", left: "[1]", right: "[1-2]"},
	} {
		for side, want := range map[string]string{left: c.left, right: c.right} {
			if got := fmt.Sprint(spans(c.patch, side)); got != want {
				t.Errorf("%s, %s: got %s, want %s", c.name, side, got, want)
			}
		}
	}
}

func TestLocate(t *testing.T) {
	file := func(name, patch string) *github.CommitFile { return &github.CommitFile{Filename: &name, Patch: &patch} }
	const hunks = "@@ -1,3 +1,3 @@\n@@ -10,2 +10,2 @@\n"
	files := []*github.CommitFile{file("a.go", hunks), file("x/a.go", ""), file("x/b.go", hunks), file("y/b.go", hunks), file("y/c.go", "@@ -1 +0,0 @@")}
	for _, c := range []struct {
		note          Note
		path, refusal string
	}{
		{note: Note{Path: "./a.go", Line: 3, Side: right}, path: "a.go"},
		{note: Note{Path: "c.go", Line: 1, Side: left}, path: "y/c.go"},
		{note: Note{Path: "c.go", Line: 1, Side: right}, refusal: "only on the other side"},
		{note: Note{Path: "a.go", Line: 8, Side: right}, refusal: "is 10. These can: 10-11, 1-3."},
		{note: Note{Path: "a.go", StartLine: 3, Line: 10, Side: right}, refusal: "a.go:3-10 is not inside a hunk"},
		{note: Note{Path: "x/a.go", Line: 1, Side: right}, refusal: "binary"},
		{note: Note{Path: "b.go", Line: 1, Side: right}, refusal: "2 files"},
		{note: Note{Path: "z/C.go", Line: 1, Side: right}, refusal: "#7\n  It changes y/c.go\n  This lists"},
	} {
		n := c.note
		refusal, refused := errors.AsType[*Decision](n.locate(&PullRequest{Number: 7}, files))
		if refused != (c.refusal != "") {
			t.Errorf("%+v: got the refusal %v", c.note, refusal)
		} else if refused && !strings.Contains(refusal.Text(), c.refusal) {
			t.Errorf("%+v: got %s", c.note, refusal.Text())
		} else if !refused && n.Path != c.path {
			t.Errorf("%+v: got the path %s", c.note, n.Path)
		}
	}
}
