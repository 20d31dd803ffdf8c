//go:build vm

package vmtest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	// Each shim notes its process and calls itself, at most 300 deep. This one waits for the call.
	waitingShim = `#!/bin/sh
echo $$ >>pids
[ "$1" -ge 300 ] || "$0" $(($1 + 1))
exit
`
	// This one stays behind, and has to be killed.
	lingeringShim = `#!/bin/sh
echo $$ >>pids
trap '' TERM
[ "$1" -ge 300 ] || "$0" $(($1 + 1)) &
exec sleep 600
`
	hog = "dd if=/dev/zero of=/dev/null bs=200M count=1 status=none"
)

func (a *agent) shims() []string { return strings.Fields(a.read("pids")) }

// depth runs the waiting shim after the words in front, and returns how many of it there were.
func (a *agent) depth(front string) (int, scenario.Result) {
	a.write("shim", waitingShim)
	a.write("pids", "")
	r := a.run(front + " ./shim 1")
	return len(a.shims()), r
}

func TestUserShimStopsAtTheTaskCap(t *testing.T) {
	for name, c := range map[string]struct{ policy, flags string }{"flag": {"", "--tasks 64"}, "policy": {"tasks = 64", ""}} {
		t.Run(name, func(t *testing.T) {
			n, r := newAgent(t, c.policy).depth("safegh-run " + c.flags + " --")
			equal(t, "shims", n, 64)
			equal(t, "lines about the cap in "+r.String(), strings.Count(r.Stderr, "safegh-run: the task cap of 64 was hit"), 1)
		})
	}
}

func TestUserDefaultCaps(t *testing.T) {
	a := newAgent(t)
	slice := filepath.Dir(cgroupOf(a.leave(1)[0]))
	equal(t, "tasks", read(slice+"/pids.max"), "8192")
	equal(t, "swap", read(slice+"/memory.swap.max"), "0")
	equal(t, "memory", read(slice+"/memory.max"), shareOfRAM(t, 25))
}

// shareOfRAM is in bytes, and whole pages.
func shareOfRAM(t *testing.T, percent int) string {
	kB, err := strconv.Atoi(strings.Fields(read("/proc/meminfo"))[1])
	check(t, err)
	return strconv.Itoa(kB * 1024 / os.Getpagesize() * percent / 100 * os.Getpagesize())
}

func TestUserCapsStayOnTheBackground(t *testing.T) {
	a := newAgent(t)
	a.write("shim", waitingShim)
	a.write("later", "read go <fifo; ./shim 1; echo >done")
	a.must(`mkfifo fifo; safegh-run --tasks 64 -c 'setsid sh later >/dev/null 2>&1 &'`)
	a.must("echo >fifo")
	eventually(t, "the shim ended", func() bool { return a.run("test -e done").Code == 0 })
	equal(t, "shims beside their shell", len(a.shims()), 63)
}

func TestUserHogIsKilledAlone(t *testing.T) {
	for name, c := range map[string]struct{ policy, flags string }{"flag": {"", "--memory 64M"}, "policy": {`memory = "64M"`, ""}} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, c.policy)
			others := a.leave(2)
			// systemd takes a moment to act on a kill, if it is going to.
			r := a.run("safegh-run " + c.flags + " -c 'sleep 600 & " + hog + "; echo hog $?; sleep 2; kill $! && echo neighbour lived'")
			equal(t, "output", r.Stdout, "hog 137\nneighbour lived\n")
			holds(t, r.Stderr, "safegh-run: the memory cap of 64MiB was hit")
			equal(t, "survivors from another run", len(living(others)), 2)

			r = a.run("safegh-run " + c.flags + " -- " + hog)
			equal(t, "exit status", r.Code, 137)
			holds(t, r.Stderr, "safegh-run: the memory cap of 64MiB was hit")
		})
	}
	newAgent(t).must("safegh-run -- " + hog) // it fits under the default
}

func TestUserRunsOfASessionShareTheTotal(t *testing.T) {
	a := newAgent(t, "tasks = 64")
	a.leave(40)
	n, r := a.depth("safegh-run --")
	equal(t, "shims beside 40 sleepers", n, 24)
	holds(t, r.Stderr, "the task cap of 64 was hit")

	n, _ = newAgent(t, "tasks = 64").depth("safegh-run --")
	equal(t, "shims in another session", n, 64)
}

func TestUserInnerRunCannotRaiseTheTotal(t *testing.T) {
	for name, c := range map[string]struct{ policy, outer, inner string }{
		"by a flag":             {"tasks = 64", "", "safegh-run --tasks 500"},
		"past an outer flag":    {"", "--tasks 64", "safegh-run"},
		"as another session":    {"tasks = 64", "", "env CLAUDE_CODE_SESSION_ID=inner safegh-run"},
		"with another policy":   {"tasks = 64", "", "env XDG_CONFIG_HOME=/nowhere safegh-run"},
		"with no variable left": {"tasks = 64", "", "env -i HOME=$HOME/inner PATH=$PATH safegh-run"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, c.policy)
			a.write("outer", `for i in $(seq 30); do sleep 600 >/dev/null 2>&1 & done; exec "$@"`)
			n, r := a.depth("safegh-run " + c.outer + " -- sh outer " + c.inner + " --")
			// What the inner run starts for itself counts too.
			if n < 24 || n > 34 {
				t.Errorf("%d shims beside 30 sleepers, under a total of 64\n%s", n, r)
			}
			holds(t, r.Stderr, "the task cap of 64 was hit")
		})
	}
}

func TestUserRunInAFullSessionIsStillCapped(t *testing.T) {
	a := newAgent(t, "tasks = 20")
	a.leave(19)
	n, r := a.depth("safegh-run --")
	equal(t, "shims, with "+r.String(), n, 1)
	holds(t, r.Stderr, "the task cap of 20 was hit")
}

func TestUserRunsStartSideBySide(t *testing.T) {
	a := newAgent(t, "tasks = 200")
	// The session's slice comes and goes between them.
	a.write("total", `cat "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)/../pids.max"`)
	out := a.must("for i in 1 2 3 4; do (for j in 1 2 3 4 5 6; do safegh-run -- sh total; done) & done; wait")
	equal(t, "totals", out+"\n", strings.Repeat("200\n", 24))
}

func TestUserBareSliceGetsTheTotal(t *testing.T) {
	a := newAgent(t, "tasks = 64")
	slice := filepath.Dir(cgroups + strings.TrimPrefix(a.must("safegh-run -- cat /proc/self/cgroup"), "0::"))
	eventually(t, "the slice was gone", func() bool { return read(slice+"/pids.max") == "" })
	a.must("systemctl --user start " + filepath.Base(slice))
	a.leave(1)
	equal(t, "the total", read(slice+"/pids.max"), "64")
}

func TestUserEndedRunsLeaveNoUnit(t *testing.T) {
	s := newShell(t)
	s.must("for i in 1 2 3; do safegh-run true; safegh-run --tasks 99 safegh-run --tasks 50 true; done")
	eventually(t, "the units were gone", func() bool { return s.must("systemctl --user list-units --all --no-legend 'safegh-*'") == "" })
}

func TestUserFallsBackOnTheRlimit(t *testing.T) {
	a := newAgent(t)
	a.must(`mkdir -p run/systemd; touch run/systemd/private`)
	n, r := a.depth("XDG_RUNTIME_DIR=$PWD/run safegh-run --tasks 64 --")
	if n < 32 || n > 100 {
		t.Errorf("%d shims under an rlimit of 64 more tasks", n)
	}
	equal(t, "warnings in "+r.String(), strings.Count(r.Stderr, "safegh-run: warning: only the number of processes is capped"), 1)
}

func TestUserDoctorNamesTheScope(t *testing.T) {
	holds(t, newAgent(t, "tasks = 64").run("safegh doctor").Stdout, "a systemd scope", "64 tasks")
}
