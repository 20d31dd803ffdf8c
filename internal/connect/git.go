package connect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
)

// git reaches a broker by git:// addresses, because a program can be named to carry
// those for one host, and gh still recognises them as that host's repositories.
const (
	// ProxyName is that of the link to safegh which git runs for them.
	ProxyName  = "safegh-git-proxy"
	configName = "git.conf"
)

func connectGit(ctx context.Context, sites []login.Site) error {
	self, err := program.Sibling("safegh")
	if err != nil {
		return err
	}
	link, path := filepath.Join(xdg.ConfigDir(), ProxyName), filepath.Join(xdg.ConfigDir(), configName)
	if strings.Contains(link, " for ") || strings.Contains(link, "\n") {
		return fmt.Errorf("git cannot name a proxy in %s; XDG_CONFIG_HOME can name another folder", xdg.ConfigDir())
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	text := "# Written by safegh connect.\n"
	for _, site := range sites {
		// This holds for its subdomains too.
		text += fmt.Sprintf("[core]\n\tgitProxy = \"%s for %s\"\n", quoted(link), quoted(string(site)))
		for _, host := range GitHosts(site) {
			text += fmt.Sprintf("[url \"git://%s/\"]\n", quoted(host))
			for _, prefix := range GitSpellings(host) {
				text += fmt.Sprintf("\tinsteadOf = \"%s\"\n", quoted(prefix))
			}
		}
	}
	if err := errors.Join(renameio.Symlink(self, link), renameio.WriteFile(path, []byte(text), 0o600)); err != nil {
		return err
	}
	if isIncluded(ctx, path) {
		return nil
	}
	return configureGit(ctx, "--add", "include.path", path)
}

// GitHosts returns the hosts on which a site serves git.
func GitHosts(site login.Site) []string {
	if site == repo.PublicHost {
		return []string{repo.PublicHost, "gist." + repo.PublicHost}
	}
	return []string{string(site)}
}

// GitSpellings returns the ways in which the address of a repository on host starts.
func GitSpellings(host string) []string {
	users := []string{"git"}
	if tenant, ok := strings.CutSuffix(host, ".ghe.com"); ok {
		users = append(users, tenant)
	}
	prefixes := []string{"https://" + host + "/", "http://" + host + "/"}
	for _, user := range users {
		at := user + "@" + host
		prefixes = append(prefixes, at+":", "ssh://"+at+"/", "ssh://"+at+":22/", "git+ssh://"+at+"/")
	}
	if host == repo.PublicHost {
		prefixes = append(prefixes, "https://www."+host+"/", "ssh://git@ssh."+host+":443/")
	}
	return prefixes
}

func disconnectGit(ctx context.Context) (err error) {
	if path := filepath.Join(xdg.ConfigDir(), configName); isIncluded(ctx, path) {
		err = configureGit(ctx, "--fixed-value", "--unset-all", "include.path", path)
	}
	for _, name := range []string{configName, ProxyName} {
		if removeErr := os.Remove(filepath.Join(xdg.ConfigDir(), name)); !errors.Is(removeErr, fs.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

func isIncluded(ctx context.Context, path string) bool {
	list := exec.CommandContext(ctx, "git", "config", "--global", "--null", "--get-all", "include.path")
	out, _ := list.Output() // it fails if there is none
	return slices.Contains(strings.Split(string(out), "\x00"), path)
}

func configureGit(ctx context.Context, args ...string) error {
	args = append([]string{"config", "--global"}, args...)
	if out, err := exec.CommandContext(ctx, "git", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("git's configuration cannot be changed: %w %s", err, out)
	}
	return nil
}

// Proxy does the job of the link at path, on this process's stdin and stdout.
func Proxy(path string) error {
	r, err := readRecord(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("safegh connect has to be run again: %w", err)
	}
	transport := login.SocketTransportFor(filepath.Dir(path), r.Socket)
	return gitwire.Bridge(&http.Client{Transport: transport}, os.Stdin, os.Stdout)
}
