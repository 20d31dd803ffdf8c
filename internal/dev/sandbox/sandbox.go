// Package sandbox sets up a scratch machine on which real gh and git can reach
// only a fake GitHub: a home folder, a login as mona, and a checkout of
// acme/widgets. Tests, benchmarks and the demo all begin with [New].
package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

// A Sandbox is one scratch machine with its own fake GitHub.
type Sandbox struct {
	Home     string // holds the XDG folders, in their usual places
	Checkout string // acme/widgets on feature/x, level with origin
	TempDir  string // the TMPDIR of its commands; empty at first
	GH       string // the path of real gh
	GitHub   *fakegithub.Server

	dir    string
	logins map[string]string // token by host
	broker *Broker
	user   *syscall.Credential // nil for this process's own
}

// New builds a sandbox in dir, which the caller removes after Close.
func New(dir string) (*Sandbox, error) {
	gh, err := exec.LookPath("gh")
	if err != nil {
		return nil, fmt.Errorf("the sandbox needs gh, the GitHub CLI, on PATH: %w", err)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	s := &Sandbox{
		Home:     filepath.Join(dir, "home"),
		Checkout: filepath.Join(dir, "widgets"),
		TempDir:  filepath.Join(dir, "tmp"),
		GH:       gh,
		dir:      dir,
		logins:   map[string]string{},
	}
	// The socket lives outside dir, whose path may be too long for one.
	if s.GitHub, err = fakegithub.Start(""); err != nil {
		return nil, err
	}
	if err := s.furnish(); err != nil {
		s.Close()
		return nil, fmt.Errorf("setting up the sandbox: %w", err)
	}
	return s, nil
}

func (s *Sandbox) furnish() error {
	err := errors.Join(
		os.MkdirAll(s.TempDir, 0o700),
		s.writeHomeFile(".gitconfig", gitConfig),
		s.writeHomeFile(".config/gh/config.yml", fmt.Sprintf("version: \"1\"\nhttp_unix_socket: %q\n", s.GitHub.Socket())),
		s.Login(fakegithub.Host, fakegithub.Token),
	)
	if err != nil {
		return err
	}
	return s.makeCheckout()
}

// Close stops the fake GitHub, and the broker if there is one.
func (s *Sandbox) Close() {
	if s.GitHub.Close(); s.broker != nil {
		s.broker.Kill()
		_ = os.RemoveAll(filepath.Dir(s.broker.Socket))
	}
}

// Env returns the whole environment for a command. Only PATH is inherited.
func (s *Sandbox) Env() []string {
	protocols := "file"
	if s.broker != nil {
		protocols += ":git" // which safegh connect sends to the broker
	}
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + s.Home,
		"XDG_CONFIG_HOME=" + filepath.Join(s.Home, ".config"),
		"XDG_CACHE_HOME=" + filepath.Join(s.Home, ".cache"),
		"XDG_DATA_HOME=" + filepath.Join(s.Home, ".local", "share"),
		"XDG_STATE_HOME=" + filepath.Join(s.Home, ".local", "state"),
		"TMPDIR=" + s.TempDir,
		// Without this, gh would find the real session's keyring, or start a bus of its own.
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(s.dir, "no-bus"),
		// And safegh-run would find the real session's systemd.
		"XDG_RUNTIME_DIR=" + filepath.Join(s.dir, "no-runtime"),
		"GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"GH_TELEMETRY=0",
		"GH_NO_UPDATE_NOTIFIER=1",
		"GH_NO_EXTENSION_UPDATE_NOTIFIER=1",
		"GIT_ALLOW_PROTOCOL=" + protocols,
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.dir),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
	}
}

// Command prepares a program to run in the checkout, with the sandbox's environment.
func (s *Sandbox) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = s.Checkout, s.Env()
	if s.user != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	}
	return cmd
}

// Login logs gh in to host as mona with token, or out if token is empty.
func (s *Sandbox) Login(host, token string) error {
	s.logins[host] = token
	var hosts strings.Builder
	for _, host := range slices.Sorted(maps.Keys(s.logins)) {
		if token := s.logins[host]; token != "" {
			fmt.Fprintf(&hosts, hostEntry, host, token)
		}
	}
	return s.writeHomeFile(".config/gh/hosts.yml", hosts.String())
}

const hostEntry = `%s:
    user: mona
    oauth_token: %[2]s
    git_protocol: https
    users:
        mona:
            oauth_token: %[2]s
`

func (s *Sandbox) writeHomeFile(name, content string) error {
	path := filepath.Join(s.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
