// Package ghwrap is the front of safegh's gate.
//
// A [Gate] is an [http.RoundTripper] that lets reads through and checks every
// write before it is sent. [Gate.Run] puts gh behind it, and [Gate.Client] gives
// the same route to a program's own requests. The gate stops mistakes: a program
// that reads the token itself, and git, are not behind it. Behind [NewBroker] they are.
//
// A gate and a broker use the current user's gh login, safegh policy and journal.
package ghwrap

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/broker"
	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm"
	"github.com/safegh/safegh/ghwrap/internal/runner"
	"github.com/safegh/safegh/ghwrap/internal/undo/capture"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

type (
	// A Decision is one rule's answer. As an error, it means that the write was not sent.
	Decision = decision.Decision
	// A Site is one installation of GitHub, by its host name, such as "github.com".
	Site = login.Site
	// A Name is a repository or an owner.
	Name = repo.Name
)

// ErrDryRun is the answer to a write that passed every rule in a dry run.
var ErrDryRun = gate.ErrDryRun

// Options describe the command that a gate serves. The zero value is ready.
type Options struct {
	// DryRun holds every write back, and keeps it out of the journal.
	DryRun bool
	// Discarded names the output streams that nobody reads, if any.
	Discarded string
	// AsGh is set when safegh stands in for gh in scripts.
	AsGh bool
	// Notify, if set, is given each refusal and warning as it happens, and Note each remark.
	Notify func(*Decision)
	Note   func(string)
	// Upstream, if set, carries the requests that pass, and the gate's lookups. By default they go where gh's would.
	Upstream http.RoundTripper
}

// A Gate checks the writes of one command. It is safe for concurrent use.
type Gate struct {
	// Checkout returns the checkout that the command runs in.
	Checkout func() (*checkout.Checkout, error)
	// Args is the command line, without the program's name. Hints are worded for it.
	Args []string

	opts     Options
	enclosed bool // in a run of another safegh, whose gate checks and journals the writes
	looksUp  bool // its checks ask GitHub
	core     *gate.Gate
	sites    siteList
	ledger   ledger
	noteOnce sync.Once

	runCheckout func() (*checkout.Checkout, error) // that of the enclosing `safegh-run --gate`, if any
	transport   http.RoundTripper                  // if set, the way to GitHub that it shares with other gates
}

// NewGate returns a gate for a command that runs in the current folder.
func NewGate(opts Options) *Gate {
	if opts.Notify == nil {
		opts.Notify = func(*Decision) {}
	}
	if opts.Note == nil {
		opts.Note = func(string) {}
	}
	g := &Gate{
		Checkout: checkoutAt("."),
		opts:     opts,
		sites:    siteList{sites: login.Sites()},
	}
	if runDir != "" {
		g.runCheckout = checkoutAt(runDir)
	}
	// A dry run must hold its own writes back.
	g.enclosed = !opts.DryRun && runner.Enclosed(g.sites.all())
	g.looksUp = !g.enclosed && (opts.Upstream != nil || connect.Socket() == "")
	g.core = gate.New(g.config())
	return g
}

func (g *Gate) config() gate.Config {
	// Scripts discard output as a matter of course.
	discarded := gate.DiscardedOutput(g.opts.Discarded, g.opts.AsGh)
	ids := gate.NoLiteralIDs
	if g.opts.AsGh {
		ids = gate.SeenIDs
	}
	config := gate.Config{
		Checks:  slices.Concat(gate.Standard(ids, discarded), harm.Checks(), []gate.Check{capture.Check()}),
		Scope:   g.scope,
		Caller:  gate.Caller{Environ: os.Environ(), Stat: os.Stat, Instead: g.instead},
		Store:   new(gate.StateFolder),
		Lookups: cmp.Or(g.opts.Upstream, g.transport),
		Created: &gate.Recent{Lifetime: 24 * time.Hour},
		DryRun:  g.opts.DryRun,
		Setting: g.setting,
	}
	config.Caller.TypesNoIDs = g.typesNoIDs
	config.Caller.Origin = sync.OnceValue(g.origin)
	config.Caller.Home = os.Getenv("HOME")
	config.Caller.Args = func() []string { return g.Args }
	if config.Lookups == nil {
		config.Lookups = login.Transport()
	}
	config.Upstream = gate.Direct{RoundTripper: config.Lookups}
	if g.enclosed {
		config.Checks, config.Store = nil, ownRefusalsOnly{config.Store}
		return config
	}
	if g.opts.Upstream != nil || login.Socket() == "" {
		return config
	}

	connected := connect.Socket() != ""
	config.Upstream = broker.Relay{
		Transport: config.Lookups, Connected: connected, AsGh: g.opts.AsGh,
		HandBuilt: g.handBuilt, TypesNoIDs: g.typesNoIDs, Home: config.Caller.Home, Origin: config.Caller.Origin,
		StepsAfter: config.Caller.StepsAfter,
	}
	if connected { // The broker's policy stands in place of this user's. These are what it cannot see.
		config.Setting = nil // the inbox is the broker's too
		config.Checks = []gate.Check{discarded, gate.LocalText()}
	}
	return config
}

func (g *Gate) origin() journal.Origin {
	origin := agentenv.CurrentOrigin()
	if c, err := g.Checkout(); err == nil {
		origin.Branch = c.Branch
	}
	return origin
}

// ownRefusalsOnly keeps writes out of the journal, and lets in what a command has to say by itself.
type ownRefusalsOnly struct{ gate.Store }

func (s ownRefusalsOnly) Append(ctx context.Context, e *journal.Entry) error {
	if e.Outcome != journal.Refused && e.Outcome != journal.Warned {
		return nil
	}
	return s.Store.Append(ctx, e)
}

// scope reads the checkout's origin and the policy, which is read afresh each time.
func (g *Gate) scope() (scope owners.Scope, broken *Decision) {
	root := ""
	c, err := g.scopeCheckout()
	if err == nil {
		root = c.Root
		scope.Origin, err = c.Origin()
	}
	scope.NoCheckout = err
	scope.Policy, broken = policy.Load(root)
	g.noteOnce.Do(func() {
		for _, note := range scope.Policy.Notes {
			g.opts.Note(note)
		}
	})
	return scope, broken
}

// RoundTrip sends req unless it is a write that a rule refuses; then the error
// is the [Decision]. It never follows a redirect.
func (g *Gate) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, _, err := g.do(req)
	return resp, err
}

func (g *Gate) do(req *http.Request) (*http.Response, *gate.Record, error) {
	if req.Body != nil {
		defer req.Body.Close()
	}
	resp, record, err := g.core.Do(write.Read(req, g.sites.all()))
	if record == nil {
		return resp, nil, err
	}
	if !g.ledger.add(record) {
		return nil, record, ErrDryRun
	}
	g.announce(record)
	return resp, record, err
}

func (g *Gate) announce(record *gate.Record) {
	for _, warning := range record.Warnings {
		if !warning.Quiet {
			g.opts.Notify(warning.Decision)
		}
	}
	if note := presetNote(record); note != "" {
		g.opts.Note(note)
	}
	if record.Outcome == journal.Sent {
		for _, remark := range record.Remarks {
			g.opts.Note(remark)
		}
	}
	if record.Refusal != nil {
		g.opts.Notify(record.Refusal)
	}
}

// presetNote says what became of a write that only the preset let go on, or returns "".
func presetNote(record *gate.Record) string {
	if !slices.ContainsFunc(record.Warnings, func(warning gate.Finding) bool { return warning.ByPreset }) {
		return ""
	}
	switch record.Outcome {
	case journal.Sent:
		return "the write was sent all the same; the standard preset would stop it"
	case "": // a dry run
		return "the write would be sent all the same; the standard preset would stop it"
	}
	return ""
}
