package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
)

const maxRejectionReason = 2000 // characters

// The answers other than yes, as the user steps through the inbox.
var (
	errRejected = errors.New("rejected")
	errSkipped  = errors.New("skipped")
	errQuit     = errors.New("quit")
)

func (a *app) inboxApproveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve ID...",
		Short: "Send held writes, once you have confirmed each",
		Long: `Show each held write, ask at the terminal, check it again and send it once. Only the rules
that held it are lifted. Later steps of its command are not run.

A write is stopped if its target has changed since it was held: the repository has moved,
the issue or pull request has another state, head or base, a branch that the write changes
has moved, or something that the write replaces has been edited.`,
		Example:           "  safegh inbox approve K7QW2M4D",
		Args:              usage(cobra.MinimumNArgs(1)),
		ValidArgsFunction: completeItems,
		RunE: func(cmd *cobra.Command, ids []string) error {
			if err := needsOwnInbox(); err != nil {
				return err
			}
			if agent := agentenv.Current(); agent.Name != "" {
				return leaveToUser("only the user approves a held write, and an agent runs this command", agent)
			}
			if !canAsk() {
				return confirm("") // which refuses
			}
			return a.forEachItem(ids, func(id string) error { return a.approve(cmd.Context(), id, askToSend) })
		},
	}
}

// needsOwnInbox refuses a broker's client.
func needsOwnInbox() error {
	if connect.Socket() == "" {
		return nil
	}
	return decision.Refuse(decision.SelfGrant, "the inbox is the broker's, and only the broker's user answers it",
		"That user can run it in their own terminal: "+printable.Command(append([]string{"safegh"}, os.Args[1:]...)...))
}

// forEachItem goes on past an item that fails, and returns the first error.
func (a *app) forEachItem(ids []string, do func(id string) error) (first error) {
	for _, id := range ids {
		err := do(id)
		if errors.Is(err, errQuit) {
			break
		}
		a.explain(err)
		first = cmp.Or(first, err)
	}
	return first
}

func askToSend(question string) error {
	if yes, _ := ask(question); !yes { // no answer is no
		return fmt.Errorf("it was not sent, and is still waiting: %w", errCancelled)
	}
	return nil
}

// approve shows the item where the question is asked, so that no redirection hides it.
func (a *app) approve(ctx context.Context, id string, put func(question string) error) error {
	before := len(a.gate().Attempts())
	err := a.gate().ApproveHeld(ctx, id, func(shown, question string) error {
		fmt.Fprint(os.Stderr, "\n", shown)
		return put(question)
	})
	attempts := a.gate().Attempts()
	for _, attempt := range attempts[min(before, len(attempts)):] {
		switch attempt.Outcome {
		case journal.Sent:
			stdout.Println(printable.Line("Sent " + attempt.Held + ": " + describe(attempt) + " " + attempt.URL))
		case journal.Failed, journal.Redirected:
			a.out.failed(attempt)
			err = cmp.Or(err, fmt.Errorf("%s was not carried out", attempt.Held))
		}
	}
	return err
}

func (a *app) stepThrough(ctx context.Context, items []inbox.Item) error {
	var ids []string
	for _, it := range items {
		ids = append(ids, it.ID)
	}
	return a.forEachItem(ids, func(id string) error {
		switch err := a.approve(ctx, id, askWhatToDo); {
		case errors.Is(err, errRejected):
			return reject(ctx, id, "")
		case errors.Is(err, errSkipped):
			return nil
		default:
			return err
		}
	})
}

func askWhatToDo(question string) error {
	fmt.Fprint(os.Stderr, question+" [y]es, [r]eject, [S]kip, [q]uit: ")
	line, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		return errQuit
	}
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "y", "yes", "a", "approve":
		return nil
	case "r", "reject":
		return errRejected
	case "q", "quit":
		return errQuit
	}
	return errSkipped
}

func inboxRejectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reject ID",
		Short: "Drop a held write",
		Long: `Drop a held write and its text, and log that as a refusal. An agent that waits for it is
told, with your reason. An agent can drop only its own session's writes.`,
		Example:           `  safegh inbox reject K7QW2M4D --reason "Report it in our own tracker."`,
		Args:              usage(cobra.ExactArgs(1)),
		ValidArgsFunction: completeItems,
	}
	reason := cmd.Flags().String("reason", "", "The `text` that the agent is told")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := needsOwnInbox(); err != nil {
			return err
		}
		return reject(cmd.Context(), args[0], *reason)
	}
	return cmd
}

func reject(ctx context.Context, id, reason string) error {
	item, err := inbox.Find(ctx, id)
	if err != nil {
		return err
	}
	agent := agentenv.Current()
	byAgent := agent.Name != ""
	isOwn := agent.Session != "" && agent.Session == item.Session && agent.Name == item.Agent
	if byAgent && !isOwn {
		why := "an agent may reject only its own session's writes, and " + item.ID + " is not known to be one"
		return leaveToUser(why, agent)
	}
	answer := inbox.Answer{
		Status: inbox.Rejected, Detail: printable.Excerpt(secrets.Mask(reason), maxRejectionReason), ByAgent: byAgent,
	}
	if err := inbox.Move(ctx, id, inbox.Waiting, answer); err != nil {
		return err
	}
	stdout.Println("Rejected", printable.Line(item.ID))
	return journal.Append(&journal.Entry{
		Outcome: journal.Refused, Action: item.Action, Kinds: item.Kinds, Target: item.Target, Rule: item.Rule,
		Detail: strings.TrimSuffix(item.ID+" was "+inbox.Rejection(byAgent)+": "+answer.Detail, ": "),
		Held:   item.ID, UID: item.UID, Client: item.Client, Origin: item.Origin,
	})
}
