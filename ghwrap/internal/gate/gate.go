// Package gate checks a write, sends it once, and records what became of it:
//
//	request → Write → + Facts → rules → send or refuse → Record
//
// A [Gate] does not know which door it serves. A door gives it the checks to run, the
// scope, the store and the way to GitHub, and shows its client the [Record] that comes back.
package gate

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// ErrDryRun is the answer to a write that passed every rule in a dry run.
var ErrDryRun = errors.New("dry run: the write was not sent")

// A Config is all that a gate is given.
type Config struct {
	// Checks are run on each write in order, until one refuses it.
	Checks []Check
	// Scope is asked for each write, so that a new policy or grant counts at once.
	// It also returns a refusal if the policy cannot be read.
	Scope  func() (owners.Scope, *decision.Decision)
	Caller Caller
	Store  Store
	// Upstream carries requests on, and Lookups the gate's own questions.
	Upstream Upstream
	Lookups  http.RoundTripper
	// Created holds the repositories that writes have just made. gh sets some of a
	// new repository's options in a second write.
	Created *Recent
	// DryRun holds every write back, and keeps it out of the journal.
	DryRun bool
	// Setting, if set, has the writes that the user could allow held in the inbox. It returns what is kept with each.
	Setting func() inbox.Setting
	// Approved is set for a gate that serves one item of the inbox.
	Approved *inbox.Item
	// Redact, if set, may overwrite parts of an answer before anything is taken from it.
	Redact func(answer []byte)
}

// A Gate is safe for concurrent use. It reuses a lookup for up to a minute.
type Gate struct {
	config Config

	doubted sync.Map // the claims of each write whose outcome is unknown, by its entry's ID

	mu        sync.Mutex
	resolvers map[string]*owners.Resolver
}

// New returns a gate.
func New(config Config) *Gate {
	return &Gate{config: config, resolvers: map[string]*owners.Resolver{}}
}

// Do sends r unless it is a write that a rule refuses; then the error is the
// [decision.Decision]. It never follows a redirect. There is a record for each write,
// and for a read that was refused further on.
func (g *Gate) Do(r *write.Request) (*http.Response, *Record, error) {
	// Left to itself the transport asks for gzip and decodes it, and the gate has to read answers.
	r.HTTP.Header.Del("Accept-Encoding")
	if r.Write == nil {
		return g.read(r)
	}

	ctx := r.HTTP.Context()
	record := g.check(ctx, r.Write, credentialOf(r))
	defer g.settleClaims(record)
	if g.config.DryRun {
		return nil, record, g.rehearse(r, record)
	}
	g.decide(ctx, record)
	g.overtake(ctx, record)
	g.journalWarnings(ctx, record.Warnings)
	if record.Refusal == nil {
		// The entry goes first, so that a write which outlives this process is still on record.
		record.Outcome, record.Detail = journal.Unknown, "safegh ended before GitHub answered"
		record.witness.Describe(record)
		if err := g.append(ctx, &record.Entry); ctx.Err() != nil && err != nil {
			record.Outcome, record.Detail = "", ""
			return nil, nil, ctx.Err() // the caller gave up, and nothing was sent
		} else if err != nil {
			record.Refusal = g.badState(err)
		}
	}
	if record.Refusal != nil {
		return nil, record, g.refuse(ctx, record)
	}

	resp, err := g.send(r, record)
	if record.Refusal != nil {
		return nil, record, g.refuse(ctx, record)
	}
	if record.Created != (repo.Name{}) {
		g.config.Created.Add(nameKey(record.Created))
	}
	g.settle(&record.Entry)
	return resp, record, err
}

func (g *Gate) read(r *write.Request) (*http.Response, *Record, error) {
	ctx := r.HTTP.Context()
	got, err := g.exchange(r, readPatience)
	switch {
	case got.report.Refusal != nil:
		record := &Record{Entry: journal.Entry{Action: r.Name()}}
		record.adopt(got.report)
		return nil, record, g.refuse(ctx, record)
	case err != nil && got.resp == nil:
		return nil, nil, unreachable(r.HTTP.URL.Host, err)
	case err != nil:
		return nil, nil, err
	}
	return got.resp, nil, nil
}

// rehearse ends a write's dry run.
func (g *Gate) rehearse(r *write.Request, record *Record) error {
	if record.Refusal == nil {
		record.adopt(g.config.Upstream.Rehearse(r))
	}
	record.Preview = preview(r.Write, g.config.Caller.secretsWith(credentialOf(r).token))
	if record.Refusal != nil {
		return g.refuse(r.HTTP.Context(), record)
	}
	return ErrDryRun
}

// Expect looks up the owners of nodes in one request, so that the writes of the next minute need none.
func (g *Gate) Expect(ctx context.Context, site login.Site, token string, ids []string) {
	scope, _ := g.config.Scope() // a broken policy refuses each write
	var targets []owners.Target
	if origin, ok := originOn(site, scope); ok {
		targets = append(targets, origin)
	}
	for _, id := range ids {
		targets = append(targets, owners.Target{Kind: owners.Node, Key: id})
	}
	if scope.Policy.AllowsViewer(string(site)) {
		targets = append(targets, write.Viewer)
	}
	resolver := g.resolver(site, "token "+token)
	known := &Case{Scope: scope, Facts: g.expected(ctx, resolver, scope, targets, ids)}
	known.Scope.Viewer = known.Facts.Places[write.Viewer]
	if origin, ok := originOn(site, scope); ok {
		known.Scope.Live = new(known.Facts.Places[origin])
	}

	var parts []owners.Target
	for _, target := range targets {
		if target.Kind == owners.Node && known.isForeign(target) {
			target.Authors = true
			parts = append(parts, target)
		}
	}
	if len(parts) > 0 {
		resolver.Facts(ctx, append(parts, write.Viewer))
	}
}

// expected looks targets up, along with what the checks will want to know of the nodes.
func (g *Gate) expected(
	ctx context.Context, resolver *owners.Resolver, scope owners.Scope, targets []owners.Target, ids []string,
) owners.Facts {
	var questions []owners.Question
	var takers []func(owners.Facts)
	for _, check := range g.config.Checks {
		if check.Expects != nil {
			more, take := check.Expects(scope, ids)
			questions, takers = append(questions, more...), append(takers, take)
		}
	}
	facts := resolver.Facts(ctx, targets, questions...)
	for _, take := range takers {
		take(facts)
	}
	return facts
}

// resolver returns the one that asks with a credential, and so sees what a write with it would reach.
func (g *Gate) resolver(site login.Site, authorization string) *owners.Resolver {
	key := string(site) + " " + authorization
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.resolvers[key] == nil {
		g.resolvers[key] = owners.NewResolver(site, site.Client(authorization, g.config.Lookups))
	}
	return g.resolvers[key]
}
