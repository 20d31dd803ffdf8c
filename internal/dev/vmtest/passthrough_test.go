//go:build vm

package vmtest

import (
	"bufio"
	"strconv"
	"syscall"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestUserStreamsAndStatusPassThrough(t *testing.T) {
	a := newAgent(t)
	want := scenario.Result{Stdout: "in\x00put", Stderr: "err\n", Code: 42}
	equal(t, "result", a.run(`printf 'in\0put' | safegh-run -c 'cat; echo err >&2; echo extra >&3; exit 42' 3>third`), want)
	equal(t, "descriptor 3", a.read("third"), "extra")
	equal(t, "open descriptors", a.must("safegh-run -- ls /proc/self/fd"), a.must("ls /proc/self/fd"))
	equal(t, "children", a.must(`safegh-run -c 'read pids </proc/$$/task/$$/children; echo $pids'`), "")
	equal(t, "ignored signals", a.must("nohup safegh-run -- grep SigIgn /proc/self/status"), a.must("nohup grep SigIgn /proc/self/status"))
	equal(t, "terminal", a.must(`script -qec "safegh-run -c 'test -t 0 -a -t 1 -a -t 2 && echo yes >/dev/tty'" /dev/null`), "yes")
	holds(t,
		a.must(`(until test -e up; do sleep 0.1; done; printf '\3') | SHELL=/bin/bash script -qec "safegh-run -c 'trap \"echo interrupted; exit\" INT; : >up; `+
			`for i in {1..30}; do sleep 1; done'" /dev/null; true`),
		"interrupted")
}

func TestUserSignalsPassThrough(t *testing.T) {
	a := newAgent(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGKILL} {
		cmd := a.command("/opt/safegh-run", "--", "sh", "-c", "echo $$; exec sleep 600")
		output, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		pid, err := bufio.NewReader(output).ReadString('\n')
		check(t, err)
		equal(t, "the command's process", pid, strconv.Itoa(cmd.Process.Pid)+"\n")
		check(t, cmd.Process.Signal(signal))
		_ = cmd.Wait() // its status says how it ended
		equal(t, "the cause of death", cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(), signal)
	}
}
