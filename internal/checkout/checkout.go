// Package checkout reads a git checkout's remotes, branch and commits. [Open] asks git.
// [Root] and [BranchIn] read only files, so that the hook's usual call starts no process.
package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/safegh/safegh/internal/repo"
)

// A Checkout is a snapshot of one repository's git configuration.
type Checkout struct {
	Root   string // of the working tree; empty in a bare repository, and inside .git
	Branch string // empty when HEAD is detached

	dir    string // in which git is asked
	config []setting
	ssh    ssh.Translator
}

type setting struct{ key, value string }

// Open reads the checkout that dir is in. The error says why there is none.
func Open(ctx context.Context, dir string) (*Checkout, error) {
	var config, branch string
	done := make(chan struct{})
	go func() {
		defer close(done)
		config, _ = git(ctx, dir, "config", "--list", "--null")
		branch, _ = git(ctx, dir, "symbolic-ref", "--quiet", "HEAD")
	}()
	root, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil { // gh needs no working tree
		_, err = git(ctx, dir, "rev-parse", "--git-dir")
	}
	<-done
	if err != nil {
		return nil, err
	}
	c := &Checkout{Root: root, Branch: strings.TrimPrefix(branch, "refs/heads/"), dir: cmp.Or(root, dir)}
	for entry := range strings.SplitSeq(config, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		c.config = append(c.config, setting{key, value})
	}
	return c, nil
}

// git runs without the variables that point it at another repository or add to
// its configuration: no variable may choose the checkout's owner.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	dropped := []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_CONFIG"}
	if args[0] == "config" && redirects() {
		dropped = append(dropped, "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS")
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(dropped, name)
	})
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		line, _, _ := strings.Cut(strings.TrimPrefix(string(exit.Stderr), "fatal: "), "\n")
		return "", fmt.Errorf("git says: %s", line)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// redirects reports whether configuration in the environment touches remotes.
// Other settings there, such as safe.directory, are kept.
func redirects() bool {
	return slices.ContainsFunc(os.Environ(), func(variable string) bool {
		variable = strings.ToLower(variable)
		mentions := func(word string) bool { return strings.Contains(variable, word) }
		touchesRemotes := mentions("remote.") || mentions("url.") || mentions("include")
		return strings.HasPrefix(variable, "git_config_") && touchesRemotes
	})
}

// Config returns the last value of key, whose section and name are in lower case.
func (c *Checkout) Config(key string) string {
	values := c.ConfigAll(key)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// ConfigAll returns every value of key.
func (c *Checkout) ConfigAll(key string) []string {
	var values []string
	for _, s := range c.config {
		if s.key == key {
			values = append(values, s.value)
		}
	}
	return values
}

// Remotes returns the names of the remotes.
func (c *Checkout) Remotes() []string {
	var names []string
	for _, s := range c.config {
		if name, ok := subsection(s.key, "remote", "url"); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Origin returns the repository of origin, or else of the only remote.
func (c *Checkout) Origin() (repo.Name, error) {
	remote, remotes := "origin", c.Remotes()
	switch {
	case len(remotes) == 0:
		return repo.Name{}, errors.New("the checkout has no remote")
	case len(remotes) == 1:
		remote = remotes[0]
	case !slices.Contains(remotes, remote):
		return repo.Name{}, errors.New("the checkout has several remotes and none is origin")
	}
	name, ok := c.Repo(remote)
	if !ok {
		return name, fmt.Errorf("the remote %s is not a GitHub repository", remote)
	}
	return name, nil
}

// Repo returns the repository that git fetches from for remote, a name or a
// URL, after insteadOf and SSH aliases. A URL that insteadOf sends to a local
// mirror keeps the name that it was given.
func (c *Checkout) Repo(remote string) (repo.Name, bool) {
	address := remote
	if urls := c.ConfigAll("remote." + remote + ".url"); len(urls) > 0 {
		address = urls[0]
	}
	return c.firstRepo(c.rewrite(address, "insteadof"), address)
}

func (c *Checkout) firstRepo(addresses ...string) (repo.Name, bool) {
	for _, address := range addresses {
		if u, ok := repo.ParseURL(address); ok {
			if name, ok := repo.FromRemote(c.unalias(u)); ok {
				return name, true
			}
		}
	}
	return repo.Name{}, false
}

func (c *Checkout) unalias(u *url.URL) *url.URL {
	// Asking ssh costs a process, and ssh would read a leading dash as a flag.
	if host := u.Hostname(); strings.EqualFold(host, repo.PublicHost) || strings.HasPrefix(host, "-") {
		return u
	}
	return c.ssh.Translate(u)
}

// rewrite applies the url.BASE.insteadOf setting with the longest prefix.
func (c *Checkout) rewrite(address, variable string) string {
	rewritten, longest := address, -1
	for _, s := range c.config {
		base, ok := subsection(s.key, "url", variable)
		if ok && len(s.value) > longest && strings.HasPrefix(address, s.value) {
			rewritten, longest = base+address[len(s.value):], len(s.value)
		}
	}
	return rewritten
}

func subsection(key, section, name string) (string, bool) {
	rest, inSection := strings.CutPrefix(key, section+".")
	middle, named := strings.CutSuffix(rest, "."+name)
	return middle, inSection && named
}
