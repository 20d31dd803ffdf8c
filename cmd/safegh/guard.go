package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/realpath"
)

func guardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "guard careful | freeze [DIR] | full [DIR] [--cap N] | off | status",
		Short: "Set this worktree's mode for unattended runs",
		Long: `Set how the hook treats an agent in this worktree.

  careful  warns of calls that are hard to undo
  freeze   denies edits by file tools outside DIR, by default the current folder
  full     is both, denies shell writes outside DIR too, and caps the tool calls
           between one prompt or commit and the next

The mode covers the worktree's submodules too. A session keeps it when it steps out to
a folder such as /tmp, and takes another worktree's mode when it moves there.

An agent may tighten the mode: to a later one in this list, a folder inside DIR, or a
lower cap. The hook stops it from loosening it.`,
		Args:      usage(cobra.MaximumNArgs(2)),
		ValidArgs: []string{guard.Careful, guard.Freeze, guard.Full, guard.Off, "status"},
	}
	limit := cmd.Flags().Int("cap", guard.DefaultCap, "With full, the `number` of tool calls")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		current, unreadable := guard.On(realpath.NewDisk(os.Lstat), here)
		mode := guard.Mode{Root: current.Root, Name: argOr(args, 0, "status")}
		strayCap := cmd.Flags().Changed("cap") && mode.Name != guard.Full
		switch {
		case !slices.Contains(cmd.ValidArgs, mode.Name):
			return usageError{fmt.Errorf("%q is not a mode", mode.Name), cmd}
		case len(args) > 1 && !mode.Freezes():
			return usageError{errors.New("only freeze and full take a folder"), cmd}
		case *limit < 1 || strayCap:
			return usageError{errors.New("--cap takes a number from 1 up, and goes only with full"), cmd}
		}
		if mode.Name == guard.Full {
			mode.Cap = *limit
		}
		if mode.Freezes() {
			if mode.Dir, err = realFolder(here, argOr(args, 1, ".")); err != nil {
				return err
			}
		}
		if mode.Name == "status" {
			mode, err = current, unreadable
		} else {
			err = guard.Set(mode)
		}
		if err != nil {
			return err
		}
		stdout.Println(printable.Text(fmt.Sprintf("guard: %s\nworktree: %s", mode, mode.Root)))
		return nil
	}
	return cmd
}

func realFolder(here, name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = here + "/" + name // unjoined, so that ".." is taken after any link
	}
	dir, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", fmt.Errorf("the folder to freeze to cannot be found: %w", err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	return dir, nil
}
