package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
)

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install [AGENT...]",
		Short: "Register the hook with coding agents",
		Long: `Register the hook with the named agents, or with all that are present, and let them
run safegh's review and look-up commands without a prompt. An agent is present if it
has a settings folder or a program on PATH. Your rules for gh are repeated for safegh.
Where an agent has a way, a link to safegh goes first on its shell's PATH under the
name gh, so that scripts are checked too.

The rest of each settings file stays as it is. Its backup is NAME.safegh-backup, or for
a checkout in .git/safegh-backups. A file that cannot be edited is named and left alone,
the other agents are still installed, and the exit code is 1.

Run it again after safegh is moved or upgraded. It updates each entry in place, and one
that you wrote keeps its timeout. An earlier --allow all, --contain or --no-link holds
until "safegh uninstall".

With --preset standard, also set that preset in your policy, so that the rules on what
a write does refuse it. Under basic, the default, they only warn. Lowering the preset
is confirmed at a terminal. If your policy names no preset, a plain install at a
terminal asks for one.

With --contain, also run Claude Code's shell lines in safegh-run, and sweep up at
the end of each agent's sessions. safegh-run has the gh link even with --no-link.

With --project, write entries that can be committed: they find safegh on PATH, and warn
a colleague who lacks it. A checkout that is set up keeps its agents unless you name
others. A preset goes in the checkout's .safegh.toml. Also keep a short block of rules
in AGENTS.md, have CLAUDE.md import that file, and add a fact-check skill, unless
--no-rulebook is given, or was when the checkout was set up.`,
		Example: `  safegh install --preset standard
  safegh install claude codex --dry-run
  safegh install --contain
  safegh install --project --allow all`,
	}
	allow := cmd.Flags().String("allow", "", "With `all`, allow every safegh command without a prompt")
	contain := cmd.Flags().Bool("contain", false,
		"Run Claude Code's shell lines in safegh-run, and sweep when a session ends")
	noLink := cmd.Flags().Bool("no-link", false, "Keep the gh link off the PATH of the agents' shells")
	noRulebook := cmd.Flags().Bool("no-rulebook", false, "With --project, leave out the rulebook and the skill")
	preset := cmd.Flags().String("preset", "", "Set the policy's preset to this `name`: basic or standard")
	return a.withInstallOptions(cmd, func(ctx context.Context, opts hook.InstallOptions) error {
		opts.Contain, opts.NoLink = *contain, *noLink
		opts.NoRulebook = *noRulebook
		if opts.AllowAll = *allow == "all"; !opts.AllowAll && cmd.Flags().Changed("allow") {
			return usageError{fmt.Errorf(`--allow takes only "all", not %q`, *allow), cmd}
		}
		if !cmd.Flags().Changed("preset") {
			return a.installAndOffer(ctx, opts)
		}
		wanted, err := policy.ParsePreset(*preset)
		if err != nil {
			return usageError{fmt.Errorf("--preset: %w", err), cmd}
		}
		return a.installWithPreset(ctx, opts, wanted)
	})
}

// installAndOffer installs first, so that nothing is lost if the question about the preset goes unanswered.
func (a *app) installAndOffer(ctx context.Context, opts hook.InstallOptions) error {
	reports, err := hook.Install(ctx, opts)
	if err != nil {
		return err
	}
	err = a.printReports(reports, opts.DryRun)
	if opts.Managed { // the preset would be the administrator's own
		return err
	}
	return cmp.Or(a.printReports(offerPreset(ctx, opts), opts.DryRun), err)
}

// installWithPreset changes nothing unless a lower preset is confirmed. The preset needs no agent.
func (a *app) installWithPreset(ctx context.Context, opts hook.InstallOptions, preset policy.Preset) error {
	choice := choosePreset(ctx, opts, preset)
	if err := choice.confirm(); err != nil {
		return err
	}
	reports, err := hook.Install(ctx, opts)
	if errors.Is(err, hook.ErrNoAgent) {
		reports = []hook.Report{{Notes: []string{"No hook is registered, since " + err.Error()}}}
	} else if err != nil {
		return err
	}
	return a.printReports(append(reports, choice.carryOut()), opts.DryRun)
}

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall [AGENT...]",
		Short: "Remove the hook from coding agents",
		Long: `Remove what "safegh install" added, from the named agents or from all. Rules that you
wrote stay, and so does the policy with its preset. A file that nobody has changed since
gets its original bytes back. A checkout's rulebook goes with its last agent.

What was added is recorded in $XDG_DATA_HOME/safegh/installed. Without that record the
hook is still removed, but the allow rules stay. Each checkout that still registers the
hook is named, and so is an entry that cannot be edited.`,
	}
	return a.withInstallOptions(cmd, func(ctx context.Context, opts hook.InstallOptions) error {
		reports, err := hook.Uninstall(ctx, opts)
		if err != nil {
			return err
		}
		if len(reports) == 0 || reports[0].Title == "" {
			stdout.Println("There is nothing to remove.")
		}
		return a.printReports(reports, opts.DryRun)
	})
}

// An installer carries out install or uninstall.
type installer func(context.Context, hook.InstallOptions) error

// withInstallOptions gives cmd the arguments that install and uninstall share.
func (a *app) withInstallOptions(cmd *cobra.Command, run installer) *cobra.Command {
	var opts hook.InstallOptions
	cmd.ValidArgs = hook.AgentNames()
	cmd.Long += "\n\nAGENT is one of " + strings.Join(cmd.ValidArgs, ", ") + "."
	cmd.Flags().BoolVar(&opts.Project, "project", false, "Change this checkout's settings instead of your own")
	addManagedFlags(cmd, &opts)
	cmd.Flags().BoolVar(&a.dryRun, dryRunFlag, false, "Show the changes, and make none")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// What finish says of a dry run is about writes to GitHub.
		opts.Agents, opts.DryRun, a.dryRun = args, a.dryRun, false
		if err := checkManagedFlags(cmd, opts); err != nil {
			return usageError{err, cmd}
		}
		return run(cmd.Context(), opts)
	}
	return cmd
}

// printReports returns an error if a file was left alone.
func (a *app) printReports(reports []hook.Report, dryRun bool) (err error) {
	for _, r := range reports {
		printReport(r, dryRun)
		for _, problem := range r.Problems {
			a.out.say("safegh: left alone: " + printable.Line(problem.Error()))
			err = errors.New("not every file could be changed; " +
				"the same command can be run again once those named are corrected")
		}
	}
	return err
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
