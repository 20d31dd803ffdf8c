package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

func (a *app) replyCommand() *cobra.Command {
	var reply review.Reply
	cmd := &cobra.Command{
		Use:   "reply " + prArgument,
		Short: "Reply to a review thread, picked by what it says",
		Long: `Reply to an open review thread. Without an argument, the pull request is the
current branch's. A link to a review comment picks its thread.

Letter case, line wrapping, backticks and curly quotes do not matter in --match.
The last parts of a path are enough for --path. --line may be any line of a
thread's range, and in an outdated thread it counts in the commit that was reviewed.
With only one thread open, no flag is needed. If no thread matches, or several do,
nothing is written and the candidates are listed.

The text must be UTF-8, or in a file UTF-16 with a byte order mark. A commit that
it names must exist on GitHub.

Running the same command again posts nothing twice, and finishes what is left.
Once someone else has answered a reply, the same text counts as a new one.
A write can land late, so after exit 5 or a kill the next run looks for the reply
for up to 15 seconds before it sends it again. A command waits at most 30 seconds
for another that is writing to the same thread.

A batch is JSON Lines or a JSON array, with the keys match, path, line, url, body
and resolve. Every row is checked before anything is written. A batch sits out
a rate limit of up to 2 minutes, at most 3 times in a row. If GitHub rejects a
resolve, the batch goes on and exits with 1. Any other failure stops it.`,
		Example: `  safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5." --resolve
  safegh pr reply --path widget.go --line 42 --body-file - < reply.md
  safegh pr reply 7 --batch replies.jsonl`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	addSelectorFlags(cmd, &reply.Selector)
	addBodyFlags(cmd)
	cmd.Flags().BoolVar(&reply.Resolve, "resolve", false, "Resolve the thread once the reply is confirmed")
	addBatchFlag(cmd, "body", "body-file", "match", "path", "line", "resolve")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rows, err := readBatch(a, cmd, review.ReadReplies)
		if err != nil {
			return err
		} else if rows != nil {
			return a.onThreads(cmd, args, func(ctx context.Context, on threadsOf) error {
				return on.client.ReplyAll(ctx, on.pr, rows, func(r review.Result) { a.printResult(r, false) })
			})
		}
		if err := checkSelector(cmd, reply.Selector); err != nil {
			return err
		}
		if reply.Body, err = readBody(cmd); err != nil {
			return err
		}
		return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
			pr, err := client.LoadToReply(ctx, ref, reply.Body)
			if err != nil {
				return err
			}
			reply.Comment = ref.Comment
			result, err := client.Reply(ctx, pr, reply)
			a.printResult(result, false)
			return err
		})
	}
	return cmd
}

// printResult says what was done to a thread, if anything. settled is set when its state was all that was asked for.
func (a *app) printResult(r review.Result, settled bool) {
	worthShowing := r.URL != "" || settled || a.dryRun
	if r.Thread == nil || !worthShowing {
		return
	}
	a.out.progress("")
	stdout.Printf("thread %s (%s): %s\n", printable.Line(r.Thread.Place()), r.Thread.First().Byline(), r.Thread.Gist(80))
	switch {
	case r.Posted:
		stdout.Println("replied", printable.Line(r.URL))
	case r.URL != "":
		stdout.Println("already replied", printable.Line(r.URL))
	}
	state := "unresolved"
	if r.Thread.IsResolved {
		state = "resolved"
	}
	switch {
	case r.Changed:
		stdout.Println(state)
	case r.Thread.IsResolved || settled:
		stdout.Println("already", state)
	}
}
