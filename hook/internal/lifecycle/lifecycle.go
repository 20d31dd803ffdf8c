// Package lifecycle does what the start and the end of a session mean for its processes.
package lifecycle

import (
	"context"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/contain"
)

// Agents give the end of a session as little as a second.
const sweepDeadline = 900 * time.Millisecond

// Handle does nothing for an event of another kind.
func Handle(ctx context.Context, e event.Event) {
	switch {
	case e.Kind == event.SessionStart:
		_ = contain.KeepGhGated() // safegh-run itself warns if it cannot gate gh
	case e.Kind == event.SessionEnd && !e.Continued:
		ctx, cancel := context.WithTimeout(ctx, sweepDeadline)
		defer cancel()
		_, _ = contain.SweepSession(ctx, e.Session) // the agent is gone, so the journal is the only report
	}
}
