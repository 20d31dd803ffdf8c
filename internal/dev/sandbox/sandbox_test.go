package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

func newSandbox(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	// Longer than a socket's path may be.
	s, err := sandbox.New(filepath.Join(t.TempDir(), strings.Repeat("d", 110)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func git(t *testing.T, s *sandbox.Sandbox, args ...string) string {
	t.Helper()
	out, err := s.Git(args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestCheckoutIsCleanAndTracksOrigin(t *testing.T) {
	if got, want := git(t, newSandbox(t), "status", "--short", "--branch"), "## feature/x...origin/feature/x"; got != want {
		t.Errorf("status is %q, want %q", got, want)
	}
}

func TestGitMayUseOnlyLocalPaths(t *testing.T) {
	s := newSandbox(t)
	git(t, s, "remote", "set-url", "origin", "ssh://git.invalid/acme/widgets.git")
	git(t, s, "config", "core.sshCommand", "false")
	if _, err := s.Git("fetch"); err == nil || !strings.Contains(err.Error(), "not allowed") {
		t.Errorf("fetch gave %v, want the transport refused", err)
	}
}

func TestAcceptPushes(t *testing.T) {
	s := newSandbox(t)
	bare, err := s.AcceptPushes()
	if err != nil {
		t.Fatal(err)
	}
	git(t, s, "push", "origin", "HEAD:refs/heads/new")
	if got, want := git(t, s, "-C", bare, "rev-parse", "new"), git(t, s, "rev-parse", "HEAD"); got != want {
		t.Errorf("pushed %s, want %s", got, want)
	}
	if got := git(t, s, "remote", "get-url", "origin"); got != "https://github.com/acme/widgets.git" {
		t.Errorf("fetch URL is %s", got)
	}
}

func TestEnvIsScrubbed(t *testing.T) {
	t.Setenv("GH_TOKEN", "from-outside")
	if env := strings.Join(newSandbox(t).Env(), "\n"); strings.Contains(env, "from-outside") {
		t.Errorf("a token leaked in:\n%s", env)
	}
}

func TestMissingGH(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := sandbox.New(t.TempDir()); err == nil || !strings.Contains(err.Error(), "needs gh") {
		t.Errorf("got %v, want an error that names gh", err)
	}
}
