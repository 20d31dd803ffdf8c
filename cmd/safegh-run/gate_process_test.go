package main_test

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	// waitFor defines a function that waits up to 20 seconds for a test to hold.
	waitFor = `wait_for() { for _ in $(seq 400); do eval "$1" && return; sleep 0.05; done; echo "never: $1"; exit 1; }; `
	// findDoor sets $door, in the command of a run.
	findDoor = `door=$(ps -A -o pid= -o ppid= -o args= | awk -v run=$PPID '$2 == run && $3 == "safegh-door" { print $1 }'); `
	isGone   = `gone() { case $(ps -o stat= -p "$1") in "" | Z*) ;; *) false ;; esac; }; `
)

func TestGatePassesEverythingThrough(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{
			Line: `echo in | safegh-run --gate -- sh -c 'cat; echo err >&2; echo three >&3; exit 7' 3>&1`,
			Code: 7, Says: scenario.Says("in\nthree\nerr\n"), Omits: scenario.Says("safegh"),
		},
		{Line: "safegh-run --gate -- no-such-program", Code: 127, Says: scenario.Says("no-such-program")},
		{Line: "safegh-run --gate", Code: 125, Says: scenario.Says("usage")},
		{Name: "nohup", Line: `trap '' HUP; safegh-run --gate -- sh -c 'kill -HUP $PPID $$; echo alive'`, Then: scenario.Prints("alive\n")},
		{
			Name: "a signal",
			Line: waitFor + gated(`trap 'echo got; exit 9' USR1; touch ready; for _ in $(seq 400); do sleep 0.05; done`) +
				` & wait_for 'test -e ready'; kill -USR1 $!; wait $!`,
			Code: 9, Then: scenario.Prints("got\n"),
		},
		{
			Name: "nothing is left",
			Line: isGone + gated(findDoor+`echo "$door" >door; echo "$SAFEGH_GATE" >folder; test -n "$door" -a -d "$SAFEGH_GATE"`) +
				` && gone "$(cat door)" && test ! -e "$(cat folder)"`,
		},
		{
			Name: "the door dies",
			Line: gated(waitFor+isGone+findDoor+`echo "$SAFEGH_GATE" >folder; kill -9 "$door"; wait_for 'gone "$door"'; `+
				comment("acme", "$GH_TOKEN")+" || "+scenario.Comment+" || echo neither") + ` && test ! -e "$(cat folder)"`,
			Says: scenario.Says("neither", "the gate has ended"),
		},
		{
			Name:  "no door, no command",
			Line:  `cp "$(command -v safegh-run)" alone && PATH=/usr/bin:/bin:/nowhere alone/safegh-run --gate -- echo ran`,
			Setup: func(m *scenario.Machine) { m.Write("alone/safegh", "#!/bin/sh\nexit 1") },
			Code:  125, Says: scenario.Says("was not run"), Omits: scenario.Says("ran\n"),
		},
	})
}

func TestGateDiesAsItsCommandDid(t *testing.T) {
	m := scenario.NewMachine(t)
	for name, sig := range map[string]syscall.Signal{"TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL, "USR1": syscall.SIGUSR1, "SEGV": syscall.SIGSEGV} {
		cmd := m.Bash("ulimit -c 0; exec " + gated("kill -"+name+" $$"))
		_ = cmd.Run()
		if status := cmd.ProcessState.Sys().(syscall.WaitStatus); !status.Signaled() || status.Signal() != sig {
			t.Errorf("after SIG%s: %v", name, cmd.ProcessState)
		}
	}
}

func TestKilledGateLeavesNothing(t *testing.T) {
	line := waitFor + isGone + gated(findDoor+`echo "$door $$ $SAFEGH_GATE" >state; exec sleep 30`) +
		` & wait_for 'test -s state'; read -r door command folder <state; kill -9 $!; wait_for 'gone "$door"'; test ! -e "$folder" || exit; `
	if runtime.GOOS == "linux" {
		line += `wait_for 'gone "$command"'`
	} else {
		line += `kill "$command"`
	}
	scenario.NewMachine(t).Must(line)
}

// atPrompt runs a line at a terminal. It returns that, and a function that reads on to a line which ends with a text.
func atPrompt(m *scenario.Machine, line string) (*os.File, func(string) string) {
	cmd := m.Bash(line)
	terminal, err := pty.Start(cmd)
	scenario.Check(m.T, err)
	m.T.Cleanup(func() { _, _ = terminal.Close(), cmd.Wait() })
	lines := bufio.NewScanner(terminal)
	return terminal, func(end string) (read string) {
		for lines.Scan() {
			if read += lines.Text() + "\n"; strings.HasSuffix(lines.Text(), end) {
				return read
			}
		}
		m.T.Fatalf("no %q in\n%s", end, read)
		return ""
	}
}

func TestGateDeliversCtrlCOnce(t *testing.T) {
	// The second signal goes to safegh-run alone, and is passed on after any copy of the first.
	script := `n=0; trap 'n=$((n + 1)); echo interrupted' INT; trap 'echo "$n in all"; exit' TERM; echo ready
		for ((i = 0; i < 400; i++)); do sleep 0.05; if [ $n = 1 -a ! -e sent ]; then touch sent; sleep 0.5; kill $PPID; fi; done`
	terminal, readTo := atPrompt(scenario.NewMachine(t), "exec "+gated(script))
	readTo("ready")
	_, _ = io.WriteString(terminal, "\x03")
	scenario.ExpectText(t, readTo("in all"), "1 in all")
}

func TestGateStopsAndGoesOn(t *testing.T) {
	line := "set -m; " + gated(`echo ready; read -r -t 20 word; echo "got $word"`) + "; echo stopped; fg; echo ended $?"
	terminal, readTo := atPrompt(scenario.NewMachine(t), line)
	readTo("ready")
	_, _ = io.WriteString(terminal, "\x1a")
	readTo("stopped")
	_, _ = io.WriteString(terminal, "it\n")
	scenario.ExpectText(t, readTo("ended 0"), "got it")
}
