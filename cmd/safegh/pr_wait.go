package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/review"
)

// The digest that follows a wait is bounded too.
const digestTimeout = 45 * time.Second

func (a *app) waitCommand() *cobra.Command {
	var goal review.Goal
	cmd := &cobra.Command{
		Use:   "wait " + prArgument,
		Short: "Wait for checks or a review, then show the digest",
		Long: `Wait until the checks have finished, or the current head has a review, or both,
and then print the digest. With neither flag it waits for the checks.

A queued workflow is pending, and so is a required check that has not reported.
A workflow that awaits a maintainer's approval is not waited for, and has not passed.
If no check has started after 20 seconds, or half the timeout, there are none.

--request fails if GitHub does not list the request, or Copilot answers that it could
not review. A team has reviewed once it has left the requests and the head has a review.

The pauses between reads grow from 1 to 30 seconds. The wait outlasts four failed reads
in a row, and sits out a rate limit. After the timeout, a read that is under way gets
10 seconds more, and the digest gets 45.

It exits with 0 when the wait is over or the pull request has closed, whatever the checks
and the review say, with 1 if the checks cannot be read, and with 8 if the time runs out.

With --exit-status it exits with 1 unless what it waited for is green. Checks are
green if there are some and all have passed, the optional ones too. A review is
green if nobody asks for changes, and Copilot has no doubts about the head. What
cannot be read is never green.`,
		Example: `  safegh pr wait 7 --checks --request copilot
  safegh pr wait 7 --exit-status --fail-fast`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	cmd.Flags().BoolVar(&goal.Checks, "checks", false, "Wait until no check is pending")
	cmd.Flags().BoolVar(&goal.Review, "review", false, "Wait for someone else's review of the current head")
	cmd.Flags().BoolVar(&goal.Decision, "decision", false,
		"Wait for a review, and go on while the base branch still needs an approval")
	cmd.Flags().StringVar(&goal.Request, "request", "",
		"Ask this `reviewer` (\"copilot\", a login or ORG/TEAM) once for each head, and wait for their review")
	cmd.Flags().BoolVar(&goal.Green, "exit-status", false, "Exit with 1 unless what was waited for is green")
	cmd.Flags().BoolVar(&goal.FailFast, "fail-fast", false,
		"Stop at the first check that fails, or when the awaited review asks for changes")
	timeout := cmd.Flags().String("timeout", "8m", "Give up after this `duration`, such as 90s")
	export := newDigestExporter(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if goal.Timeout, err = parseTimeout(*timeout); err != nil {
			return usageError{err, cmd}
		}
		if goal.Request = strings.TrimSpace(goal.Request); goal.Request == "" && cmd.Flags().Changed("request") {
			return usageError{errors.New("--request is empty"), cmd}
		}
		goal.Review = goal.Review || goal.Decision || goal.Request != ""
		goal.Checks = goal.Checks || !goal.Review
		return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
			err := client.Wait(ctx, ref, goal)
			late, ranOut := errors.AsType[*review.TimeoutError](err)
			canStillRead := ranOut && !late.Limited && !late.Silent
			isOver := err == nil || errors.Is(err, review.ErrNotGreen)
			if !isOver && !canStillRead {
				return err
			}
			a.out.progress("")
			ctx, cancel := context.WithTimeout(ctx, digestTimeout)
			defer cancel()
			return errors.Join(err, printDigest(ctx, client, ref, export))
		})
	}
	return cmd
}

// parseTimeout reads the value of --timeout, where a bare number is seconds.
func parseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout < 0 {
		return 0, fmt.Errorf("--timeout %s is not a duration such as 90s or 8m", text)
	}
	return timeout, nil
}
