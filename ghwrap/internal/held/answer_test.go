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
