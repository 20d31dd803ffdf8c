package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
)

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install [AGENT...]",
		Short: "Register the hook with coding agents",
		Long: `Register the hook with the named agents, or with all that are present, and let them
run safegh's review and look-up commands without a prompt. The rest of each
settings file stays as it is, and a backup is kept. Your rules for gh are repeated
for safegh. Where an agent has a way, a link to safegh goes first on its shell's
PATH under the name gh, so that scripts are checked too.

With --contain, also run Claude Code's shell lines in safegh-run, and sweep up at
the end of each agent's sessions.

With --project, also keep a short block of rules in AGENTS.md, have CLAUDE.md import
that file, and add a fact-check skill.`,
		Example: `  safegh install
  safegh install claude codex --dry-run
  safegh install --contain
  safegh install --project --allow all`,
	}
	allow := cmd.Flags().String("allow", "", "With `all`, allow every safegh command without a prompt")
	contain := cmd.Flags().Bool("contain", false,
		"Run Claude Code's shell lines in safegh-run, and sweep when a session ends")
	noLink := cmd.Flags().Bool("no-link", false, "Keep the gh link off the PATH of the agents' shells")
	return a.withInstallOptions(cmd, func(ctx context.Context, opts hook.InstallOptions) ([]hook.Report, error) {
		opts.Contain, opts.NoLink = *contain, *noLink
		if opts.AllowAll = *allow == "all"; !opts.AllowAll && cmd.Flags().Changed("allow") {
			return nil, usageError{fmt.Errorf(`--allow takes only "all", not %q`, *allow), cmd}
		}
		return hook.Install(ctx, opts)
	})
}

func (a *app) uninstallCommand() *cobra.Command {
	return a.withInstallOptions(&cobra.Command{
		Use:   "uninstall [AGENT...]",
		Short: "Remove the hook from coding agents",
		Long:  `Remove what "safegh install" added, from the named agents or from all. Rules that you wrote stay.`,
	}, hook.Uninstall)
}

// An installer is hook.Install or hook.Uninstall.
type installer func(context.Context, hook.InstallOptions) ([]hook.Report, error)

// withInstallOptions gives cmd the arguments that install and uninstall share, and prints what run reports.
func (a *app) withInstallOptions(cmd *cobra.Command, run installer) *cobra.Command {
	var opts hook.InstallOptions
	cmd.ValidArgs = hook.AgentNames()
	cmd.Long += "\n\nAGENT is one of " + strings.Join(cmd.ValidArgs, ", ") + "."
	cmd.Flags().BoolVar(&opts.Project, "project", false, "Change this checkout's settings instead of your own")
	cmd.Flags().BoolVar(&a.dryRun, dryRunFlag, false, "Show the changes, and make none")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// What finish says of a dry run is about writes to GitHub.
		opts.Agents, opts.DryRun, a.dryRun = args, a.dryRun, false
		reports, err := run(cmd.Context(), opts)
		if err != nil {
			return err
		}
		if len(reports) == 0 || reports[0].Title == "" {
			stdout.Println("There is nothing to remove.")
		}
		for _, r := range reports {
			printReport(r, opts.DryRun)
			for _, problem := range r.Problems {
				a.out.say("safegh: left alone: " + printable.Line(problem.Error()))
				err = errors.New("not every file could be changed; " +
					"the same command can be run again once those named are corrected")
			}
		}
		return err
	}
	return cmd
}

func printReport(r hook.Report, dryRun bool) {
	if r.Title == "" {
		stdout.Println(printable.Text(strings.Join(r.Notes, "\n")))
		return
	}
	text := r.Title + "\n"
	for _, c := range r.Changes {
		switch {
		case dryRun:
			text += fmt.Sprintf("  would %s %s\n", c.Action, c.Path)
			for line := range strings.Lines(secrets.MaskCommand(c.Diff)) {
				text += "    " + line
			}
		case c.Backup != "":
			text += fmt.Sprintf("  %sd %s (backup: %s)\n", c.Action, c.Path, c.Backup)
		default:
			text += fmt.Sprintf("  %sd %s\n", c.Action, c.Path)
		}
	}
	if len(r.Changes)+len(r.Problems) == 0 {
		text += "  nothing to change\n"
	}
	for _, note := range r.Notes {
		text += "  " + note + "\n"
	}
	stdout.Print(printable.Text(text))
}
