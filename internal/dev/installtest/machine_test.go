package installtest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

const moduleRoot = "../../.."

// A machine is a sandbox whose shell lines have $ROOT, the prefix under test, first on PATH.
type machine struct {
	*sandbox.Sandbox
	t    *testing.T
	root string
	env  []string
}

// newMachine takes a prefix that is relative to the home folder, unless it is absolute.
func newMachine(t *testing.T, root string) *machine {
	s, err := sandbox.New(t.TempDir())
	check(t, err)
	t.Cleanup(s.Close)
	if !filepath.IsAbs(root) {
		root = filepath.Join(s.Home, root)
	}
	return &machine{s, t, root, []string{"ROOT=" + root, "PATH=" + root + "/bin:" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}}
}

// run gives a line its arguments as $1 and so on, and returns all that it prints.
func (m *machine) run(line string, args ...string) (string, error) {
	cmd := m.Command("bash", append([]string{"-ec", line, "bash"}, args...)...)
	cmd.Env = append(cmd.Env, m.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m *machine) must(line string, args ...string) string {
	m.t.Helper()
	out, err := m.run(line, args...)
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

func (m *machine) expect(out string, texts ...string) {
	m.t.Helper()
	for _, text := range texts {
		if !strings.Contains(out, text) {
			m.t.Errorf("no %q in\n%s", text, out)
		}
	}
}

// doesItsJob has the installed programs answer a thread, and refuse a write to a stranger.
func (m *machine) doesItsJob() {
	m.t.Helper()
	m.expect(m.must("command -v safegh safegh-run"), m.root+"/bin/safegh\n", m.root+"/bin/safegh-run\n")
	m.expect(m.must(`safegh pr reply 7 --match "nil dereference" --body "Guarded now."`), "replied https://github.com/acme/widgets/pull/7#")
	m.expect(m.must(`echo '{"tool_name": "Bash", "tool_input": {"command": "git push -f"}}' | safegh-hook claude`), "refused (force-push)")
	for _, gh := range []string{"safegh", "safegh-run -- gh"} {
		m.expect(m.must(gh+` issue comment 1 -R stranger/widgets --body "Fixed upstream." || echo exit $?`), "refused (foreign-owner)", "exit 3")
	}
	if w := m.GitHub.Writes(); len(w) != 1 || w[0].Mutation != "addPullRequestReviewThreadReply" || w[0].Input["body"] != "Guarded now." {
		m.t.Errorf("want only the reply, and these arrived: %+v", w)
	}
}

// files returns the mode of each file below dir, by its path from there.
func files(t *testing.T, dir string) map[string]fs.FileMode {
	t.Helper()
	modes := map[string]fs.FileMode{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			modes[path] = info.Mode()
		}
		return err
	}))
	return modes
}

// holds checks that prefix has the programs and the named files, and that anyone can use all that it has.
func holds(t *testing.T, prefix string, names ...string) {
	t.Helper()
	modes := files(t, prefix)
	for _, name := range append(names, "bin/safegh", "bin/safegh-hook", "bin/safegh-run",
		"share/bash-completion/completions/safegh", "share/fish/vendor_completions.d/safegh.fish") {
		if _, ok := modes[name]; !ok {
			t.Errorf("%s has no %s", prefix, name)
		}
	}
	for name, mode := range modes {
		want := fs.FileMode(0o644)
		if strings.HasPrefix(name, "bin/") {
			want = 0o755
		}
		if mode != want {
			t.Errorf("%s has mode %v, want %v", name, mode, want)
		}
	}
}

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program + " is not on PATH")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
