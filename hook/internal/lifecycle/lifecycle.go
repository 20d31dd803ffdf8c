// Package lifecycle does what the start and the end of a session mean for its processes.
package lifecycle

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/ghlink"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/saved"
	"github.com/safegh/safegh/internal/shellprefix"
)

// Agents give the end of a session as little as a second.
const sweepDeadline = 900 * time.Millisecond

// Handle does nothing for an echo, or an event of another kind.
func Handle(ctx context.Context, e event.Event) {
	switch {
	case e.Echo:
	case e.Kind == event.SessionStart:
		_ = linkGh(e) // doctor and safegh-run each report a link that is not there
		pruneSaved(ctx)
	case e.Kind == event.SessionEnd && !e.Continued:
		ctx, cancel := context.WithTimeout(ctx, sweepDeadline)
		defer cancel()
		_, _ = contain.SweepSession(ctx, e.Origin()) // the agent is gone, so the journal is the only report
	}
}

// pruneSaved removes the saved work that has expired, even if no more is ever saved.
func pruneSaved(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, sweepDeadline)
	defer cancel()
	if p, fault := policy.Load(""); fault == nil {
		saved.Prune(ctx, p.Keep())
	}
}

// linkGh has the gh link lead to this safegh, and puts it on the PATH of an agent that offers a file for that.
func linkGh(e event.Event) (err error) {
	wanted := ghlink.For(e.Agent, checkout.Root(e.Dir)) == ghlink.Wanted
	if self, unknown := os.Executable(); wanted && unknown == nil {
		err = contain.PointGhLink(self)
	}
	// safegh-run sets PATH too, but the agent puts back the user's own inside each shell line.
	_, contained := shellprefix.Own(os.Getenv(shellprefix.Variable))
	if onPath := wanted || contained; !onPath || e.EnvFile == "" {
		return err
	}
	return errors.Join(err, appendLine(e.EnvFile, ghlink.Export()))
}

func appendLine(path, line string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString("\n" + line + "\n") // the last writer may not have ended its line
	return errors.Join(err, f.Close())
}
