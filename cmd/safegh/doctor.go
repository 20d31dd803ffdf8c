package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/printable"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix it",
		Long: `Check gh, the login, the checkout's owner and the policy. For each agent that is
present, say when it last called the hook, and check that:

  - the hook is registered and approved, and no setting switches it off
  - the agent can read its settings, the administrator's included
  - the hook denies a test event (a checkout's entry runs only if it names this safegh)
  - your rules for gh are repeated for safegh, and the gh link leads to this safegh
  - its sandbox can write safegh's state, but not its programs, policy or hook entry

Say how safegh-run caps a command here, and what it leaves uncapped. In a checkout,
check that CLAUDE.md imports AGENTS.md, and that safegh's block there is up to date.

After "safegh connect", look for ways around the broker: an SSH key, or a token in the
environment, gh's hosts.yml, the keyring, git's settings or credentials file, or .netrc.
A token in another credential helper is not found, and no key is tried on GitHub.

Nothing is changed. The exit code is 1 if a check fails.`,
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			checks, err := hook.Doctor(cmd.Context())
			if err != nil {
				return err
			}
			found := []checkJSON{}
			failures := 0
			for c := range checks {
				if !asJSON {
					printCheck(c)
				}
				found = append(found, checkJSON{Status: statusNames[c.Status], Name: c.Name, Detail: c.Detail, Fix: c.Fix})
				if c.Status == hook.Failed {
					failures++
				}
			}
			if asJSON {
				if err := printJSON(found); err != nil {
					return err
				}
			}
			if failures > 0 {
				return fmt.Errorf("%d of %d checks failed", failures, len(found))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false,
		"Print a JSON list of checks, each with status (ok, note, warn or fail), name, detail and fix")
	return cmd
}

type checkJSON struct {
	Status string `json:"status"`
	Name   string `json:"name"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

var statusNames = [...]string{hook.Failed: "fail", hook.Warned: "warn", hook.Noted: "note", hook.Passed: "ok"}

func printCheck(c hook.Check) {
	label := statusNames[c.Status]
	if c.Status == hook.Failed {
		label = strings.ToUpper(label)
	}
	stdout.Printf("%-4s  %-8s  %s\n", label, c.Name, printable.Line(c.Detail))
	if c.Fix != "" {
		stdout.Printf("%16s%s\n", "", printable.Line(c.Fix))
	}
}
