package gate

import (
	"context"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/owners"
)

// Foresee starts the lookup that a write like this one would need, so that it is done when the real one comes.
// That is still judged by its own targets. A wrong guess only costs a second lookup.
func (g *Gate) Foresee(ctx context.Context, guess write.Guess, token string) {
	w := guess.Write
	in := &inquiry{gate: g, Case: Case{Write: w, Caller: g.config.Caller, Token: token}}
	in.sender = credential{authorization: "token " + token, token: token}
	scope, broken := g.config.Scope()
	if in.Scope = scope; broken != nil || w.Malformed != "" {
		return
	}
	lookup := guess.Lookup
	lookup.Targets, lookup.Questions = in.wanted()
	for i, target := range lookup.Targets {
		if target.Kind == owners.Repository && lookup.About.Repository != "" { // what gh sends will name nodes
			lookup.Targets[i] = owners.Target{Kind: owners.Repository, Key: target.Key}
		}
	}
	if len(lookup.Targets) > 0 {
		in.resolver().Foresee(ctx, lookup)
	}
}
