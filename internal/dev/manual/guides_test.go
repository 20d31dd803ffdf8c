package manual_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

// inAFork leaves the remotes as `gh repo fork --clone` does.
func inAFork(m *scenario.Machine) {
	m.Must(`git remote set-url origin https://github.com/mona/widgets.git
		git remote add upstream https://github.com/stranger/widgets.git`)
}

// Each safegh command that a guide has its reader type succeeds, in the page's order.
// Those of the sandbox guide need a second terminal, and the broker's own tests cover them.
func TestCommandsInTheGuides(t *testing.T) {
	for name, stage := range map[string]func(*scenario.Machine){
		"own-repositories": func(*scenario.Machine) {},
		"contributor":      inAFork,
		"overnight":        afterASession,
		"team":             func(m *scenario.Machine) { m.Must("mkdir ~/.claude") },
	} {
		t.Run(name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			stage(m)
			lines := typedLines(manual(t)["docs/guides/"+name+".md"])
			if len(lines) == 0 {
				t.Fatal("the guide has no commands")
			}
			for _, line := range lines {
				if r := m.AtTerminal(line, "y\n"); r.Code != 0 {
					t.Fatalf("%s\n%s", line, r)
				}
			}
		})
	}
}

func afterASession(m *scenario.Machine) {
	m.Must("CLAUDE_CODE_SESSION_ID=3f2b8c1e " + scenario.Comment)
}

// typedLines returns the safegh commands in a page's shell blocks.
func typedLines(page string) (lines []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[2]) {
			if block[1] == "sh" && strings.HasPrefix(line, "safegh ") {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
