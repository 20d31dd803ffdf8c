package ghwrap

import (
	"cmp"
	"context"
	"net/http"

	"github.com/safegh/safegh/ghwrap/internal/broker"
	"github.com/safegh/safegh/internal/login"
)

// DefaultWriteBudget is how many writes a broker sends in any hour, unless it is told otherwise.
const DefaultWriteBudget = 500

// BrokerOptions say what a broker's clients may write, beside its own policy.
type BrokerOptions struct {
	Allow       []string // spelled as in the policy
	ReadOnly    bool
	WriteBudget int // in any hour; zero is DefaultWriteBudget
}

// NewBroker returns the handler of `safegh serve`, which holds this user's tokens. Its clients
// speak plain HTTP with the real host in Host, as gh does on an http_unix_socket.
//
// Whoever can connect may write, so the server must see to who can. Under any server but
// safegh's own, all clients count as one user, whose uid in the journal is -1.
func NewBroker(ctx context.Context, opts BrokerOptions) (http.Handler, error) {
	b, err := broker.New(ctx, broker.Options{
		Allow:       opts.Allow,
		ReadOnly:    opts.ReadOnly,
		WriteBudget: cmp.Or(opts.WriteBudget, DefaultWriteBudget),
		Upstream:    login.Transport(),
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}
