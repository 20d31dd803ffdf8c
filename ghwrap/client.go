package ghwrap

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/door"
	"github.com/safegh/safegh/ghwrap/internal/harm/text"
	"github.com/safegh/safegh/ghwrap/internal/harm/writepolicy"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/xdg"
	"github.com/safegh/safegh/owners"
)

// Client returns a client for site that holds the user's token and goes through the gate.
// A write that may or may not have landed fails with an [UnknownOutcome].
func (g *Gate) Client(ctx context.Context, site Site) (*http.Client, error) {
	token, err := g.tokenFor(ctx, site)
	if err != nil {
		return nil, err
	}
	g.foresee(ctx, func(guessed Site) string { return map[Site]string{site: token}[guessed] })
	return site.Client("token "+token, door.Send(g.sendOwn)), nil
}

// tokenFor returns the token of a site that the command may reach.
func (g *Gate) tokenFor(ctx context.Context, site Site) (string, error) {
	if !g.admit(site) {
		if site.StoredToken() == "" {
			return "", site.NoLogin()
		}
		return "", fmt.Errorf("%w to %s; GH_HOST names it for a token in the environment, "+
			"or the user can log in with: gh auth login --hostname %[2]s", login.ErrNone, site)
	}
	return site.Token(ctx)
}

// An UnknownOutcome is the error of a write that was sent, and may have landed.
type UnknownOutcome struct {
	gate  *Gate
	entry journal.Entry
}

func (e *UnknownOutcome) Error() string { return e.entry.Detail }

// Confirm records that the write did land, and was read back at url.
func (e *UnknownOutcome) Confirm(url string) { e.gate.confirm(e.entry, url) }

func (g *Gate) sendOwn(req *http.Request) (*http.Response, error) {
	resp, record, err := g.do(req)
	if record == nil || record.Outcome != journal.Unknown {
		return resp, err
	}
	if resp != nil {
		_ = resp.Body.Close()
	}
	// A caller that was interrupted still learns that it was.
	return nil, errors.Join(&UnknownOutcome{gate: g, entry: record.Entry}, req.Context().Err())
}

// Screen returns the refusal that a comment with this body would meet for its text, or nil.
// With it and [Gate.Expect], a command that makes many writes looks ahead. Each is still checked when it is sent.
func (g *Gate) Screen(target Name, body string) *Decision {
	return g.core.Screen(body, Site(target.Host).StoredToken())
}

// ScreenReplies returns the first of these replies, each to the review thread with that ID, that would be
// refused for whom it mentions or what it gives away, and why. Behind a broker, only the broker can tell.
func (g *Gate) ScreenReplies(ctx context.Context, site Site, threads, bodies []string) (int, *Decision) {
	token, err := site.Token(ctx)
	if err != nil || g.enclosed || connect.Socket() != "" {
		return 0, nil
	}
	replies := write.Write{Site: site, API: write.GraphQL}
	for i, thread := range threads {
		replies.Actions = append(replies.Actions, write.Action{
			Targets: []owners.Target{{Kind: owners.Node, Key: thread}},
			Inputs:  url.Values{"body": {bodies[i]}},
			Deed:    write.Deed{Verb: write.Create, Noun: write.ReviewComment, About: owners.Subject{Node: thread}},
		})
	}
	return g.core.ScreenEach(ctx, text.Checks(), replies, token)
}

// ScreenMerge returns the refusal that merging a pull request would meet for its owner or from the policy, or nil.
// It says nothing of the pull request's own state. Behind a broker, only the broker can tell.
func (g *Gate) ScreenMerge(ctx context.Context, target Name, number int) *Decision {
	site := Site(target.Host)
	token, err := site.Token(ctx)
	if err != nil || !g.looksUp {
		return nil
	}
	address := fmt.Sprintf("%srepos/%s/pulls/%d/merge", site.REST(), target.FullName(), number)
	req, err := http.NewRequestWithContext(ctx, http.MethodPut, address, http.NoBody)
	if err != nil {
		return nil
	}
	merge := write.Read(req, g.sites.all()).Write
	refusal := g.core.ScreenScope(ctx, writepolicy.Checks(xdg.StateDir()), merge, token)
	if refusal != nil && refusal.Rule == decision.UnknownTarget { // a lookup that failed foretells nothing
		return nil
	}
	return refusal
}

// Expect looks up the owners of nodes in one request, so that the writes of the next minute need none.
func (g *Gate) Expect(ctx context.Context, site Site, ids []string) {
	if token, err := site.Token(ctx); err == nil && len(ids) > 0 {
		g.core.Expect(ctx, site, token, ids)
	}
}

// Enforce applies the policy's verdict to a rule of the caller's own that a write
// to target has met. It returns the refusal, or nil if the write may go on.
func (g *Gate) Enforce(target Name, found *Decision) *Decision {
	record := g.core.Enforce(context.Background(), target, found)
	if record.Refusal == nil {
		g.announce(record)
	}
	return record.Refusal
}

// Refuse journals and announces a refusal that a command made by itself, and
// returns it. One that the gate made has been through that already.
func (g *Gate) Refuse(action, target string, refusal *Decision) error {
	if !slices.ContainsFunc(g.Attempts(), func(a Attempt) bool { return a.Refusal == refusal }) {
		record := g.core.Refuse(context.Background(), action, target, refusal)
		g.ledger.add(record)
		g.announce(record)
	}
	return refusal
}
