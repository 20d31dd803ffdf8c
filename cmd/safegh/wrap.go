package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/login"
)

// The parts of the help that the man page has too.
const (
	summary   = "safegh takes gh's arguments, and checks every write before GitHub sees it."
	synopsis  = "safegh [--dry-run] <command> <subcommand> [flags]"
	exitCodes = `  3 means that a write was refused, and 5 that one was sent and its outcome is
  unknown. Any other is gh's own.`
)

const introduction = summary + `

USAGE
  ` + synopsis + `

  --dry-run shows the first write, its target and the verdict, and sends none.

EXIT CODES
` + exitCodes + "\n"

// wrap hands a command to gh, adding safegh's own commands to help and completion.
func (a *app) wrap(root *cobra.Command, args []string) error {
	if len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd) {
		return a.complete(root, args)
	}
	topic := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--help" || arg == "-h" })
	if len(topic) > 0 && topic[0] == "help" {
		topic = topic[1:]
	}
	cmd, rest, err := root.Find(topic)
	switch {
	case err != nil || len(rest) > 0:
		if err = a.runGh(args, os.Stdout); errors.As(err, new(ghEnded)) {
			a.suggest(root, topic)
			a.suggestDryRun(args)
		}
		return err
	case cmd.Runnable():
		return cmd.Help()
	case cmd == root:
		stdout.Print(introduction, "\n", commandList(root), "\nEvery command of gh works as well:\n\n")
		return a.runGh(args, os.Stdout)
	}
	err = a.runGh(args, os.Stdout)
	stdout.Print(commandList(cmd))
	return err
}

func (a *app) runGh(args []string, stdout io.Writer) error {
	state, err := a.gate().Run(args, stdout)
	if err == nil && !state.Success() {
		return ghEnded{state}
	}
	return err
}

// suggest follows gh's list of commands, which lacks safegh's, when a word is nearly one of those.
// The top level is left alone, since there the word may be an extension's name.
func (a *app) suggest(root *cobra.Command, args []string) {
	words := ghargs.Words(args)
	if len(words) < 2 {
		return
	}
	group, _, err := root.Find(words[:1])
	if expanded, _ := login.Aliases().Expand(args); err != nil || !slices.Equal(expanded, args) {
		return
	}
	group.SuggestionsMinimumDistance = 1 // at 2, gh's `pr edit` would pass for `pr wait`
	for _, name := range group.SuggestionsFor(words[1]) {
		a.out.say(fmt.Sprintf("Did you mean this? %s %s", group.CommandPath(), name))
	}
}

// ghDryRuns holds the commands to which gh gives a --dry-run of its own.
var ghDryRuns = []string{"pr create", "pr new", "extension upgrade", "skill publish", "skill update"}

// suggestDryRun follows gh's "unknown flag", when safegh's --dry-run was typed after the command.
func (a *app) suggestDryRun(args []string) {
	words := ghargs.Words(args)
	group, isBuiltin := ghargs.Group(argOr(words, 0, ""))
	mayHaveItsOwn := !isBuiltin || slices.Contains(ghDryRuns, group+" "+argOr(words, 1, ""))
	if slices.Contains(args, "--"+dryRunFlag) && !mayHaveItsOwn {
		a.out.note(fmt.Sprintf("--dry-run goes before the command: safegh --dry-run %s ...", words[0]))
	}
}

// commandList names the commands below parent, in the layout of gh's help.
func commandList(parent *cobra.Command) string {
	var list strings.Builder
	table := tabwriter.NewWriter(&list, 0, 0, 1, ' ', 0)
	var add func(cmd *cobra.Command)
	add = func(cmd *cobra.Command) {
		if cmd.Runnable() && !cmd.Hidden {
			name := strings.TrimPrefix(cmd.CommandPath(), parent.CommandPath()+" ")
			fmt.Fprintf(table, "  %-14s\t%s\n", name+":", cmd.Short)
		}
		for _, child := range cmd.Commands() {
			add(child)
		}
	}
	add(parent)
	_ = table.Flush() // a Builder takes all that it is given
	return "SAFEGH COMMANDS\n" + list.String()
}
