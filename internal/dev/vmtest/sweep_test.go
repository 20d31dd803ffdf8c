//go:build vm

package vmtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUserSweepLeavesNoShim(t *testing.T) {
	for name, sweep := range map[string]func(*agent){
		"at SessionEnd": (*agent).sendSessionEnd,
		"by hand":       func(a *agent) { a.die(); holds(a.t, a.must("safegh sweep"), "63 × sleep", "stopped") },
	} {
		t.Run(name, func(t *testing.T) {
			a, live := newAgent(t, "tasks = 64"), newAgent(t)
			bystanders := live.leave(3)
			a.write("shim", lingeringShim)
			a.must("safegh-run -- ./shim 1 >/dev/null 2>stderr &")
			eventually(t, "the cap was named", func() bool { return strings.Contains(a.read("stderr"), "safegh-run: the task cap of 64 was hit") })
			// The last one ends when it cannot fork.
			eventually(t, "63 shims slept", func() bool { return sleeping(a.shims()) == 63 })
			equal(t, "shims", len(a.shims()), 64)
			slice := filepath.Dir(cgroupOf(a.shims()[0]))

			sweep(a)
			equal(t, "survivors", len(living(a.shims())), 0)
			equal(t, "processes of the live session", len(living(bystanders)), 3)
			holds(t, a.must("safegh log"), "63 × sleep")
			eventually(t, "the session's slice was gone", func() bool { _, err := os.Stat(slice); return err != nil })
		})
	}
}

func sleeping(pids []string) (n int) {
	for _, pid := range living(pids) {
		if read("/proc/"+pid+"/comm") == "sleep" {
			n++
		}
	}
	return n
}

func TestUserSweepSparesALiveSession(t *testing.T) {
	a := newAgent(t)
	left := a.leave(3)
	for _, s := range []*shell{a.shell, newShell(t)} {
		holds(t, s.must("safegh sweep"), "No ended session")
	}
	newAgent(t).sendSessionEnd()
	// In a sandbox, the agent's process cannot be seen.
	newShell(t).must("unshare --map-current-user --pid --fork --mount-proc sh -c 'safegh-run -c \"sleep 600 &\"; safegh sweep'")
	equal(t, "survivors", len(living(left)), 3)
}

func TestUserSweepOnlyReportsWhatIsOutsideAScope(t *testing.T) {
	a := newAgent(t)
	stray := a.must("sleep 600 >/dev/null 2>&1 & echo $!")
	defer a.must("kill " + stray)
	a.sendSessionEnd()
	equal(t, "survivors", len(living([]string{stray})), 1)
	holds(t, a.must("safegh log"), "kill "+stray)
}

func TestUserSweepFollowsAWholeAgent(t *testing.T) {
	s := newShell(t)
	s.write("agent", `safegh-run -c 'sleep 600 >/dev/null 2>&1 & echo $!' >left; read end <fifo`)
	s.must("mkfifo fifo")
	whole := s.command("/opt/safegh-run", "--", "sh", "agent")
	check(t, whole.Start())
	eventually(t, "the agent ran its command", func() bool { return s.read("left") != "" })
	left := []string{s.read("left")}
	s.must("safegh sweep")
	equal(t, "survivors while it runs", len(living(left)), 1)

	s.must("echo >fifo")
	check(t, whole.Wait())
	s.must("safegh sweep")
	equal(t, "survivors after it", len(living(left)), 0)
}
