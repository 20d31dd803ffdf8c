package ghwrap

import (
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/internal/repo"
)

// A siteList holds the sites that a command has a login for.
type siteList struct {
	mu    sync.Mutex
	sites []Site
}

func (l *siteList) all() []Site {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.sites)
}

// admit adds a site that an argument names. gh would send GH_ENTERPRISE_TOKEN to
// any host at all; here it must also be one of the checkout's remotes, or an
// argument would be a way to hand the token to anyone.
func (g *Gate) admit(site Site) bool {
	g.sites.mu.Lock()
	defer g.sites.mu.Unlock()
	switch {
	case slices.Contains(g.sites.sites, site):
		return true
	case site.StoredToken() == "":
		return false
	case auth.IsEnterprise(string(site)) && !g.hasRemoteOn(site):
		return false
	}
	g.sites.sites = append(g.sites.sites, site)
	return true
}

func (g *Gate) hasRemoteOn(site Site) bool {
	c, err := g.Checkout()
	if err == nil {
		_, err = c.DefaultRepo([]string{string(site)})
	}
	return err == nil
}

// admitNamed gives gh a login for a host that only the command names, where a token in the environment covers it.
func (g *Gate) admitNamed(args []string) {
	before := ""
	for _, arg := range append(slices.Clone(args), os.Getenv("GH_REPO")) {
		if host := hostIn(before, arg); host != "" {
			g.admit(Site(repo.NormalizeHost(host)))
		}
		before = arg
	}
}

// hostIn returns the host that an argument names, by itself or with the one before it.
func hostIn(before, arg string) string {
	if before == "--hostname" {
		return arg
	}
	if host, ok := strings.CutPrefix(arg, "--hostname="); ok {
		return host
	}
	value := strings.TrimPrefix(strings.TrimPrefix(arg, "--repo="), "-R")
	name, _ := repo.ParsePattern(value, "") // any other argument has no host
	return name.Host
}
