package inbox

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/safegh/safegh/internal/connect"
)

const (
	// Path is where a broker serves its inbox, under [connect.InfoHost].
	Path = "/inbox"
	// ReplyVersion tells a [Reply] from what a broker without an inbox answers.
	ReplyVersion = 1

	askTimeout = time.Minute
)

// A Reply is what a broker tells a client of that client's own items.
type Reply struct {
	Version int    `json:"version"`
	Items   []Item `json:"items,omitempty"`
	Shown   string `json:"shown,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Mine is [List] for this user, whose items a broker has if they are connected to one.
func Mine(ctx context.Context) ([]Item, error) {
	if connect.Socket() == "" {
		return List(time.Now())
	}
	reply, err := askBroker(ctx, nil)
	return append([]Item{}, reply.Items...), err
}

// Find is [Get] for this user.
func Find(ctx context.Context, id string) (Item, error) {
	if connect.Socket() == "" {
		return Get(id, time.Now())
	}
	reply, err := askBroker(ctx, url.Values{"id": {id}})
	if err == nil && len(reply.Items) != 1 {
		err = fmt.Errorf("%w %q", ErrNone, id)
	}
	if err != nil {
		return Item{}, err
	}
	return reply.Items[0], nil
}

// ShownByBroker returns an item as the broker shows it.
func ShownByBroker(ctx context.Context, id string) (string, error) {
	reply, err := askBroker(ctx, url.Values{"id": {id}, "show": {"1"}})
	return reply.Shown, err
}

func askBroker(ctx context.Context, query url.Values) (reply Reply, err error) {
	question := connect.Question{Path: Path + "?" + query.Encode(), Patience: askTimeout}
	switch err := question.Ask(ctx, connect.Socket(), &reply); {
	case err != nil:
		return reply, err
	case reply.Version != ReplyVersion:
		return reply, errors.New("the broker has no inbox that this safegh can read; its user can upgrade it")
	case reply.Error != "":
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}
