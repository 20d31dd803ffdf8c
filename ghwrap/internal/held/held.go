// Package held shows a write from the inbox, and sends it once the user has approved it.
//
// A [Write] is read from the disk once. All that is shown of it, and all that is sent, comes from that copy.
package held

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/harm"
	"github.com/safegh/safegh/ghwrap/internal/undo/capture"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
	"github.com/safegh/safegh/owners"
)

// A Login is the way to GitHub of whoever looks at a held write.
type Login struct {
	Sites []login.Site
	// Token fails for a site that its token is not meant for.
	Token     func(context.Context, login.Site) (string, error)
	Transport http.RoundTripper
}

// A Write is a waiting item, with what the checks say of it at present.
type Write struct {
	inbox.Item
	gate.Examination

	login   Login
	token   string
	setting inbox.Setting
	write   *write.Write
}

// Open reads a waiting item's request, and checks it again.
func Open(ctx context.Context, item inbox.Item, l Login) (*Write, error) {
	if item.Status != inbox.Waiting {
		return nil, item.NotWaiting()
	}
	stored, err := inbox.RequestOf(item)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, stored.Method, stored.URL, bytes.NewReader(stored.Body))
	if err != nil {
		return nil, fmt.Errorf("the request of %s is damaged: %w", item.ID, err)
	}
	maps.Copy(req.Header, stored.Header)
	w := &Write{Item: item, login: l, setting: stored.Setting, write: write.Read(req, l.Sites).Write}
	if !w.isAsHeld(req) {
		return nil, fmt.Errorf("the request of %s is not the one that was held; this drops it: safegh inbox reject %[1]s",
			item.ID)
	}
	if w.token, err = l.Token(ctx, w.write.Site); err != nil {
		return nil, err
	}
	r, err := w.request(ctx)
	if err != nil {
		return nil, err
	}
	w.Examination = w.gate(true).Examine(r)
	// From here on, an approval lifts only what the user is shown.
	w.Rules = nil
	for _, lifted := range w.Lifted {
		w.Rules = append(w.Rules, lifted.Rule)
	}
	return w, nil
}

func (w *Write) isAsHeld(req *http.Request) bool {
	if w.write == nil || w.write.Path == nil || req.URL.Scheme != login.Scheme(req.URL.Host) {
		return false
	}
	return inbox.KeyOf(w.write.Fingerprint, w.UID, w.Client) == w.Key
}

// request has only those headers that a write keeps, and the token.
func (w *Write) request(ctx context.Context) (*write.Request, error) {
	req, err := w.write.NewRequest(ctx)
	if err != nil {
		return nil, fmt.Errorf("the request of %s is damaged: %w", w.ID, err)
	}
	req.Header.Set("Authorization", "token "+w.token)
	req.Header.Set("User-Agent", "safegh")
	return write.Read(req, w.login.Sites), nil
}

// gate returns a new one each time, so that nothing which was looked up before the user's answer is used after it.
func (w *Write) gate(dryRun bool) *gate.Gate {
	caller := gate.Caller{UID: w.UID, Client: w.Client, Origin: func() journal.Origin { return w.Origin }}
	if w.UID == nil {
		caller.Home = xdg.Home()
	}
	return gate.New(gate.Config{
		Checks:   slices.Concat(gate.Standard(gate.AnyIDs), harm.Checks(), []gate.Check{capture.Check()}),
		Scope:    w.scope,
		Caller:   caller,
		Store:    new(gate.StateFolder),
		Upstream: gate.Direct{RoundTripper: w.login.Transport},
		Lookups:  w.login.Transport,
		Created:  new(gate.Recent),
		DryRun:   dryRun,
		Approved: &w.Item,
	})
}

// scope is that of the command which was refused, with the policy as it is at present.
func (w *Write) scope() (owners.Scope, *decision.Decision) {
	p, broken := policy.Load(w.setting.Root)
	for _, entry := range w.setting.Allow {
		if target, err := policy.ParseTarget(entry); err == nil {
			target.AddTo(p)
		}
	}
	scope := owners.Scope{Policy: p, Origin: w.setting.Checkout, Brokered: w.UID != nil}
	if scope.Origin == (repo.Name{}) {
		scope.NoCheckout = errors.New("the command had none")
	}
	return scope, broken
}

// Refuse journals the refusal that stands in the way of an approval. An item whose target has changed ends with it.
func (w *Write) Refuse(ctx context.Context) (*gate.Record, error) {
	record := w.gate(false).Refuse(ctx, w.write.Name(), w.Target, w.Refusal)
	if !w.Changed {
		return record, nil
	}
	return record, inbox.Move(ctx, w.ID, inbox.Waiting, inbox.Answer{Status: inbox.Stopped, Detail: w.Refusal.Reason})
}

// Send checks the write once more and sends it, unless somebody else has answered its item.
func (w *Write) Send(ctx context.Context) (*gate.Record, error) {
	r, err := w.request(ctx)
	if err != nil {
		return nil, err
	}
	resp, record, err := w.gate(false).Do(r)
	if resp != nil {
		_ = resp.Body.Close()
	}
	if record == nil {
		return nil, err
	}
	if record.Rule == decision.ChangedTarget {
		return record, inbox.Move(ctx, w.ID, inbox.Waiting, inbox.Answer{Status: inbox.Stopped, Detail: record.Detail})
	}
	if record.Outcome == journal.Sent && w.opensConversation() {
		record.Remarks = append(record.Remarks, w.keepOpen(record.URL))
	}
	return record, nil
}

// opensConversation reports whether the write makes an issue or pull request where no follow-up could be written.
func (w *Write) opensConversation() bool {
	deed := w.write.Actions[0].Deed
	isConversation := deed.Noun == write.Issue || deed.Noun == write.PullRequest
	isForeign := slices.ContainsFunc(w.Lifted, func(d *decision.Decision) bool {
		return d.Rule == decision.ForeignOwner || d.Rule == decision.NoCheckout
	})
	return len(w.write.Actions) == 1 && deed.Verb == write.Create && isConversation && isForeign
}

// keepOpen grants the conversation at link, and says what it has done.
func (w *Write) keepOpen(link string) string {
	home, _ := url.JoinPath(link, "../..") // without "issues/N"; an error leaves no name
	name, err := repo.Parse(home, string(w.write.Site))
	number := repo.NumberInLink(link)
	if err != nil || number == 0 || !slices.Contains(w.Targets, name.String()) {
		return "GitHub's answer has no link to what was opened, so follow-ups to it need a grant"
	}
	grant := policy.Grant{Expires: policy.Never}.Opening(policy.Target{Name: name, Number: number})
	if err := policy.AddGrant(grant); err != nil {
		return fmt.Sprintf("follow-ups to %s#%d could not be allowed: %v", name, number, err)
	}
	return fmt.Sprintf("%s#%d stays open to follow-ups, until: safegh revoke '%[1]s#%[2]d'", name, number)
}
