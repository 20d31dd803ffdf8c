package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/undo"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/socket"
	"github.com/safegh/safegh/internal/takeback"
)

const (
	undoPath       = "/undo"
	maxUndoRequest = 4 << 20
	undoPatience   = 30 * time.Minute
)

// An undoAnswer has a plan, or says why there is none.
type undoAnswer struct {
	Plan  *takeback.Plan `json:"plan,omitempty"`
	Error string         `json:"error,omitempty"`
}

// serveUndo plans or takes back writes that the client itself made.
// The client only picks among them: what each step sends comes from the broker's records.
func (b *Broker) serveUndo(w http.ResponseWriter, req *http.Request) {
	var request takeback.Request
	var plan takeback.Plan
	err := json.NewDecoder(http.MaxBytesReader(w, req.Body, maxUndoRequest)).Decode(&request)
	if err == nil {
		plan, err = b.undoDoor(socket.Peer(req), request.Caller).Undo(req.Context(), request)
	}
	answer := undoAnswer{Plan: &plan}
	if err != nil {
		answer = undoAnswer{Error: err.Error()}
	}
	text, _ := json.Marshal(answer) // plain data
	b.mask(text)
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text) // the client may be gone
}

func (b *Broker) undoDoor(peer socket.Identity, origin journal.Origin) undo.Door {
	return undo.Door{
		Config: gate.Config{
			Checks:   append(undo.Checks(b.ownChecks()...), b.budget.check(true)),
			Scope:    b.scope,
			Caller:   gate.Caller{UID: &peer.UID, Client: peer.Name, Origin: func() journal.Origin { return origin }},
			Store:    new(gate.StateFolder),
			Upstream: gate.Direct{RoundTripper: b.upstream},
			Lookups:  b.upstream,
			Created:  &b.created,
			Redact:   func(answer []byte) { b.mask(answer) },
		},
		Token: func(_ context.Context, site login.Site) (string, error) {
			if !slices.Contains(b.sites, site) {
				return "", fmt.Errorf("the broker has no login for %s", site)
			}
			return b.tokens[site].Token(), nil
		},
		Address: addressed,
	}
}

// Undo has the broker that this user is connected to answer a request.
func Undo(ctx context.Context, request takeback.Request) (takeback.Plan, error) {
	question := connect.Question{Path: undoPath, Body: request, Patience: undoPatience}
	var answer undoAnswer
	switch err := question.Ask(ctx, connect.Socket(), &answer); {
	case err != nil:
		return takeback.Plan{}, fmt.Errorf("the broker, which keeps the records, did not answer: %w", err)
	case answer.Error != "":
		return takeback.Plan{}, errors.New(answer.Error)
	case answer.Plan == nil:
		return takeback.Plan{}, errors.New("the broker is an older safegh, which keeps no records to undo from")
	}
	return *answer.Plan, nil
}
