package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestHandoff(t *testing.T) {
	m := scenario.NewMachine(t)
	scenario.ExpectText(t, m.Run("safegh handoff").String(), "exit 0", "no Resume block")
	scenario.ExpectText(t, m.Must("safegh handoff --json path"), "[]")

	const partial = "## Resume\n- Task: t\n- Outputs:\n- Open issues:\n  - a\x1b[2J\n  - b\n- Next action: run it\n"
	m.Write("STATUS.md", "# Status\n\n"+partial)
	m.Write("node_modules/x/README.md", partial)
	m.Write("notes.txt", partial)
	m.Must("ln -s STATUS.md link.md && ln -s . loop && mkfifo pipe.md")
	const want = "STATUS.md:3  Resume\n  Next action: run it\n  Open issues:\n    - a\ufffd[2J\n    - b\n  Missing: Outputs, Completed, Decisions\n"
	if got := m.Must("safegh handoff"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	scenario.ExpectText(t, m.Must("safegh handoff notes.txt node_modules"), "notes.txt:1", "node_modules/x/README.md:1", "!STATUS")
	scenario.ExpectText(t, m.Must("safegh handoff --json line,missing,task"), `[{"line":3,"missing":["Outputs","Completed","Decisions"],"task":"t"}]`)
	scenario.ExpectText(t, m.Must("safegh handoff --json openIssues --jq '.[].openIssues'"), "- b", "!\x1b")

	utf16 := "\xff\xfe"
	for _, r := range "# Resume\r\nNext action: café\r\n" {
		utf16 += string([]byte{byte(r), 0})
	}
	m.Write("docs/Windows.MD", utf16)
	m.Write("docs/binary.md", "\x00")
	scenario.ExpectText(t, m.Run("safegh handoff gone.md docs").String(), "exit 1", "gone.md: no such file", "binary.md: it holds NUL", "Next action: café\n",
		"2 paths")
}
