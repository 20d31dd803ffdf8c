package ghwrap

import (
	"context"

	"github.com/safegh/safegh/ghwrap/internal/broker"
	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/undo"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/takeback"
)

// Undo serves `safegh undo`. It returns the steps that would take back the writes
// which request picks, and carries out those that it has agreed to.
func (g *Gate) Undo(ctx context.Context, request takeback.Request) (takeback.Plan, error) {
	if g.opts.DryRun {
		request.Agreed = nil
	}
	if g.opts.Upstream == nil && connect.Socket() != "" {
		return broker.Undo(ctx, request)
	}
	config := g.config()
	config.Checks, config.Store = undo.Checks(), new(gate.StateFolder)
	config.Setting = nil // a step that is refused waits for a rerun, and not in the inbox
	config.Caller.Instead, config.Caller.TypesNoIDs = nil, func() bool { return true }
	return undo.Door{Config: config, Token: g.tokenFor}.Undo(ctx, request)
}
