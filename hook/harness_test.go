package hook_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/dev/sandbox"
)

// A place is a linked worktree on feature/x, in a sandbox whose environment
// has replaced the test's own. So tests that use one do not run in parallel.
type place struct {
	*sandbox.Sandbox
	t       *testing.T
	dir     string
	session string
}

func newPlace(t *testing.T) *place {
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	root = filepath.Join(root, "a füll name")
	s, err := sandbox.New(root)
	check(t, err)
	t.Cleanup(s.Close)
	setEnvironment(t, s.Env()...)
	// go-gh reads gh's configuration once in a process's life.
	once := config.Read
	t.Cleanup(func() { config.Read = once })
	config.Read = func(*config.Config) (*config.Config, error) {
		general, err := os.ReadFile(filepath.Join(config.ConfigDir(), "config.yml"))
		hosts, hostsErr := os.ReadFile(filepath.Join(config.ConfigDir(), "hosts.yml"))
		return config.ReadFromString(string(general) + "\nhosts:\n " + strings.ReplaceAll(string(hosts), "\n", "\n ")), errors.Join(err, hostsErr)
	}
	p := &place{Sandbox: s, t: t, dir: filepath.Join(root, "work"), session: "one"}
	p.git("remote", "add", "upstream", "https://github.com/stranger/widgets.git")
	p.git("switch", "--quiet", "main")
	p.git("worktree", "add", "--quiet", p.dir, "feature/x")
	return p
}

// setEnvironment replaces the whole environment until the test ends.
func setEnvironment(t testing.TB, env ...string) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
		check(t, os.Unsetenv(name))
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func (p *place) git(args ...string) {
	p.t.Helper()
	_, err := p.Git(args...)
	check(p.t, err)
}

// path is in the home folder if name starts with ~/, else in the worktree.
func (p *place) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(p.Home, rest)
	}
	return filepath.Join(p.dir, name)
}

func (p *place) write(name, text string) {
	p.t.Helper()
	check(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	check(p.t, os.WriteFile(p.path(name), []byte(text), 0o600))
}

func (p *place) policy(text string) { p.write("~/.config/safegh/policy.toml", text) }

type object = map[string]any

// An answer is what the hook told Claude Code. The zero value is no opinion.
type answer struct{ verdict, rule, text string }

var ruleName = regexp.MustCompile(`^safegh: (?:refused|warning) \(([a-z-]+)\): \S`)

func (p *place) send(agent string, payload object) string {
	p.t.Helper()
	in, err := json.Marshal(payload)
	check(p.t, err)
	var out strings.Builder
	check(p.t, hook.Run(agent, "", bytes.NewReader(in), &out))
	return out.String()
}

func (p *place) tool(name string, input object) answer {
	p.t.Helper()
	out := p.send("claude", object{
		"hook_event_name": "PreToolUse", "permission_mode": "default", "session_id": p.session, "cwd": p.dir, "tool_name": name, "tool_input": input,
	})
	if out == "" {
		return answer{}
	}
	var said struct {
		SystemMessage      string
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	check(p.t, json.Unmarshal([]byte(out), &said))
	a := answer{verdict: said.HookSpecificOutput.PermissionDecision, text: said.HookSpecificOutput.PermissionDecisionReason}
	if a.verdict == "" {
		a.verdict, a.text = "warn", said.SystemMessage
	}
	match := ruleName.FindStringSubmatch(a.text)
	if match == nil {
		p.t.Fatalf("the reason does not start as reasons do: %q", a.text)
	}
	a.rule = match[1]
	return a
}

func (p *place) shell(line string) answer {
	p.t.Helper()
	return p.tool("Bash", object{"command": line})
}

// expect checks an answer against "pass", a rule that denies, or "VERDICT RULE".
func (p *place) expect(want, what string, a answer, says ...string) {
	p.t.Helper()
	got := strings.TrimPrefix(a.verdict+" "+a.rule, "deny ")
	if a == (answer{}) {
		got = "pass"
	}
	if what = what[:min(len(what), 400)]; got != want {
		p.t.Errorf("got %s, want %s: %s\n%s", got, want, what, a.text)
	}
	if a.verdict == "deny" && !strings.Contains(a.text, "\n  ") {
		p.t.Errorf("no hint for %s\n%s", what, a.text)
	}
	for _, text := range says {
		if !strings.Contains(a.text, text) {
			p.t.Errorf("the answer to %s lacks %q:\n%s", what, text, a.text)
		}
	}
}

// lines expects the same of each shell line.
func (p *place) lines(want string, lines ...string) {
	p.t.Helper()
	for _, line := range lines {
		p.expect(want, line, p.shell(line))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
