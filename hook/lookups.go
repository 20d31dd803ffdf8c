package hook

import (
	"context"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/handoff"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/shellprefix"
	"github.com/safegh/safegh/owners"
)

// lookups returns what the rules cannot find out by themselves.
func lookups() rules.Lookups {
	return rules.Lookups{
		Protection: func(ctx context.Context, name repo.Name, branch string) (rules.Protection, bool) {
			p, known := owners.CachedProtection(ctx, name, branch)
			return rules.Protection{Push: p.Push, Rewrite: p.Rewrite, Delete: p.Delete}, known
		},
		IsGitHub: func(host string) bool {
			_, known := login.SiteOf(host, login.Sites())
			return known
		},
		GhAliases:      login.Aliases,
		GhConfigDir:    config.ConfigDir,
		CheckpointForm: handoff.Form,

		SettingsFiles: func(root string) (files []rules.SettingsFile) {
			for _, file := range agents.SettingsFiles(root) {
				files = append(files, rules.SettingsFile(file))
			}
			return files
		},
		CountHooks:     agents.CountHooks,
		PrefixVariable: shellprefix.Variable,
		PrefixInText:   agents.PrefixInText,
		Contained: func(root string) bool {
			inForce, found := agents.FindShellPrefix(agents.Target{Checkout: root})
			return found && inForce.HiddenBy == ""
		},
	}
}
