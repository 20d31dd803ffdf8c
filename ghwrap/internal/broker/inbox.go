package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/held"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/socket"
)

// laterHeader names the steps of the client's command that come after its write.
const laterHeader = "X-Safegh_later"

func putLater(req *http.Request, steps []string) {
	if len(steps) > 0 {
		req.Header.Set(laterHeader, url.Values{"step": steps}.Encode())
	}
}

func laterOf(req *http.Request) []string {
	values, _ := url.ParseQuery(req.Header.Get(laterHeader)) // a client that garbles it names no steps
	return values["step"]
}

// setting is what the broker's user needs in order to check a held write as the broker did.
func (b *Broker) setting() (setting inbox.Setting) {
	for _, target := range b.allow {
		setting.Allow = append(setting.Allow, target.String())
	}
	return setting
}

// serveInbox tells a client of its own items. Nothing on the socket can answer one.
func (b *Broker) serveInbox(w http.ResponseWriter, req *http.Request) {
	reply, err := b.askInbox(req)
	if err != nil {
		reply = inbox.Reply{Error: err.Error()}
	}
	reply.Version = inbox.ReplyVersion
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // the client may be gone
}

func (b *Broker) askInbox(req *http.Request) (reply inbox.Reply, err error) {
	peer, query := socket.Peer(req), req.URL.Query()
	if req.Method != http.MethodGet {
		return reply, errors.New("only the broker's user answers what is in its inbox")
	}
	if !query.Has("id") {
		items, err := inbox.List(time.Now())
		reply.Items = slices.DeleteFunc(items, func(it inbox.Item) bool { return !peer.Is(it.UID, it.Client) })
		return reply, err
	}

	id := query.Get("id")
	item, err := inbox.Get(id, time.Now())
	if err != nil || !peer.Is(item.UID, item.Client) {
		return reply, fmt.Errorf("%w %q of this user's; a held write expires after 7 days", inbox.ErrNone, id)
	}
	reply.Items = []inbox.Item{item}
	if query.Has("show") {
		reply.Shown, err = held.Show(req.Context(), item, held.Login{Sites: b.sites, Token: b.token, Transport: b.upstream})
	}
	return reply, err
}

func (b *Broker) token(_ context.Context, site login.Site) (string, error) {
	if kept := b.tokens[site]; kept != nil {
		return kept.Token(), nil
	}
	return "", site.NoLogin()
}
