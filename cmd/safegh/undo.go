package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/takeback"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID...]",
		Short: "Take back writes, or bring back saved work",
		Long: `Take back the writes with these IDs in the log, those of a session, or those since a
time. Without any of these, take back your last write or saved work, and one more on each
further run. At a terminal, if you have none, the last of any session is offered. Name IDs
to get past a write that is skipped, or to take back an undo's own writes.

The plan is shown first, and then confirmed. The writes are judged together, so three edits
of a title take one step. A step is skipped, with exit code 3, if it is impossible, if it
would overwrite a later change, or if others have answered the comment or taken up the
issue. A post from a session that you did not pick counts as an answer. After a failure
(exit code 1) or an unknown outcome (5), the same command finishes the rest.

Without a terminal it needs --yes, and takes back only the calling session's own writes, as
does an agent's --yes at a terminal. A caller with no session ID owns the entries that have
none, from the same agent and folder. Anyone may see a plan with --dry-run.

These are restored exactly: labels, assignees, milestone, title, base branch, open or
closed, draft, resolved, lock, pin, reaction, sub-issue, project field, auto-merge that has
not fired, and a ref that was changed through the API. The rest leave a trace:

  - A new comment is deleted, and a new issue or pull request is closed.
  - A review is dismissed, unless it only comments.
  - An edited text returns, with its history visible.
  - A deleted comment is posted anew.
  - A deleted label is made anew, but not put back on its issues.
  - A branch returns, but the pull requests that it closed stay closed.
  - A merge gets a revert pull request.

Auto-merge returns without its commit message, and only if nothing has been pushed since.
No step recalls mail, webhooks, timeline events or workflows.

Rules such as lost-text and duplicate do not apply to a step. It is still refused for a
credential in its text, by wrong-login, broken-stack and failing-checks, by the floor's
[[writes]], and by a broker's --read-only and write budget.`,
		Example: `  safegh undo
  safegh undo --session 4f6c1e02 --dry-run
  safegh undo --since 8h --yes`,
		Args: cobra.ArbitraryArgs,
	}
	cmd.Flags().String("session", "", "Take back the writes of the agent session with this `ID`")
	cmd.Flags().String("since", "", "Take back the writes since this `time`: 30m, 8h, 2d or a date")
	cmd.Flags().BoolVar(&a.dryRun, dryRunFlag, false, "Show the plan, and change nothing")
	yes := cmd.Flags().BoolP("yes", "y", false, "Do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := undoRequest(cmd, args)
		if err != nil {
			return usageError{err, cmd}
		}
		// The plan is the whole of this dry run, so there is no held write to report.
		u := &undoing{app: a, onlyPlans: a.dryRun, confirmed: *yes}
		a.dryRun = false
		return u.undo(cmd.Context(), request)
	}
	return cmd
}

func undoRequest(cmd *cobra.Command, ids []string) (request takeback.Request, err error) {
	for _, id := range ids {
		request.IDs = append(request.IDs, strings.ToUpper(strings.TrimSpace(id)))
	}
	request.Session, _ = cmd.Flags().GetString("session")
	if cmd.Flags().Changed("session") && request.Session == "" {
		return request, errors.New("--session is empty") // as by an unset variable: it would pick other writes
	}
	if since, _ := cmd.Flags().GetString("since"); cmd.Flags().Changed("since") {
		request.Since, err = journal.ParseSince(since, time.Now())
	}
	request.Caller = agentenv.CurrentOrigin()
	return request, err
}

// An undoing is one run of the command.
type undoing struct {
	*app
	onlyPlans, confirmed bool
	local                localWork
}

func (u *undoing) undo(ctx context.Context, request takeback.Request) (err error) {
	seesAll := u.onlyPlans && !request.MeansLast()
	agentSkipsAsking := request.Caller.Agent != "" && u.confirmed // an agent's shell may have a terminal
	isUnattended := !canAsk() || agentSkipsAsking
	request.OwnOnly = isUnattended && !seesAll
	if request.Journal, err = takeback.ReadJournal(); err != nil {
		return err
	}
	u.local = localWorkIn(request.Journal)
	plan, err := u.plan(ctx, request)
	isUserAsked := canAsk() && request.Caller.Agent == "" && !u.confirmed
	if err == nil && len(plan.Matched) == 0 && isUserAsked {
		request.Anyones = true
		plan, err = u.plan(ctx, request)
	}
	if err == nil {
		err = u.checkSelection(request, plan)
	}
	if err != nil {
		return err
	}
	if len(plan.Steps) == 0 {
		stdout.Println("Nothing is left to take back.")
		return nil
	}
	printPlan(plan.Steps)
	if u.onlyPlans {
		stdout.Println("dry run: nothing was changed")
		return nil
	}
	if err := u.confirm(plan.Steps); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	results, err := u.carryOut(ctx, request, plan)
	err = cmp.Or(err, reportUndo(results))
	if request.MeansLast() && countSteps(results, takeback.Skipped) > 0 {
		u.out.note("an earlier write is taken back by its ID, which this lists: safegh log --json")
	}
	return err
}

// plan joins the steps for saved work, which is always this user's, with those for writes, which may be a broker's.
func (u *undoing) plan(ctx context.Context, request takeback.Request) (takeback.Plan, error) {
	work := u.local.plan(request)
	if request.MeansLast() && len(work.Steps) > 0 {
		request.NewerThan = work.Steps[0].Time
	}
	writes, err := u.gate().Undo(ctx, u.local.asBrokers(request))
	switch {
	case err != nil && len(work.Matched) > 0 && !u.local.hasWrites(request):
		return work, nil // which needs no broker
	case err != nil:
		return writes, err
	case request.MeansLast() && len(writes.Matched) > 0:
		return writes, nil
	}
	plan := takeback.Plan{
		Steps:   slices.Concat(writes.Steps, work.Steps),
		Matched: slices.Concat(writes.Matched, work.Matched),
		Others:  slices.Concat(writes.Others, work.Others),
	}
	slices.SortStableFunc(plan.Steps, func(a, b takeback.Step) int { return b.Time.Compare(a.Time) })
	return plan, nil
}

// checkSelection fails if the request names what is not there, or is not the caller's to take back.
func (u *undoing) checkSelection(request takeback.Request, plan takeback.Plan) error {
	namesOwner := len(request.IDs) > 0 || request.Session != ""
	if namesOwner && len(plan.Others) > 0 {
		isYes := func(arg string) bool { return arg == "--yes" || arg == "-y" }
		command := slices.DeleteFunc(slices.Clone(os.Args[1:]), isYes)
		refusal := decision.Refuse(decision.SelfGrant,
			"unless the user is asked, undo takes back only the calling session's own writes, and "+
				plan.Others[0]+" is not one",
			"The user can run it in their own terminal: "+printable.Command(append([]string{"safegh"}, command...)...),
			"With --dry-run, anyone can see the plan.")
		return u.gate().Refuse("undo", "", refusal)
	}
	if len(plan.Others) > 0 {
		u.out.note("left out, for being another session's: " + counted(len(plan.Others), "write"))
	}
	for _, id := range request.IDs {
		if !slices.Contains(plan.Matched, id) && !slices.Contains(plan.Matched, u.local.brokersID(id)) {
			return fmt.Errorf("%q names no write that was sent and no saved work among those picked; "+
				"this lists the IDs: safegh log --json", id)
		}
	}
	if request.Session != "" && request.Since.IsZero() && len(plan.Matched) == 0 {
		return fmt.Errorf("the log has no write of the session %q; this lists the sessions: safegh log --summary",
			request.Session)
	}
	return nil
}

func (u *undoing) confirm(steps []takeback.Step) error {
	ready := countSteps(steps, takeback.Ready)
	switch {
	case u.confirmed:
		return nil
	case !canAsk():
		return errors.New("nothing was changed: without a terminal to ask at, undo needs --yes")
	case ready == 0:
		return nil
	}
	if yes, _ := ask("Take " + counted(ready, "step") + "?"); !yes { // no answer is no
		return fmt.Errorf("nothing was changed: %w", errCancelled)
	}
	return nil
}

// carryOut takes just the steps that were shown, and returns the plan's steps as they ended.
func (u *undoing) carryOut(ctx context.Context, request takeback.Request, plan takeback.Plan) ([]takeback.Step, error) {
	agreed := takeback.Request{IDs: plan.Matched, Caller: request.Caller, OwnOnly: request.OwnOnly}
	restored := u.local.restore(plan.Steps, request.Caller)
	steps := slices.DeleteFunc(slices.Clone(plan.Steps), u.local.holds)
	waiting := map[string]int{}
	for i, step := range steps {
		if step.Status == takeback.Ready || step.Status == takeback.Needless {
			agreed.Agreed = append(agreed.Agreed, step.Key)
			waiting[step.Key] = i
		}
	}
	if len(waiting) == 0 {
		return append(steps, restored...), nil
	}
	ended, err := u.gate().Undo(ctx, agreed)
	for _, i := range waiting {
		steps[i] = steps[i].With(takeback.Needless, "") // unless it is among those below, another undo has taken it
	}
	for _, step := range ended.Steps {
		if step.Logged != nil && connect.Socket() != "" {
			u.local.copyEntry(*step.Logged)
		}
		if i, isAgreed := waiting[step.Key]; isAgreed {
			steps[i] = step
		}
	}
	if err != nil {
		return restored, err
	}
	return append(steps, restored...), nil
}
