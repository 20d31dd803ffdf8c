package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/review"
)

func (a *app) resolveCommand(verb, short string, resolved bool) *cobra.Command {
	var selector review.Selector
	cmd := &cobra.Command{
		Use:     verb + " " + prArgument,
		Short:   short,
		Long:    short + ". It is selected as in \"pr reply\".",
		Example: "  safegh pr " + verb + ` 7 --match "nil dereference"`,
		Args:    usage(cobra.MaximumNArgs(1)),
	}
	addSelectorFlags(cmd, &selector)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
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
