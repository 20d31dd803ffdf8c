package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/printable"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix it",
		Long: `Check gh, the login, the checkout's owner and the policy. For each agent that is
present, check that the hook is registered and trusted, that it denies a test event,
and when the agent last called it. Say how safegh-run caps a command here, and what it
leaves uncapped. In a checkout, check that CLAUDE.md imports AGENTS.md.
Nothing is changed. The exit code is 1 if a check fails.`,
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			checks, err := hook.Doctor(cmd.Context())
			if err != nil {
				return err
			}
			labels := [...]string{hook.Failed: "FAIL", hook.Warned: "warn", hook.Noted: "note", hook.Passed: "ok"}
			failures, total := 0, 0
			for c := range checks {
				stdout.Printf("%-4s  %-8s  %s\n", labels[c.Status], c.Name, printable.Line(c.Detail))
				if c.Fix != "" {
					stdout.Printf("%16s%s\n", "", printable.Line(c.Fix))
				}
				total++
				if c.Status == hook.Failed {
					failures++
				}
			}
			if failures > 0 {
				return fmt.Errorf("%d of %d checks failed", failures, total)
			}
			return nil
		},
	}
}
