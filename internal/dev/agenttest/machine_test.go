//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

// A machine is a sandbox with safegh and one agent on its PATH.
type machine struct {
	*sandbox.Sandbox
	t   *testing.T
	bin string
	env []string
}

func newMachine(t *testing.T, a agent) *machine {
	s, err := sandbox.New(filepath.Join(t.TempDir(), "a füll name")) // the home, the checkout and safegh are all in it
	check(t, err)
	t.Cleanup(s.Close)

	m := &machine{Sandbox: s, t: t, bin: filepath.Join(s.Home, ".local", "bin")}
	check(t, os.MkdirAll(m.bin, 0o700))
	for _, name := range []string{"safegh", "safegh-hook"} {
		check(t, os.Symlink(filepath.Join(scratch, "bin", name), filepath.Join(m.bin, name)))
	}
	check(t, os.Symlink(filepath.Join(agentsDir, "node_modules", ".bin", a.name), filepath.Join(m.bin, a.name)))
	path := m.bin + string(os.PathListSeparator) + os.Getenv("PATH")
	m.env = append(s.Env(), "PATH="+path, "SHELL=/bin/bash")
	// Some agents run commands in a login shell, for which /etc/profile resets PATH.
	m.write(".profile", "export PATH='"+strings.ReplaceAll(path, "'", `'\''`)+"'\n")
	return m
}

// installed returns a machine on which a runs the hook, and talks to a model that gives it commands.
func installed(t *testing.T, a agent, commands ...string) (*machine, *model) {
	m, model := newMachine(t, a), startModel(t, a, commands...)
	a.configure(m, model.URL)
	m.install(a)
	return m, model
}

// install runs "safegh install", and does what that leaves to the user.
func (m *machine) install(a agent, flags ...string) {
	advice := m.must("safegh", append([]string{"install", a.name}, flags...)...)
	if a.approve != nil {
		m.says("install", advice, a.advice)
		a.approve(m)
	}
}

func (m *machine) setenv(variables ...string) { m.env = append(m.env, variables...) }

// read returns a file of the home folder.
func (m *machine) read(name string) string {
	m.t.Helper()
	text, err := os.ReadFile(filepath.Join(m.Home, name))
	check(m.t, err)
	return string(text)
}

// write makes or replaces a file in the home folder.
func (m *machine) write(name, text string) {
	m.t.Helper()
	path := filepath.Join(m.Home, name)
	check(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(m.t, os.WriteFile(path, []byte(text), 0o600))
}

// run runs safegh or the agent in the checkout, and logs what it printed.
func (m *machine) run(program string, args ...string) (string, error) {
	m.t.Helper()
	out, err := runOffline(m.Checkout, m.env, filepath.Join(m.bin, program), args...)
	m.t.Logf("$ %s %s\n%s", program, strings.Join(args, " "), out)
	return out, err
}

// must is run for a command that has to succeed.
func (m *machine) must(program string, args ...string) string {
	m.t.Helper()
	out, err := m.run(program, args...)
	if err != nil {
		m.t.Fatalf("%s: %v", program, err)
	}
	return out
}

// says checks that text, which came from source, holds each of wants.
func (m *machine) says(source, text string, wants ...string) {
	m.t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			m.t.Errorf("%s lacks %q:\n%s", source, want, text)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
