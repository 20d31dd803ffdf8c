package hook

import (
	"context"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/hook/internal/judge"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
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
	l.GhAliases = login.Aliases
	l.GhConfigDir = config.ConfigDir
	l.GhLacks = ghLacks
	l.Broker = connect.Socket
	l.Viewer = viewer
	l.Repository = repository
	return l
}
