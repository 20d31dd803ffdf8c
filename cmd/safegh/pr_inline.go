package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

func (a *app) inlineCommand() *cobra.Command {
	var note review.Note
	cmd := &cobra.Command{
		Use:   "inline " + prArgument,
		Short: "Comment on lines of the diff, as one review",
		Long: `Leave comments on lines of a pull request's diff, as one review. Every line is
checked against the diff first. A comment that is already there is not posted again.

A batch is JSON Lines or a JSON array, with the keys path, line and body, and
optionally start_line and side.`,
		Example: `  safegh pr inline 7 --path widget.go --line 42 --body "w can be nil here."
  safegh pr inline 7 --batch comments.jsonl`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	cmd.Flags().StringVar(&note.Path, "path", "", "The `file` to comment on")
	cmd.Flags().IntVar(&note.Line, "line", 0, "The line's `number` in the new file")
	cmd.Flags().IntVar(&note.StartLine, "start-line", 0, "The `number` of the first line, for a range")
	cmd.Flags().StringVar(&note.Side, "side", "",
		"The diff's `side`: LEFT counts lines in the old file, for deleted ones (default RIGHT)")
	addBodyFlags(cmd)
	addBatchFlag(cmd, "body", "body-file", "path", "line", "start-line", "side")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rows, err := a.readNotes(cmd, note)
		if err != nil {
			return err
		}
		return a.onThreads(cmd, args, func(ctx context.Context, on threadsOf) error {
			result, err := on.client.Inline(ctx, on.pr, rows)
			for _, n := range result.Earlier {
				stdout.Println("already commented on", printable.Line(n.Place()))
			}
			for _, n := range result.Posted {
				stdout.Println("commented on", printable.Line(n.Place()))
			}
			if result.URL != "" {
				stdout.Println("review", printable.Line(result.URL))
			}
			return err
		})
	}
	return cmd
}

// readNotes returns the rows of --batch, or else the one note that the flags give.
func (a *app) readNotes(cmd *cobra.Command, note review.Note) ([]review.Row[review.Note], error) {
	rows, err := readBatch(a, cmd, review.ReadNotes)
	if err != nil || rows != nil {
		return rows, err
	}
	if note.Body, err = readBody(cmd); err != nil {
		return nil, err
	}
	if err := note.Check(); err != nil {
		return nil, usageError{err, cmd}
	}
	return []review.Row[review.Note]{{Value: note}}, nil
}
