package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/printable"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain 'COMMAND'",
		Short: "Show what the hook makes of a shell command",
		Long: `Show the commands that a shell line would run in this folder, and the hook's verdict.
Unless that is a default, name the policy file that it came from. Nothing is run.`,
		Example: `  safegh explain 'cd api && gh pr merge 7 >/dev/null'`,
		Args: usage(func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("the whole shell line is needed as one argument, in quotes")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			commands, d := hook.Explain(cmd.Context(), args[0], dir)
			stdout.Println("commands:")
			for _, command := range commands {
				stdout.Println(" ", strings.ReplaceAll(printable.Text(command), "\n", `\n`))
			}
			if d == nil {
				stdout.Println("verdict: no opinion")
				return nil
			}
			stdout.Printf("verdict: %s (%s)\n", d.Verdict, d.Rule)
			if d.SetIn != "" {
				stdout.Println("set in:", printable.Line(d.SetIn))
			}
			stdout.Println(d.Text())
			return nil
		},
	}
}
