package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/owners"
	"github.com/safegh/safegh/review"
)

const mostLogLines = 5000

func (a *app) failuresCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "failures " + prArgument,
		Short: "Show why a pull request's checks fail",
		Long: `Show, in under 8 KB, why each failing check fails: its annotations, the lines of
the failed step's log that explain it, and the commands to read the rest and to
rerun it. With --lines or --json, every failing check is shown, at any size.

Otherwise up to eight checks share the room, and the rest are listed. Cancelled checks
and the further jobs of a matrix come last. Each log has 3 minutes to arrive, and a
line of over 400 bytes loses its middle. The commands that are shown work once the
workflow has ended.`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	var opts review.FailureOptions
	cmd.Flags().StringVar(&opts.Check, "check", "", "Show only the checks with this `name`, or with it in their names")
	cmd.Flags().IntVar(&opts.Lines, "lines", 0, "Show up to this `number` of lines of each log (default 40)")
	export := newFailuresExporter(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("check") && opts.Check == "" {
			return usageError{errors.New("--check is empty, or names nothing"), cmd}
		}
		linesInRange := opts.Lines >= 1 && opts.Lines <= mostLogLines
		if cmd.Flags().Changed("lines") && !linesInRange {
			return usageError{fmt.Errorf("--lines must be from 1 to %d", mostLogLines), cmd}
		}
		if opts.Lines == 0 && !export.wanted() {
			opts.Explain = explainedFailures
		}
		return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
			all, err := client.Failures(ctx, ref, opts)
			if err != nil {
				return err
			}
			if a.isPlainlyForeign(all.Repo) {
				for i := range all.Failing {
					all.Failing[i].RerunCommand = ""
				}
			}
			if export.wanted() {
				return export.print(ctx, export.object(all))
			}
			stdout.Printf("%s", failuresPage{screen: newScreen(), all: all, opts: opts}.text())
			return nil
		})
	}
	return cmd
}

// isPlainlyForeign reports whether the checkout and the policy alone show that a write to name would be refused.
func (a *app) isPlainlyForeign(name review.Repo) bool {
	var scope owners.Scope
	root := ""
	if c, err := a.gate().Checkout(); err == nil {
		root = c.Root
		scope.Origin, _ = c.Origin() // without one, only the policy allows anything
	}
	scope.Policy, _ = policy.Load(root) // a broken one allows nothing more
	turnsOnOthers := connect.Socket() != "" || scope.Policy.AllowsViewer(name.Host)
	return !turnsOnOthers && !scope.Covers(name)
}

func newFailuresExporter(cmd *cobra.Command) *exporter[*review.Failures] {
	type failures = *review.Failures
	return newExporter(cmd, []field[failures]{
		{"failures", func(f failures) any { return f.Failing }},
		{"headRefOid", func(f failures) any { return f.HeadRefOid }},
		{"number", func(f failures) any { return f.Number }},
		{"passed", func(f failures) any { return f.Passed }},
		{"pending", func(f failures) any { return f.Pending }},
		{"unread", func(f failures) any { return f.Unread }},
	}...)
}
