package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/printable"
)

func (a *app) inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inbox",
		Short: "List the writes that wait for your answer",
		Long: `List the held writes, oldest first: ID, time, action, target, rule, session and reason.
At a terminal, each is then shown, to approve, reject or skip. An agent gets only the list.

A write is held when a rule asks, or when a grant of its target, --account or --admin would
have let it through, and no other rule denies it. A repeat of a waiting write is the same
item. If the write gets through meanwhile, as after a grant, the item stops waiting.
An item's text is removed once it is answered.`,
		Example: "  safegh inbox\n  safegh inbox --json",
		Args:    usage(cobra.NoArgs),
	}
	asJSON := cmd.Flags().Bool("json", false, "Print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_ = inbox.Sweep(cmd.Context(), time.Now()) // what has expired is not listed either way
		items, err := inbox.Mine(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(items)
		case len(items) == 0 && isTerminal(os.Stdout):
			fmt.Fprintln(os.Stderr, "Nothing is waiting.")
		}
		printItems(items)
		mayAnswer := connect.Socket() == "" && agentenv.Current().Name == ""
		if mayAnswer && canAsk() && isTerminal(os.Stdout) {
			return a.stepThrough(cmd.Context(), items)
		}
		return nil
	}
	cmd.AddCommand(a.inboxShowCommand(), a.inboxApproveCommand(), inboxRejectCommand(), inboxWaitCommand())
	return cmd
}

func printItems(items []inbox.Item) {
	rows := make([][]cell, len(items))
	for i, it := range items {
		rows[i] = []cell{
			{it.ID, cyan}, {it.Time.Local().Format(timeLayout), dim}, {it.Action, plain}, {cmp.Or(it.Target, "-"), plain},
			{it.Rule, yellow}, {cmp.Or(it.Session, "-"), dim}, {it.Reason, plain},
		}
	}
	for _, line := range newScreen().table(rows) {
		stdout.Println(line)
	}
}

func (a *app) inboxShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a held write's text, target and reason",
		Long: `Show all that a held write would send, its target as GitHub has it at present, and why it
is held. A character that cannot be seen is spelled out, as <U+202E>.`,
		Example:           "  safegh inbox show K7QW2M4D",
		Args:              usage(cobra.ExactArgs(1)),
		ValidArgsFunction: completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			shown, err := a.gate().ShowHeld(cmd.Context(), args[0])
			stdout.Print(shown)
			return err
		},
	}
}

func completeItems(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
	items, _ := inbox.Mine(context.Background()) // completion has no way to show an error
	for _, it := range items {
		ids = append(ids, printable.Line(it.ID))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
