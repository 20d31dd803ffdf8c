//go:build vm

package vmtest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const cgroups = "/sys/fs/cgroup"

// A shell runs lines in a scratch home.
type shell struct {
	t    *testing.T
	home string
	env  []string
}

func newShell(t *testing.T) *shell {
	home := t.TempDir()
	return &shell{t, home, []string{"HOME=" + home, "PATH=/opt:/usr/bin:/usr/sbin", "XDG_RUNTIME_DIR=" + os.Getenv("XDG_RUNTIME_DIR")}}
}

func (s *shell) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.home, s.env
	return cmd
}

func (s *shell) run(line string) scenario.Result {
	s.t.Helper()
	return scenario.Capture(s.t, s.command("sh", "-c", line))
}

// must runs a line that has to succeed with nothing on stderr, and returns its output.
func (s *shell) must(line string) string {
	s.t.Helper()
	r := s.run(line)
	if r.Code != 0 || r.Stderr != "" {
		s.t.Fatalf("%s\n%s", line, r)
	}
	return strings.TrimSpace(r.Stdout)
}

func (s *shell) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.home, name)
	check(s.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
}

// read returns "" for a file that is not there yet.
func (s *shell) read(name string) string { return read(filepath.Join(s.home, name)) }

// An agent is a shell whose environment names a live session, as Claude Code's does.
type agent struct {
	*shell
	id      string
	process *exec.Cmd
}

// newAgent takes the lines of the policy's [run] table.
func newAgent(t *testing.T, caps ...string) *agent {
	a := &agent{newShell(t), rand.Text(), exec.Command("sleep", "600")}
	check(t, a.process.Start())
	a.env = append(a.env, "CLAUDE_CODE_SESSION_ID="+a.id, "CLAUDE_PID="+strconv.Itoa(a.process.Process.Pid))
	a.write(".config/safegh/policy.toml", "[run]\n"+strings.Join(caps, "\n"))
	t.Cleanup(func() { a.die(); a.run("safegh sweep") })
	return a
}

// die ends the agent as a crash does, with no event for the hook.
func (a *agent) die() {
	_ = a.process.Process.Kill() // it may be dead already
	_ = a.process.Wait()
}

func (a *agent) sendSessionEnd() {
	a.t.Helper()
	a.must(fmt.Sprintf(`echo '{"hook_event_name":"SessionEnd","session_id":%q,"cwd":%q,"reason":"other"}' | safegh hook claude`, a.id, a.home))
}

// leave starts n sleepers in the background of one run, and returns their process IDs once the run has ended.
func (a *agent) leave(n int) []string {
	a.t.Helper()
	return strings.Fields(a.must(fmt.Sprintf(`safegh-run -c 'for i in {1..%d}; do sleep 600 >/dev/null 2>&1 & echo $!; done'`, n)))
}

func read(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

func cgroupOf(pid string) string {
	return cgroups + strings.TrimPrefix(read("/proc/"+pid+"/cgroup"), "0::")
}

// living leaves out the processes that have ended, reaped or not.
func living(pids []string) []string {
	return slices.DeleteFunc(slices.Clone(pids), func(pid string) bool {
		stat := read("/proc/" + pid + "/stat")
		return stat == "" || strings.Contains(stat, ") Z ")
	})
}

// eventually waits for something that another process does in its own time.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
