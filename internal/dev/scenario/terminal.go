package scenario

import (
	"io"
	"os/exec"

	"github.com/creack/pty"
)

// AtTerminal runs a line on a pseudo-terminal at which input is typed.
func (m *Machine) AtTerminal(line, input string) Result {
	m.T.Helper()
	return m.TypeInto(m.Bash(line), input)
}

// TypeInto is [Machine.AtTerminal] for any command. All its output counts as stdout.
func (m *Machine) TypeInto(cmd *exec.Cmd, input string) Result {
	m.T.Helper()
	terminal, err := pty.Start(cmd)
	Check(m.T, err)
	defer terminal.Close()
	_, err = terminal.WriteString(input)
	Check(m.T, err)
	out, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
	_ = cmd.Wait()
	return Result{Stdout: string(out), Code: cmd.ProcessState.ExitCode()}
}
