package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"golang.org/x/term"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
)

// environment returns gh's, which leads it to its private folder.
func (c *Command) environment(s Setting, f *folder) []string {
	// `--jq env` prints gh's environment, so no token may be in it under any name.
	env := slices.DeleteFunc(c.cmd.Env, func(variable string) bool { return holdsToken(variable, s.Sites) })
	helper := filepath.Join(f.dir, helperName)
	env = append(env, "GH_CONFIG_DIR="+f.dir, "GH_PATH="+helper)
	env = append(env, f.env...)
	if host := displacedDefault(s); host != "" {
		env = append(env, "GH_HOST="+host)
	}
	if !c.asGh && !term.IsTerminal(int(os.Stdout.Fd())) {
		env = append(env, "GH_PAGER=cat",
			"GH_EDITOR="+printable.Command(helper, noEditor), "GH_BROWSER="+printable.Command(helper, noBrowser))
	}
	return env
}

func holdsToken(variable string, sites []login.Site) bool {
	name, value, _ := strings.Cut(variable, "=")
	if route.Match("{GH,GITHUB}_{,ENTERPRISE_}TOKEN", name) {
		return true
	}
	return slices.ContainsFunc(sites, func(site login.Site) bool {
		token := site.StoredToken()
		return len(token) >= gate.MinTokenLength && strings.Contains(value, token)
	})
}

// displacedDefault returns the user's default host if mirroring a token from the
// environment has changed it: gh takes a lone entry in hosts.yml for the default.
// GH_HOST restores it, but would hide a checkout on another host.
func displacedDefault(s Setting) string {
	host, source := auth.DefaultHost()
	if source != "hosts" || len(s.Sites) == 1 || host == repo.PublicHost {
		return ""
	}
	if !s.HasRemoteOn(login.Site(host)) && slices.ContainsFunc(s.Sites, s.HasRemoteOn) {
		return ""
	}
	return host
}
