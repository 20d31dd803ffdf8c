//go:build vm

package vmtest

import (
	"strings"
	"testing"
)

// stopWatcher makes the next run the one that has to start it.
func (s *shell) stopWatcher() {
	s.t.Helper()
	s.must("safegh-run true")
	eventually(s.t, "no watcher was left", func() bool {
		s.must("systemctl --user stop 'safegh_watcher_*.scope'")
		return s.must("ps -o stat= -C safegh-run | grep -v Z; true") == ""
	})
}

func TestUserFirstRunStartsTheWatcher(t *testing.T) {
	a := newAgent(t, "tasks = 64")
	a.stopWatcher()
	n, r := a.depth("flock lock safegh-run --")
	equal(t, "shims", n, 64)
	holds(t, r.Stderr, "the task cap of 64 was hit")
	a.must("flock --nonblock lock true") // the watcher has not kept the caller's descriptor

	a.must("safegh-run true")
	watchers := living(strings.Fields(a.must("pgrep -x safegh-run")))
	equal(t, "watchers", len(watchers), 1)
	holds(t, cgroupOf(watchers[0]), "/safegh_watcher_")
}

func TestUserLineNamesTheCapThatWasHit(t *testing.T) {
	a := newAgent(t, "tasks = 64")
	a.leave(40)
	a.write("shim", lingeringShim)
	a.must("safegh-run --tasks 50 -- ./shim 1 >/dev/null 2>stderr &")
	eventually(t, "a cap was named", func() bool { return strings.Contains(a.read("stderr"), "safegh-run:") })
	holds(t, a.read("stderr"), "the task cap of 64 was hit")
}

func TestUserLineComesAfterTheScopeHasGone(t *testing.T) {
	a := newAgent(t, `memory = "64M"`, "tasks = 20")
	late := func(command string) string {
		return a.run(`safegh-run true; pkill -STOP -x safegh-run; safegh-run -- ` + command + `; sleep 2; pkill -CONT -x safegh-run`).Stderr
	}
	holds(t, late(hog), "the memory cap of 64MiB was hit")
	equal(t, "stderr of a run that lost nothing", late("true"), "")

	const forks = `sh -c '/bin/true; :'`
	a.leave(18)
	equal(t, "stderr of a run that had just enough room", late(forks), "")
	a.leave(1)
	holds(t, late(forks), "the task cap of 20 was hit")
}

func TestUserLineGoesOnlyToTheRunThatLostAProcess(t *testing.T) {
	a := newAgent(t, `memory = "64M"`)
	a.must("mkfifo fifo; safegh-run -c ': >up; read end <fifo; : >done' >/dev/null 2>stderr &")
	eventually(t, "the other run began", func() bool { return a.run("test -e up").Code == 0 })
	holds(t, a.run("safegh-run -- "+hog).Stderr, "the memory cap of 64MiB was hit")
	a.must("echo >fifo")
	eventually(t, "the other run ended", func() bool { return a.run("test -e done").Code == 0 })
	equal(t, "the other run's stderr", a.read("stderr"), "")
}
