package held_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestAnAgentAtATerminalAnswersOnlyByWithdrawing(t *testing.T) {
	const agent, other = "CLAUDE_CODE_SESSION_ID=s1 ", "CLAUDE_CODE_SESSION_ID=s2 "
	m := scenario.NewMachine(t)
	id := hold(m, agent+comment)
	scenario.ExpectText(t, m.AtTerminal(agent+"safegh inbox", "y\n").Stdout, id, "![y]es")
	scenario.ExpectText(t, m.AtTerminal(agent+"safegh inbox approve "+id, "y\n").Stdout, "refused (self-grant)")
	m.Expect(other+"safegh inbox reject "+id, 3, "self-grant")
	m.Expect("CLAUDECODE=1 safegh inbox reject "+id, 3, "self-grant")
	m.Must(agent + "safegh inbox reject " + id)
	m.Expect("safegh inbox wait "+id, 3, "withdrawn by its agent", "!by the user")
	arrived(m, "")
}

func TestALiveTitleIsNotKept(t *testing.T) {
	const key = "ghp_Zq8LmN4vXc7RtY2wKb9HsD3fGj6PaE1uVo5i"
	m := scenario.NewMachine(t)
	m.GitHub.Issue(foreign, 1).Set("title", "Use "+key)
	id := hold(m, "safegh issue edit 1 -R stranger/widgets --title 'A clean title'")
	m.Expect("safegh inbox show "+id, 0, `"Use `, "!"+key)
	m.GitHub.Issue(foreign, 1).Set("title", "Try "+key)
	approve(m, id, 3, "the title of", "!"+key)
	m.Expect("! grep -rq "+key+" ~/.local/state", 0)
}

func TestAnAnswerIsLoggedAndNamedToARepeat(t *testing.T) {
	m := scenario.NewMachine(t)
	first := hold(m, comment)
	m.Must("safegh inbox reject " + first + " --reason 'Not there.'")
	m.Expect("safegh log -L 1", 0, first+" was rejected by the user: Not there.")
	m.Expect(comment, 3, first+" was rejected by the user: Not there.")
	second := hold(m, comment)
	approve(m, second, 0, "earlier:  "+first)
	m.Expect(comment, 3, second+" was sent: https://", "!"+first)
	m.Expect("safegh issue comment 1 -R stranger/widgets --body 'It works on amd64.'", 3, "!It repeats")
}
