package connect

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/config"
	"golang.org/x/sys/unix"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/secrets"
	"github.com/safegh/safegh/internal/xdg"
)

// A Flaw is a way around the broker or an obstacle on the way to it, and how to mend that.
type Flaw struct{ Problem, Fix string }

// tokenVariables are those that gh reads a token from.
var tokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}

// Leaks looks for what this user could use to reach GitHub without the broker. It sends nothing to GitHub.
func Leaks(ctx context.Context, info Info) []Flaw {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var leaks []Flaw
	add := func(fix, format string, args ...any) { leaks = append(leaks, Flaw{fmt.Sprintf(format, args...), fix}) }

	const apart = "Run the broker as another user, or outside this container, with files that only it can read."
	if isVisible(info.PID) && (os.Getuid() == info.UID || os.Getuid() == 0) {
		add(apart, "this user can read the broker's memory, and so its token")
	}
	// In a container the same path can be this user's own file, which the broker does not read.
	if info.Policy != policy.Path() && canChange(info.Policy) {
		add(apart, "this user can change the broker's policy, %s", info.Policy)
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isGhsToken := slices.Contains(tokenVariables, name) && isReal(value)
		if isGhsToken || holdsToken(value) {
			add("Take it out of the agent's environment.", "this user can read a token, in %s", name)
		}
	}
	for _, s := range gitSettings(ctx) {
		if authorizes(s.key, s.value, info.Sites) || holdsToken(s.key+" "+s.value) {
			add("Remove that setting, and revoke the token.", "this user can read a token, in git's setting %s (%s)",
				secrets.Mask(s.key), s.origin)
		}
	}
	for _, path := range slices.Compact([]string{filepath.Join(config.ConfigDir(), "hosts.yml"), info.Tokens}) {
		if holdsLogin(path) {
			add("Remove it and revoke it, or keep this user from reading that file. Then run safegh connect again.",
				"this user can read a token, in %s", path)
		}
	}
	for _, site := range info.Sites {
		cmd, err := program.Gh(ctx, "auth", "token", "--secure-storage", "--hostname", string(site))
		if err == nil && cmd.Run() == nil {
			add("Log out: gh auth logout --hostname "+string(site), "this user can read a token for %s, in the keyring", site)
		}
		for _, path := range []string{
			filepath.Join(xdg.Home(), ".git-credentials"),
			filepath.Join(xdg.ConfigDir(), "..", "git", "credentials"),
			filepath.Join(xdg.Home(), ".netrc"),
		} {
			if text, _ := os.ReadFile(path); bytes.Contains(text, []byte(site)) {
				add("Remove that entry, and revoke it.", "this user can read a token for %s, in %s", site, path)
			}
		}
	}
	return append(leaks, sshLeaks(ctx, info.Sites[0])...)
}

// canChange also counts the policy's folder: whoever can write that can replace the file, or add a grant.
func canChange(policyFile string) bool {
	return unix.Access(policyFile, unix.W_OK) == nil || unix.Access(filepath.Dir(policyFile), unix.W_OK|unix.X_OK) == nil
}

// authorizes reports whether a setting of git's sends an Authorization header to one of sites.
// actions/checkout leaves its token in such a header, encoded.
func authorizes(key, value string, sites []login.Site) bool {
	isHeader := strings.HasSuffix(key, ".extraheader") && strings.HasPrefix(strings.ToLower(value), "authorization:")
	return isHeader &&
		slices.ContainsFunc(sites, func(site login.Site) bool { return strings.Contains(key, string(site)) })
}

// holdsLogin reports whether this user can read a real token in a file like gh's hosts.yml.
func holdsLogin(path string) bool {
	text, _ := os.ReadFile(path)
	entry := regexp.MustCompile(`oauth_token: *(?P<token>\S+)`)
	return slices.ContainsFunc(entry.FindAllStringSubmatch(string(text), -1), func(match []string) bool {
		return isReal(match[entry.SubexpIndex("token")])
	})
}

// isElsewhere reports whether this user's broker is at another address than loopback.
func isElsewhere() bool {
	link, overNetwork := Link()
	host, _, _ := net.SplitHostPort(link.Address) // it has been dialled
	return overNetwork && host != "localhost" && !net.ParseIP(host).IsLoopback()
}

// isVisible reports whether the broker is a process of this container or machine. Only Linux has containers.
func isVisible(pid int) bool {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	if runtime.GOOS != "linux" {
		return !isElsewhere()
	}
	return bytes.Contains(command, []byte("\x00serve\x00"))
}

func holdsToken(text string) bool { return secrets.Find(text) == "a GitHub token" }

// isReal takes anything as long as GitHub's tokens are for one.
func isReal(token string) bool { return len(token) >= 36 }

func sshLeaks(ctx context.Context, site login.Site) []Flaw {
	var leaks []Flaw
	fix := fmt.Sprintf("If `ssh -T git@%s` greets you, it can push around the broker: take it from this user.", site)
	paths, _ := filepath.Glob(filepath.Join(xdg.Home(), ".ssh", "*"))
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(path)
		namedAsKey := strings.HasPrefix(filepath.Base(path), "id_") && filepath.Ext(path) == "" && len(text) > 0
		if namedAsKey || bytes.Contains(text, []byte("PRIVATE KEY")) {
			leaks = append(leaks, Flaw{"this user can use the SSH key " + path, fix})
		}
	}
	if os.Getenv("SSH_AUTH_SOCK") != "" && exec.CommandContext(ctx, "ssh-add", "-l").Run() == nil {
		leaks = append(leaks, Flaw{"this user can use an SSH key that ssh-agent holds", fix})
	}
	return leaks
}
