package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/saved"
)

func sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sweep",
		Short: "Stop what ended agent sessions have left running",
		Long: `Stop the scopes of safegh-run whose agent has ended, and say what they held. Its
processes outside any scope are listed with a kill line, and left running. A live
session is never touched. Records and saved work that are older than the policy's
keep are dropped too.

After "safegh install --contain", the hook sweeps each session as it ends, but not at
/clear or /resume, where the agent and its MCP servers go on.`,
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), 30*time.Second)
			defer cancel()
			entries, err := contain.Sweep(ctx)
			for _, e := range entries {
				stdout.Println(printable.Line(e.Target + ": " + e.Detail))
			}
			if len(entries) == 0 && err == nil {
				stdout.Println("No ended session has left anything running.")
			}
			return errors.Join(err, dropExpired(ctx))
		},
	}
}

func dropExpired(ctx context.Context) error {
	p, broken := policy.Load("")
	if broken != nil {
		return nil //nolint:nilerr // keep is not known, so nothing may go
	}
	saved.Prune(ctx, p.Keep())
	return record.Expire(p.Keep())
}
