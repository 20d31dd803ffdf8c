package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/journal"
)

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List recent writes, refusals and unknown outcomes",
		Long:  "List the journal, newest first: time, outcome, action, target, rule, and the resulting URL or the reason.",
		Args:  usage(cobra.NoArgs),
	}
	limit := cmd.Flags().IntP("limit", "L", 50, "Maximum number of entries")
	asJSON := cmd.Flags().Bool("json", false, "Print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *limit < 1 {
			return usageError{errors.New("--limit must be at least 1"), cmd}
		}
		entries, err := journal.Recent(*limit)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(entries)
		case len(entries) == 0 && isTerminal(os.Stdout):
			fmt.Fprintln(os.Stderr, "The journal is empty.")
		}
		return printEntries(entries)
	}
	return cmd
}

func printEntries(entries []journal.Entry) error {
	colours := map[journal.Outcome]colour{
		journal.Sent:    green,
		journal.Refused: red,
		journal.Failed:  red,
		journal.Unknown: yellow,
		journal.Warned:  yellow,
	}
	rows := make([][]cell, len(entries))
	for i, e := range entries {
		rows[i] = []cell{{e.Time.Local().Format(timeLayout), dim}, {string(e.Outcome), colours[e.Outcome]}}
		for _, text := range []string{e.Action, e.Target, e.Rule, cmp.Or(e.URL, e.Detail)} {
			rows[i] = append(rows[i], cell{cmp.Or(text, "-"), plain})
		}
		if e.UID != nil {
			rows[i] = append(rows[i], cell{fmt.Sprint("uid ", *e.UID), dim})
		}
	}
	for _, line := range newScreen().table(rows) {
		if _, err := fmt.Fprintln(stdout, line); err != nil {
			return err
		}
	}
	return nil
}
