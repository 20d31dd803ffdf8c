// Package review reads and answers a pull request's review threads, which it
// addresses by what they say and where they are. No caller handles an ID.
//
// Begin with [New] and [Client.Load], then [Client.Reply]. [Client.Digest],
// [Client.Wait] and [Client.Claims] cover the rest of a round of review.
//
// Each request is given 30 seconds. Clients that share a state folder post a text
// once between them, even from several processes. Others are not known of.
package review

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"

	"github.com/google/go-github/v66/github"
	"github.com/shurcooL/githubv4"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
)

type (
	// A Repo names a repository by its Host, Owner and Repo.
	Repo = repo.Name
	// A Site is one installation of GitHub, by its host name, such as "github.com".
	Site = login.Site
	// A Decision is one rule's answer. As an error, it means that a write was not sent.
	Decision = decision.Decision
)

// A Guard is the policy of the gate that a client's requests go through. *ghwrap.Gate is one.
type Guard interface {
	// Enforce returns the refusal for a rule that was met, or nil if the policy lets it pass.
	Enforce(target Repo, found *Decision) *Decision
	// Screen returns the refusal that a text would meet if it were sent, or nil.
	Screen(target Repo, body string) *Decision
	// Expect names the nodes that the next writes go to, so that one request looks up all their owners.
	Expect(ctx context.Context, site Site, ids []string)
}

// Options say where and how a client works.
type Options struct {
	// Site is github.com if it is empty.
	Site Site
	// HTTP sends the requests, and adds the login to them. It is [http.DefaultClient] if it is nil.
	HTTP *http.Client
	// Guard is the gate behind HTTP, which must then fail a write that may have landed with an
	// [UnknownOutcome]. With none, no text is screened, a text that names a missing commit is
	// refused, and a write may have landed unless GitHub clearly turned it away.
	Guard Guard
	// StateDir is where writes are noted. It is safegh's own state folder if it is empty.
	StateDir string
}

// A Client works on one GitHub site.
type Client struct {
	// Progress, if set, is told what a long job is doing or waiting for.
	Progress func(string)

	site    Site
	graphql *githubv4.Client
	rest    *github.Client
	streams *http.Client // for an answer that is too long to hold; its caller bounds the time
	guard   Guard
	turns   string // the folder of package turn
	// doubt is asked of a write whose error is no UnknownOutcome. It returns one if the write may have landed.
	doubt func(error) UnknownOutcome
}

// New returns a client.
func New(opts Options) *Client {
	site := cmp.Or(opts.Site, repo.PublicHost)
	sender := withTimeLimit(cmp.Or(opts.HTTP, http.DefaultClient))
	c := &Client{
		site:    site,
		graphql: githubv4.NewEnterpriseClient(site.GraphQL(), sender),
		rest:    github.NewClient(sender),
		streams: cmp.Or(opts.HTTP, http.DefaultClient),
		guard:   opts.Guard,
		turns:   filepath.Join(cmp.Or(opts.StateDir, xdg.StateDir()), "review-writes.v1"),
		doubt:   func(error) UnknownOutcome { return nil },
	}
	c.rest.BaseURL, _ = url.Parse(site.REST())
	if c.guard == nil {
		c.guard, c.doubt = noGuard{}, doubtUnlessAnswered
	}
	return c
}

// noGuard has no policy that could let a finding pass, and no rules of its own.
type noGuard struct{}

func (noGuard) Enforce(_ Repo, found *Decision) *Decision { return found }
func (noGuard) Screen(Repo, string) *Decision             { return nil }
func (noGuard) Expect(context.Context, Site, []string)    {}

func (c *Client) tell(format string, args ...any) {
	if c.Progress != nil {
		c.Progress(fmt.Sprintf(format, args...))
	}
}
