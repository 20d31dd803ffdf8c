package hook

import (
	"context"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/hook/internal/judge"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/locate"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/internal/seen"
	"github.com/safegh/safegh/owners"
)

// lookups returns what the rules cannot find out by themselves.
func lookups() rules.Lookups {
	l := judge.CheapLookups()
	l.Protection = func(ctx context.Context, name repo.Name, branch string) (rules.Protection, bool) {
		//nolint:staticcheck // it is deprecated only for other modules
		p, known := owners.CachedProtection(ctx, name, branch)
		return rules.Protection{Push: p.Push, Rewrite: p.Rewrite, Delete: p.Delete}, known
	}
	l.IsGitHub = func(host string) bool {
		_, known := login.SiteOf(host, login.Sites())
		return known
	}
	l.Unseen, l.Nodes = unseenIDs, locateNodes
	l.GhAliases = login.Aliases
	l.GhConfigDir = config.ConfigDir
	l.GhLacks = ghLacks
	l.Broker = connect.Socket
	l.Viewer = viewer
	l.Repository = repository
	l.MergedPullRequest = mergedPullRequest
	return l
}

// siteOf returns the site that gh would ask, and whether it is GitHub's own or one that gh is logged in to.
func siteOf(host string) (login.Site, bool) {
	if host == "" {
		host, _ = auth.DefaultHost()
	}
	return login.SiteOf(host, login.Sites())
}

func unseenIDs(host string, ids []string) []string {
	site, _ := siteOf(host)
	missing, err := seen.Missing(string(site), ids, time.Now())
	if err != nil { // a needless read does no harm
		return ids
	}
	return missing
}

func locateNodes(ctx context.Context, host string, ids []string) map[string]route.Node {
	site, known := siteOf(host)
	if !known {
		return nil
	}
	token, err := site.Token(ctx)
	if err != nil {
		return nil
	}
	nodes, _ := locate.On(site, site.Client("token "+token, login.Transport())).Nodes(ctx, ids) // nil says that it failed
	return nodes
}
