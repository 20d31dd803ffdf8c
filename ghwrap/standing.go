package ghwrap

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/runner"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/login"
)

// runDir is the folder in which the enclosing `safegh-run --gate` began, if [RunHelper] has found one.
var runDir string

// showsToken reports whether argv has gh print its token, which in a run is the stand-in.
func showsToken(argv []string) bool {
	words := ghargs.Words(argv[1:])
	if filepath.Base(argv[0]) != "gh" || len(words) < 2 || words[0] != "auth" {
		return false
	}
	return words[1] == "token" || words[1] == "git-credential" || words[1] == "status"
}

func checkoutAt(dir string) func() (*checkout.Checkout, error) {
	return sync.OnceValues(func() (*checkout.Checkout, error) { return checkout.Open(context.Background(), dir) })
}

// scopeCheckout returns the checkout that says what may be written. A command cannot leave its run's.
func (g *Gate) scopeCheckout() (*checkout.Checkout, error) {
	if g.runCheckout != nil {
		return g.runCheckout()
	}
	return g.Checkout()
}

// serveRun serves the door of `safegh-run --gate`. It runs no command.
func serveRun() error {
	here, _ := os.Getwd() // a folder that has been removed is no checkout
	dir := cmp.Or(runDir, here, ".")
	first := NewGate(Options{AsGh: true})
	if c, err := first.scopeCheckout(); err == nil {
		if origin, err := c.Origin(); err == nil {
			first.admit(Site(origin.Host))
		}
	}
	sites, transport := first.sites.all(), login.Transport()
	created := &gate.Recent{Lifetime: time.Minute}
	newGate := func() *gate.Gate {
		g := &Gate{Checkout: checkoutAt(dir), opts: first.opts, enclosed: first.enclosed, transport: transport}
		config := g.config()
		config.Created = created
		return gate.New(config)
	}
	return runner.Standing{Dir: dir, Sites: sites, Gate: newGate}.Serve()
}
