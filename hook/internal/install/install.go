// Package install registers the hook with coding agents, takes it out again, and says how it stands.
// All that is peculiar to an agent is in the files that bear its name.
package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/rulebook"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/doctor"
	"github.com/safegh/safegh/internal/printable"
)

// Options say what [Install] and [Uninstall] work on.
type Options struct {
	Agents   []string // by default, all that are present
	Project  bool     // the settings of the checkout around the current folder, and not the user's
	DryRun   bool     // report the changes, and make none
	AllowAll bool     // allow every safegh command without a prompt
	Contain  bool     // run commands in safegh-run where the agent can, and sweep at the end of a session
	NoLink   bool     // keep the gh link off the PATH of the agents' shells

	NoRulebook bool // in a project, leave out the rulebook and the skill

	Managed bool   // only the hook, in the administrator's settings, by default of all agents that have them
	Root    string // with Managed, the folder that stands for /
}

// A Report is the outcome for one part of an installation, such as an agent.
type Report struct {
	Title    string // empty if the notes are about the whole
	Changes  []settings.Change
	Problems []error  // each names a file that was left alone
	Notes    []string // what the user must still do or know
}

// ErrNoAgent means that no agent was named, and none is present.
var ErrNoAgent = errors.New("no coding agent was found")

// Install registers the hook and adds allow rules, and in a project the rulebook.
// A part that fails does not stop the others; an error means that nothing was tried.
func Install(ctx context.Context, opts Options) ([]Report, error) {
	target, chosen, err := opts.resolve(ctx)
	if err != nil {
		return nil, err
	}
	if opts.Managed {
		return opts.installManaged(target, chosen)
	}
	if target.Runner, err = runnerPath(target.Program); err != nil && opts.Contain {
		return nil, fmt.Errorf("--contain: %w. %s", err, RunnerFix)
	}
	var parts []part
	var notes []string
	if len(opts.Agents) == 0 {
		chosen, notes = unnamedAgents(target)
	}
	for _, a := range chosen {
		parts = append(parts, part{a.Title(), a.Name, a.Install})
	}
	none := fmt.Errorf("%w, by its settings folder or on PATH; one can be named: %s",
		ErrNoAgent, strings.Join(agents.Names(), ", "))
	found := len(parts) > 0
	target.NoRulebook = opts.NoRulebook
	switch {
	case !opts.Project:
	case opts.NoRulebook && rulebook.Present(target.Checkout):
		parts = append(parts, rulebookPart(rulebook.Remove))
	case opts.NoRulebook:
	case DeclinesRulebook(target):
		target.NoRulebook, notes = true, append(notes, rulebookDeclined)
	default:
		parts = append(parts, rulebookPart(rulebook.Write))
	}
	if len(parts) == 0 {
		return nil, none
	}
	reports, err := carryOut(ctx, parts, target, opts.DryRun)
	if len(notes) > 0 && err == nil {
		reports = append(reports, Report{Notes: notes})
	}
	if !found && err == nil {
		reports = append(reports, Report{Notes: []string{"No hook is registered, since " + none.Error()}})
	}
	if c := doctor.OnPath(target.Program); c.Status == doctor.Failed && err == nil {
		reports = append(reports, Report{Notes: []string{c.Detail + ". " + c.Fix}})
	}
	return reports, err
}

// Uninstall removes what [Install] added. It reports only the parts that had something to remove, and what is left.
func Uninstall(ctx context.Context, opts Options) ([]Report, error) {
	target, chosen, err := opts.resolve(ctx)
	if err != nil {
		return nil, err
	}
	if opts.Managed {
		return opts.uninstallManaged(target, chosen)
	}
	var parts []part
	for _, a := range chosen {
		if !opts.Project || a.hasProjects() {
			parts = append(parts, part{a.Title(), a.Name, a.Uninstall})
		}
	}
	if opts.Project && !othersRemain(chosen, target) {
		parts = append(parts, rulebookPart(rulebook.Remove))
	}
	reports, err := carryOut(ctx, parts, target, opts.DryRun)
	reports = slices.DeleteFunc(reports, Report.isEmpty)
	if notes := projectsLeft(chosen, target); !opts.Project && len(notes) > 0 {
		reports = append(reports, Report{Notes: notes})
	}
	return reports, err
}

// projectsLeft names the checkouts that register the hook with a chosen agent:
// the present one, and those with a receipt.
func projectsLeft(chosen []Agent, target Target) (notes []string) {
	roots := []string{target.Checkout}
	for _, name := range settings.Receipts() {
		_, root, _ := strings.Cut(name, " ")
		roots = append(roots, root)
	}
	for _, target.Checkout = range slices.Compact(slices.Sorted(slices.Values(roots))) {
		var names []string
		for _, a := range chosen {
			if inProject(a, target) {
				names = append(names, a.Name)
			}
		}
		if len(names) > 0 {
			line := "cd " + printable.Command(target.Checkout) + " && safegh uninstall --project " + strings.Join(names, " ")
			notes = append(notes, "A checkout still registers the hook. This removes it: "+line)
		}
	}
	return notes
}

func inProject(a Agent, target Target) bool {
	return slices.ContainsFunc(a.Installations(target), func(in Installation) bool { return in.Project && in.Err == nil })
}

// othersRemain reports whether the project registers the hook with an agent besides those chosen.
func othersRemain(chosen []Agent, target Target) bool {
	return slices.ContainsFunc(Agents(), func(a Agent) bool {
		return !slices.Contains(chosen, a) && inProject(a, target)
	})
}

// A part is a share of an installation that has its own report and its own receipt.
type part struct {
	title, receipt string
	plan           func(*settings.Plan, Target) (notes []string)
}

func rulebookPart(do func(plan *settings.Plan, checkout string) (notes []string)) part {
	return part{"Rulebook", "rulebook", func(plan *settings.Plan, t Target) []string { return do(plan, t.Checkout) }}
}

// carryOut plans each part's changes and, unless it is a dry run, applies them.
func carryOut(ctx context.Context, parts []part, target Target, dryRun bool) ([]Report, error) {
	if !dryRun {
		held, err := settings.Lock(ctx)
		if err != nil {
			return nil, err
		}
		defer held.Close()
		if err := prepareState(); err != nil {
			return nil, err
		}
	}
	var shelf string
	if target.Project { // in git's own folder, a backup cannot be committed
		git := exec.CommandContext(ctx, "git", "-C", target.Checkout, "--git-dir=.git", "rev-parse", "--absolute-git-dir")
		gitDir, err := git.Output()
		if err != nil {
			return nil, fmt.Errorf("git does not name its folder in %s: %w", target.Checkout, err)
		}
		shelf = filepath.Join(strings.TrimSuffix(string(gitDir), "\n"), "safegh-backups")
	}
	reports := make([]Report, len(parts))
	for i, p := range parts {
		r := &reports[i]
		r.Title = p.title
		if target.Project {
			p.receipt += " " + target.Checkout
		}
		plan, err := settings.NewPlan(p.receipt)
		if err != nil {
			r.Problems = []error{err}
			continue
		}
		if target.Project {
			plan.Shelve(target.Checkout, shelf)
		}
		r.Notes = p.plan(plan, target)
		r.Changes, r.Problems = plan.Changes(), plan.Problems()
		if dryRun {
			continue
		}
		defer plan.Tidy()
		if r.Changes, err = plan.Apply(); err != nil {
			r.Problems, r.Notes = append(r.Problems, err), nil
		}
	}
	if dryRun {
		return reports, nil
	}
	if err := settleLink(target.Program); err != nil {
		reports = append(reports, Report{Title: "The gh link", Problems: []error{err}})
	}
	return reports, nil
}

// resolve returns the target, and the agents that are named or else all of them.
func (opts Options) resolve(ctx context.Context) (Target, []Agent, error) {
	target := Target{Project: opts.Project, AllowAll: opts.AllowAll, Contain: opts.Contain, NoLink: opts.NoLink}
	names := opts.Agents
	if len(names) == 0 {
		names = agents.Names()
	}
	var chosen []Agent
	for _, name := range names {
		found, err := agents.Find(strings.ToLower(name))
		if err != nil {
			return target, nil, err
		}
		if a := (Agent{found, setups[found]}); !slices.Contains(chosen, a) {
			chosen = append(chosen, a)
		}
	}
	c, err := checkout.Open(ctx, ".")
	if err == nil {
		target.Checkout = c.Root
	} else if opts.Project {
		return target, nil, fmt.Errorf("--project needs a git checkout: %w", err)
	}
	if opts.Project && target.Checkout == "" {
		return target, nil, errors.New("--project needs a git checkout, and this repository has no working tree here")
	}
	target.Program, target.Hook, err = Programs()
	return target, chosen, err
}
