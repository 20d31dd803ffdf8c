package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestGuard(t *testing.T) {
	const call = `echo '{"tool_name": "Bash", "session_id": "s", "tool_input": {"command": "ls"}}' | safegh hook codex`
	scenario.Run(t, []scenario.Case{
		{Line: "safegh guard status", Says: scenario.Says("guard: off")},
		{Line: "mkdir src && ln -s src link && safegh guard freeze link >out && cd src && safegh guard", Says: scenario.Says("guard: freeze /", "widgets/src\n")},
		{Line: "safegh guard full >out && safegh guard status", Says: scenario.Says("widgets --cap 50")},
		{Line: "safegh guard careful >out && git worktree add -q ../other && cd ../other && safegh guard status", Says: scenario.Says("guard: off")},
		{Line: "safegh guard full >out && safegh guard off >out && safegh guard off && ls ~/.local/share/safegh", Omits: scenario.Says("guard\n")},
		{Name: "outside a checkout", Line: "cd && mkdir -p a/b && cd a && safegh guard careful >out && cd b && safegh guard", Says: scenario.Says("guard: careful")},
		{
			Name: "parallel processes",
			Line: "safegh guard full --cap 7 >out; for i in $(seq 20); do " + call + " >$i.out & done; wait; cat *.out | grep -c call-cap",
			Then: scenario.Prints("13\n"),
		},
		{Line: "safegh guard freeze nowhere", Code: 1, Says: scenario.Says("cannot be found")},
		{Line: "safegh guard freeze README.md", Code: 1, Says: scenario.Says("not a folder")},
		{Line: "safegh guard careful .", Code: 1},
		{Line: "safegh guard freeze --cap 5", Code: 1},
		{Line: "safegh guard full --cap 0", Code: 1},
		{Line: "safegh guard paranoid", Code: 1, Says: scenario.Says("not a mode")},
	})
}
