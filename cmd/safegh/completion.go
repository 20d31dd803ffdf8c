package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/ghargs"
)

// complete answers a shell's request, whose last argument is the word being typed.
func (a *app) complete(root *cobra.Command, args []string) error {
	if len(args) > 2 && args[1] == "--"+dryRunFlag {
		args = slices.Delete(slices.Clone(args), 1, 2)
	}
	before, typed := args[1:max(len(args)-1, 1)], args[len(args)-1]
	if ownCommand(root, before) != nil {
		root.SetArgs(args)
		return root.Execute()
	}
	var fromGh bytes.Buffer
	err := a.runGh(args, &fromGh)
	offered := map[string]bool{}
	for line := range strings.SplitSeq(fromGh.String(), "\n") {
		name, _, _ := strings.Cut(line, "\t")
		offered[name] = true
	}
	offer := func(name, description string) {
		if !strings.HasPrefix(name, typed) || offered[name] {
			return
		}
		if args[0] == cobra.ShellCompRequestCmd {
			name += "\t" + description
		}
		stdout.Println(name)
	}
	if parent, rest, notOurs := root.Find(ghargs.Words(before)); notOurs == nil && len(rest) == 0 {
		for _, cmd := range parent.Commands() {
			if !cmd.Hidden {
				offer(cmd.Name(), cmd.Short)
			}
		}
	}
	if len(before) == 0 && strings.HasPrefix(typed, "-") {
		offer("--"+dryRunFlag, dryRunUsage)
	}
	stdout.Print(fromGh.String())
	return err
}

func completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	cmd := &cobra.Command{
		Use:       "completion -s <shell>",
		Short:     "Generate shell completion for gh's commands and safegh's",
		Example:   `  eval "$(safegh completion -s bash)"`,
		Args:      usage(cobra.MaximumNArgs(1)),
		ValidArgs: shells,
	}
	shell := cmd.Flags().StringP("shell", "s", "bash", "Shell type: "+strings.Join(shells, ", "))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := argOr(args, 0, *shell)
		if !slices.Contains(shells, name) {
			return usageError{fmt.Errorf("%q is not one of %s", name, strings.Join(shells, ", ")), cmd}
		}
		return writeCompletion(stdout, cmd.Root(), name)
	}
	return cmd
}

func writeCompletion(w io.Writer, root *cobra.Command, shell string) error {
	switch shell {
	case "zsh":
		return root.GenZshCompletion(w)
	case "fish":
		return root.GenFishCompletion(w, true)
	case "powershell":
		return root.GenPowerShellCompletionWithDesc(w)
	}
	return root.GenBashCompletionV2(w, true)
}
