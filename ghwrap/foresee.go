package ghwrap

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/textfile"
)

// foresee starts the lookup for the write that the command line will probably make, and with it
// the connection to GitHub. token returns a site's, or "". The end of ctx ends the lookup.
func (g *Gate) foresee(ctx context.Context, token func(Site) string) {
	if !g.looksUp {
		return
	}
	host, _ := auth.DefaultHost()
	guess, ok := write.GuessFrom(g.Args, write.Surroundings{
		Repository: g.repository, CurrentPullRequest: g.currentPullRequest,
		ReadFile: readRegularFile, DefaultSite: Site(host),
	})
	if !ok {
		return
	}
	if token := token(guess.Write.Site); token != "" {
		g.core.Foresee(ctx, guess, token)
	}
}

func (g *Gate) repository(named string) (repo.Name, error) {
	return login.BaseRepo(cmp.Or(named, os.Getenv("GH_REPO")), g.Checkout)
}

func (g *Gate) currentPullRequest() (string, error) {
	c, err := g.Checkout()
	if err != nil {
		return "", err
	}
	return c.PullRequest()
}

func readRegularFile(name string) ([]byte, error) {
	// On macOS, /dev/stdin and /dev/fd/N share their place in the file with gh's.
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(name, "/dev/") {
		return nil, errors.New("it is not a regular file")
	}
	return textfile.ReadFile(name)
}
