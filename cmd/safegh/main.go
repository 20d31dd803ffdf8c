// Command safegh runs gh behind a gate that checks every write to GitHub, and
// adds commands that answer review threads without any ID.
package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/ghwrap"
	"github.com/safegh/safegh/internal/login"
)

const dryRunFlag = "dry-run"

// An app is one run of safegh.
type app struct {
	dryRun bool
	asGh   bool
	out    *reporter
	opened *ghwrap.Gate
}

func main() {
	a := &app{out: newReporter()}
	os.Exit(a.finishPrinted(a.run(os.Args)))
}

func (a *app) run(argv []string) error {
	if isHelper, err := ghwrap.RunHelper(argv); isHelper {
		return err
	}
	args := argv[1:]
	if a.asGh = filepath.Base(argv[0]) == "gh"; a.asGh {
		return a.runGh(args, os.Stdout)
	}
	// The hook runs before every tool call, so it does not wait for the tree of commands.
	if len(args) > 1 && args[0] == "hook" && !strings.HasPrefix(args[len(args)-1], "-") {
		return runHook(args[1:])
	}
	// gh has a --dry-run of its own on some commands, so ours comes first.
	dryRun := len(args) > 0 && args[0] == "--"+dryRunFlag
	if dryRun {
		args = args[1:]
	}
	root := a.commands()
	yieldNames(root)
	a.dryRun = dryRun
	if ownCommand(root, args) == nil {
		expanded, script := login.Aliases().Expand(args)
		if script != "" || ownCommand(root, expanded) == nil {
			return a.wrap(root, args)
		}
		args = expanded
	}
	if dryRun && ownCommand(root, args).Flag(dryRunFlag) == nil {
		return errors.New("--dry-run applies only to commands that write to GitHub")
	}
	outliveReaders()
	root.SetArgs(args)
	return root.Execute()
}

// commands returns the tree of safegh's own commands. Any other is gh's.
func (a *app) commands() *cobra.Command {
	root := &cobra.Command{Use: "safegh", SilenceErrors: true, SilenceUsage: true}
	root.SetOut(stdout)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError{err, cmd} })
	root.AddCommand(a.prCommands(), grantCommand(), revokeCommand(), logCommand(), a.undoCommand())
	root.AddCommand(hookCommand(), explainCommand(), guardCommand(), sweepCommand(), completionCommand())
	root.AddCommand(a.installCommand(), a.uninstallCommand(), doctorCommand(), a.handoffCommand())
	root.AddCommand(hostLimitsCommand(), a.serveCommand(), connectCommand(), versionCommand())
	root.AddCommand(a.inboxCommand())
	return root
}

// yieldNames takes out the commands whose names the user's gh already has.
func yieldNames(root *cobra.Command) {
	for _, cmd := range slices.Clone(root.Commands()) {
		if slices.Contains(login.YieldingCommands, cmd.Name()) && login.Holder(cmd.Name()) != "" {
			root.RemoveCommand(cmd)
		}
	}
}

// ownCommand returns the command of safegh's that args call, or nil.
func ownCommand(root *cobra.Command, args []string) *cobra.Command {
	if cmd, _, err := root.Find(args); err == nil && cmd.Runnable() {
		return cmd
	}
	return nil
}

// argOr returns the argument at i, or fallback if there are not so many.
func argOr(args []string, i int, fallback string) string {
	if i < len(args) {
		return args[i]
	}
	return fallback
}

// gate opens the gate on first use, so that help and local commands read nothing.
func (a *app) gate() *ghwrap.Gate {
	if a.opened == nil {
		a.opened = ghwrap.NewGate(ghwrap.Options{
			DryRun: a.dryRun, AsGh: a.asGh, Discarded: a.out.discarded, Notify: a.out.decision, Note: a.out.note,
		})
	}
	return a.opened
}
