package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/ghwrap"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

// All but exitRefused and exitUnknown mean what they mean in gh.
const (
	exitOK        = 0
	exitError     = 1
	exitCancelled = 2
	exitRefused   = 3
	exitNoLogin   = 4
	exitUnknown   = 5
	exitPending   = 8
)

var errCancelled = errors.New("cancelled")

// ghEnded is a gh that did not succeed. It has said why.
type ghEnded struct{ state *os.ProcessState }

func (e ghEnded) Error() string { return "gh: " + e.state.String() }

// A usageError is a mistake in the arguments of one of safegh's own commands.
type usageError struct {
	error
	cmd *cobra.Command
}

func usage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError{err, cmd}
		}
		return nil
	}
}

// finish reports how the command ended and picks the exit code. What the gate
// recorded comes first, because gh garbles some errors and swallows others.
func (a *app) finish(err error) int {
	var attempts []ghwrap.Attempt
	if a.opened != nil {
		attempts = a.opened.Attempts()
	}
	has := func(outcome journal.Outcome) bool {
		return slices.ContainsFunc(attempts, func(a ghwrap.Attempt) bool { return a.Outcome == outcome })
	}
	code := a.explain(err)
	for _, attempt := range attempts {
		switch {
		case attempt.Outcome == journal.Unknown:
			a.out.unknown(attempt)
		case attempt.Outcome == journal.Failed && !attempt.Tolerable && err == nil:
			a.out.failed(attempt)
			code = exitError
		}
	}
	switch {
	case has(journal.Unknown):
		a.out.landed(attempts)
		code = exitUnknown
	case has(journal.Refused):
		a.out.landed(attempts)
		code = exitRefused
	case has(""): // held back in a dry run, which an extension takes for a failure
		code = exitOK
	case a.dryRun && err == nil:
		a.out.say("safegh: dry run: the command made no write")
	}
	printDryRun(attempts)
	if ended, ok := errors.AsType[ghEnded](err); ok {
		if status := ended.state.Sys().(syscall.WaitStatus); status.Signaled() {
			return dieOf(status.Signal())
		}
	}
	return code
}

// explain prints err unless that has been done, and returns its exit code.
func (a *app) explain(err error) int {
	if err == nil || errors.Is(err, ghwrap.ErrDryRun) {
		return exitOK
	}
	if ended, ok := errors.AsType[ghEnded](err); ok {
		return ended.state.ExitCode()
	}
	if refusal, ok := errors.AsType[*decision.Decision](err); ok {
		a.out.decision(refusal)
		return exitRefused
	}
	message := "safegh: " + printable.Excerpt(err.Error(), 1000)
	if mistake, ok := errors.AsType[usageError](err); ok {
		message += fmt.Sprintf("\n\n%s", mistake.cmd.UsageString())
	}
	a.out.say(message)
	if unfinished, ok := errors.AsType[undoUnfinished](err); ok {
		return unfinished.code
	}
	if answer, ok := errors.AsType[unsent](err); ok {
		return answer.code
	}
	switch {
	case errors.As(err, new(*review.TimeoutError)):
		return exitPending
	case errors.Is(err, login.ErrNone):
		return exitNoLogin
	case errors.Is(err, context.Canceled), errors.Is(err, errCancelled), errors.As(err, new(hookError)):
		return exitCancelled
	}
	return exitError
}

// dieOf ends safegh as gh ended, so that a shell loop stops on Ctrl-C. For a
// signal that Go would not simply die of, it returns the code that a shell reports.
func dieOf(sig syscall.Signal) int {
	if slices.Contains([]syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL}, sig) {
		signal.Reset(sig)
		if syscall.Kill(os.Getpid(), sig) == nil {
			time.Sleep(time.Second)
		}
	}
	return 128 + int(sig)
}
