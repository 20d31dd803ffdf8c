package connect

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
	"github.com/safegh/safegh/internal/xdg"
)

type gitSetting struct{ origin, key, value string }

// gitSettings returns what git reads in the current folder, in its order.
func gitSettings(ctx context.Context) (settings []gitSetting) {
	// On failure, no setting is known.
	out, _ := exec.CommandContext(ctx, "git", "config", "--list", "--show-origin", "--null").Output()
	for pair := range slices.Chunk(strings.Split(string(out), "\x00"), 2) {
		if len(pair) == 2 {
			key, value, _ := strings.Cut(pair[1], "\n")
			settings = append(settings, gitSetting{strings.TrimPrefix(pair[0], "file:"), key, value})
		}
	}
	return settings
}

// Obstacles returns what keeps a connected user's git from the broker. Settings of the
// user's own are theirs to change: git has no way to override these from a later file.
func Obstacles(ctx context.Context, sites []login.Site) (found []Flaw) {
	add := func(s gitSetting, effect string) {
		key := secrets.Mask(s.key)
		found = append(found, Flaw{
			fmt.Sprintf("its setting %s %s", key, effect),
			"This removes it: " +
				printable.Command("git", "config", "--file", s.origin, "--fixed-value", "--unset-all", key, secrets.Mask(s.value)),
		})
	}
	var hosts, prefixes []string
	for _, site := range sites {
		for _, host := range GitHosts(site) {
			hosts = append(hosts, host)
			prefixes = append(prefixes, GitSpellings(host)...)
		}
	}
	link, included := filepath.Join(xdg.ConfigDir(), ProxyName), false
	last := map[string]gitSetting{}
	for _, s := range gitSettings(ctx) {
		last[s.key] = s
		// git rewrites an address once, by the longest prefix, and by the first of equals. A push tries its own rules first.
		within := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s.value, prefix) })
		around := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(prefix, s.value) })
		switch {
		case s.key == "core.gitproxy" && strings.HasPrefix(s.value, link+" for "):
			included = true
		case s.key == "core.gitproxy" && !included && proxies(s.value, hosts):
			add(s, "names another proxy first")
		case !strings.HasPrefix(s.key, "url.") || strings.HasPrefix(s.key, "url.git://"):
		case strings.HasSuffix(s.key, ".pushinsteadof") && (within || around):
			add(s, "sends pushes for "+s.value+" elsewhere")
		case strings.HasSuffix(s.key, ".insteadof") && within && (!included || !around):
			add(s, "sends "+secrets.Mask(s.value)+" elsewhere")
		}
	}
	if s, set := last["protocol.version"]; set && s.value != "2" {
		add(s, "is "+s.value+", and fetching takes 2")
	}
	allow, set := last["protocol.git.allow"]
	if !set {
		allow = last["protocol.allow"]
	}
	if allow.value == "never" {
		found = append(found, Flaw{
			Problem: "its setting " + allow.key + " forbids git:// addresses",
			Fix:     "This permits them: git config --global protocol.git.allow always",
		})
	}
	if os.Getenv("GIT_PROXY_COMMAND") != "" {
		found = append(found, Flaw{"GIT_PROXY_COMMAND names another proxy", "Take it out of the agent's environment."})
	}
	if _, err := os.Stat(link); err != nil || !included {
		found = append(found, Flaw{
			Problem: "its proxy is gone, or no longer in its configuration",
			Fix:     "This puts it back: " + printable.Command("safegh", "connect", login.Socket()),
		})
	}
	return found
}

// proxies reports whether a value of core.gitProxy applies to one of hosts.
func proxies(value string, hosts []string) bool {
	_, domain, limited := strings.Cut(value, " for ")
	return !limited ||
		slices.ContainsFunc(hosts, func(host string) bool { return strings.HasSuffix("."+host, "."+domain) })
}
