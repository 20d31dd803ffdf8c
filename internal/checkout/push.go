package checkout

import (
	"context"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

// PushRepos returns the repositories that a push to remote, a name or a URL, goes to.
func (c *Checkout) PushRepos(remote string) []repo.Name {
	addresses := c.ConfigAll("remote." + remote + ".pushurl")
	explicit := len(addresses) > 0
	if !explicit {
		if addresses = c.ConfigAll("remote." + remote + ".url"); len(addresses) == 0 {
			addresses = []string{remote}
		}
	}
	var names []repo.Name
	for _, address := range addresses {
		rewritten := c.rewrite(address, "pushinsteadof")
		if explicit || rewritten == address {
			rewritten = c.rewrite(address, "insteadof")
		}
		if name, ok := c.firstRepo(rewritten, address); ok {
			names = append(names, name)
		}
	}
	return names
}

// Set changes the snapshot, as a command that has not run yet would change the checkout.
func (c *Checkout) Set(key, value string) {
	kept := []setting{{key, value}}
	for _, s := range c.config {
		if s.key != key {
			kept = append(kept, s)
		}
	}
	c.config = kept
}

// Refs maps the full name of each branch, tag and remote branch to the ref that it is a link to, or to "".
func (c *Checkout) Refs(ctx context.Context) map[string]string {
	refs := map[string]string{}
	if c.dir != "" {
		out, _ := git(ctx, c.dir, "for-each-ref", "--format=%(refname) %(symref)") // on failure none is known
		for line := range strings.Lines(out) {
			name, target, _ := strings.Cut(strings.TrimSpace(line), " ")
			refs[name] = target
		}
	}
	return refs
}
