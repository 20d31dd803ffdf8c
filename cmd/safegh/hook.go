package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
)

// A hookError ends with the one exit code that every agent takes for a block.
type hookError struct{ error }

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT [EVENT]",
		Short: "Judge one tool call of a coding agent's",
		Long: `Read one event from standard input and answer in the agent's protocol.
"safegh install" registers safegh-hook, which does the same and starts faster, or
this command if that program is not beside safegh.

AGENT is one of ` + strings.Join(hook.AgentNames(), ", ") + ".",
		RunE: func(_ *cobra.Command, args []string) error { return runHook(args) },
	}
}

func runHook(args []string) error {
	if len(args) < 1 || len(args) > 2 {
		return hookError{errors.New("usage: safegh hook AGENT [EVENT]")}
	}
	if err := hook.Run(args[0], argOr(args, 1, ""), os.Stdin, os.Stdout); err != nil {
		return hookError{err}
	}
	return nil
}
