package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/printable"
)

const inboxPoll = 500 * time.Millisecond

// An unsent is the answer of a held write that is not known to have been sent.
type unsent struct {
	says string
	code int
}

func (e unsent) Error() string { return e.says }

var endings = map[inbox.Status]unsent{
	inbox.Waiting: {says: "is still waiting for the user", code: exitPending},
	inbox.Sending: {says: "is approved, and GitHub has not answered yet", code: exitPending},
	inbox.Failed:  {says: "was approved, and failed", code: exitError},
	inbox.Unknown: {says: "was sent, and may have landed", code: exitUnknown},
}

func inboxWaitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait ID",
		Short: "Wait for the user's answer to a held write",
		Long: `Wait until a held write has been answered. It exits with 0 if the write was sent, 3 if it
was rejected or stopped, 1 if it failed, 5 if its outcome is unknown, and 8 if the time runs out.`,
		Example:           "  safegh inbox wait K7QW2M4D --timeout 2m",
		Args:              usage(cobra.ExactArgs(1)),
		ValidArgsFunction: completeItems,
	}
	timeout := cmd.Flags().String("timeout", "8m", "Give up after this `duration`, such as 90s")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		patience, err := parseTimeout(*timeout)
		if err != nil {
			return usageError{err, cmd}
		}
		item, err := awaitAnswer(cmd.Context(), args[0], time.Now().Add(patience))
		if err != nil {
			return err
		}
		return tellAnswer(item)
	}
	return cmd
}

func awaitAnswer(ctx context.Context, id string, deadline time.Time) (inbox.Item, error) {
	for {
		item, err := inbox.Find(ctx, id)
		if err != nil || !item.Open() || !time.Now().Before(deadline) {
			return item, err
		}
		time.Sleep(min(inboxPoll, time.Until(deadline)))
	}
}

func tellAnswer(item inbox.Item) error {
	if item.Status == inbox.Sent {
		stdout.Println(printable.Line(fmt.Sprintf("%s was sent: %s on %s %s",
			item.ID, item.Action, item.Target, item.URL)))
		if len(item.Later) > 0 {
			stdout.Println("These later steps of its command were not run:", printable.Line(strings.Join(item.Later, "; ")))
		}
		return nil
	}
	if item.Status == inbox.Stopped {
		return decision.Refuse(decision.ChangedTarget, item.Detail, "This item was stopped, and nothing was sent.")
	}
	ending, known := endings[item.Status]
	if item.Status == inbox.Rejected {
		ending = unsent{says: "was " + inbox.Rejection(item.ByAgent), code: exitRefused}
	} else if !known {
		return fmt.Errorf("%s has the status %q, which this safegh does not know", item.ID, item.Status)
	}
	ending.says = strings.TrimSuffix(fmt.Sprintf("%s %s: %s", item.ID, ending.says, item.Detail), ": ")
	return ending
}
