package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/review"
)

func (a *app) resolveCommand(verb, short string, resolved bool) *cobra.Command {
	var selector review.Selector
	cmd := &cobra.Command{
		Use:   verb + " " + prArgument,
		Short: short,
		Long: short + `. It is selected as in "pr reply".

A batch is JSON Lines or a JSON array, with the keys match, path, line and url.
What "pr threads --json" prints will do. Every row is checked before anything
is written.`,
		Example: "  safegh pr " + verb + ` 7 --match "nil dereference"
  safegh pr threads 7 --all --author copilot --json url | safegh pr ` + verb + " 7 --batch -",
		Args: usage(cobra.MaximumNArgs(1)),
	}
	addSelectorFlags(cmd, &selector)
	addBatchFlag(cmd, "match", "path", "line")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rows, err := readBatch(a, cmd, review.ReadSelectors)
		if err != nil {
			return err
		}
		if rows != nil {
			report := func(r review.Result) { a.printResult(r, r.Thread.IsResolved == resolved) }
			return a.onThreads(cmd, args, func(ctx context.Context, on threadsOf) error {
				return on.client.SetAllResolved(ctx, on.pr, rows, resolved, report)
			})
		}
		if err := checkSelector(cmd, selector); err != nil {
			return err
		}
		return a.onThreads(cmd, args, func(ctx context.Context, on threadsOf) error {
			selector.Comment = on.linked
			result, err := on.client.SetResolved(ctx, on.pr, selector, resolved)
			a.printResult(result, err == nil)
			return err
		})
	}
	return cmd
}
