// Package broker is the door for clients that hold no token. It keeps the logins, gives each
// request a gate of its own, and bounds what its clients take: memory, and writes in an hour.
// Nothing that they send widens what they may do.
//
// [New] returns the server. [Relay] is the other end, for a safegh that is such a client.
package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm"
	"github.com/safegh/safegh/ghwrap/internal/tunnel"
	"github.com/safegh/safegh/ghwrap/internal/undo/capture"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/owners"
)

// Options say what a broker's clients may write, beside its own policy.
type Options struct {
	Allow       []string // spelled as in the policy
	ReadOnly    bool
	WriteBudget int // in any hour
	Upstream    http.RoundTripper
}

// A Broker is an [http.Handler] that is safe for concurrent use.
type Broker struct {
	allow    []policy.Target
	readOnly bool
	budget   *budget
	rooms    rooms

	upstream  http.RoundTripper
	sites     []login.Site
	tokens    map[login.Site]*login.Kept
	redirects gate.Recent // addresses on storage hosts that GitHub has named
	created   gate.Recent
	authority func() (*tunnel.Authority, error)
}

// New returns a broker that holds this user's tokens.
func New(ctx context.Context, opts Options) (*Broker, error) {
	b := &Broker{
		readOnly:  opts.ReadOnly,
		budget:    newBudget(opts.WriteBudget),
		upstream:  opts.Upstream,
		tokens:    map[login.Site]*login.Kept{},
		redirects: gate.Recent{Lifetime: 10 * time.Minute},
		created:   gate.Recent{Lifetime: time.Minute},
	}
	b.authority = sync.OnceValues(b.newAuthority)
	for _, site := range login.Sites() {
		if token, err := site.Keep(ctx); err == nil && token.Token() != connect.DummyToken {
			b.sites = append(b.sites, site)
			b.tokens[site] = token
		}
	}
	if len(b.sites) == 0 {
		return nil, fmt.Errorf("%w: the broker's user needs a token of its own, in GH_TOKEN or from: "+
			"gh auth login --insecure-storage", login.ErrNone)
	}
	for _, entry := range opts.Allow {
		target, err := b.parseAllowed(entry)
		if err != nil {
			return nil, err
		}
		b.allow = append(b.allow, target)
	}
	return b, nil
}

func (b *Broker) parseAllowed(entry string) (policy.Target, error) {
	target, err := policy.ParseTarget(entry)
	if err == nil && !slices.Contains(b.sites, login.Site(target.Host)) {
		err = fmt.Errorf("--allow %s is on %s, where the broker has no login; this names it on %s: --allow %s",
			entry, target.Host, b.sites[0], target.On(string(b.sites[0])))
	}
	return target, err
}

func (b *Broker) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if req.Host != connect.InfoHost {
		b.newVisit(w, req).serve()
		return
	}
	if id, ok := strings.CutPrefix(req.URL.Path, connect.LogPath); ok {
		b.serveLogged(w, req, id)
		return
	}
	if req.URL.Path == authorityPath {
		b.serveAuthority(w)
		return
	}
	if req.URL.Path == undoPath {
		b.serveUndo(w, req)
		return
	}
	if req.URL.Path == inbox.Path {
		b.serveInbox(w, req)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(connect.Info{ // the client may be gone
		Sites: b.sites, UID: os.Getuid(), PID: os.Getpid(),
		Policy: policy.Path(), Tokens: filepath.Join(config.ConfigDir(), "hosts.yml"),
	})
}

// scope takes no owner from a checkout, since a client could claim any.
func (b *Broker) scope() (owners.Scope, *decision.Decision) {
	p, broken := policy.Load("")
	for _, target := range b.allow {
		target.AddTo(p)
	}
	return owners.Scope{Policy: p, Brokered: true, NoCheckout: errors.New("the broker has none")}, broken
}

func (b *Broker) checks(ids gate.IDChecks, dryRun bool) []gate.Check {
	// The budget comes last, so that only what would be sent is counted.
	last := []gate.Check{b.budget.check(!dryRun), capture.Check()}
	return slices.Concat(gate.Standard(ids, b.ownChecks()...), harm.Checks(), last)
}

func (b *Broker) ownChecks() []gate.Check {
	if b.readOnly {
		return []gate.Check{{Rule: readOnly}}
	}
	return nil
}

func readOnly(c *gate.Case) []gate.Finding {
	return c.Here(decision.Refuse(decision.ReadOnly, c.Write.Name()+" is a write, and the broker is serving only reads",
		"The user can start the broker without --read-only."))
}
