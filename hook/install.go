package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

// InstallOptions say what [Install] and [Uninstall] work on.
type InstallOptions struct {
	Agents   []string // by default, all that are present
	Project  bool     // the settings of the checkout around the current folder, and not the user's
	DryRun   bool     // report the changes, and make none
	AllowAll bool     // allow every safegh command without a prompt
	Contain  bool     // run commands in safegh-run where the agent can, and sweep at the end of a session
}

const (
	runner    = "safegh-run"
	runnerFix = "It is built with safegh, and \"make install\" puts the two side by side."
)

// A Change is what happens to one file.
type Change = settings.Change

// A Report is the outcome for one part of an installation, such as an agent.
type Report struct {
	Title    string // empty if the notes are about the whole
	Changes  []Change
	Problems []error  // each names a file that was left alone
	Notes    []string // what the user must still do or know
}

// AgentNames returns the names by which commands take the agents.
func AgentNames() []string { return agents.Names() }

// Install registers the hook and adds allow rules, and in a project the rulebook.
// A part that fails does not stop the others; an error means that nothing was tried.
func Install(ctx context.Context, opts InstallOptions) ([]Report, error) {
	target, chosen, err := opts.resolve(ctx)
	if err != nil {
		return nil, err
	}
	if target.Runner, err = runnerPath(target.Program); err != nil && opts.Contain {
		return nil, fmt.Errorf("--contain: %w. %s", err, runnerFix)
	}
	var parts []part
	for _, a := range chosen {
		if len(opts.Agents) > 0 || a.Present() {
			parts = append(parts, part{a.Title(), a.Name, a.Install})
		}
	}
	none := "no coding agent was found, by its settings folder or on PATH; one can be named: " + strings.Join(agents.Names(), ", ")
	found := len(parts) > 0
	if opts.Project {
		parts = append(parts, rulebookPart(writeRulebook))
	} else if !found {
		return nil, errors.New(none)
	}
	reports, err := carryOut(ctx, parts, target, opts.DryRun)
	if !found && err == nil {
		reports = append(reports, Report{Notes: []string{"No hook is registered, since " + none}})
	}
	if c := onPath(target.Program); c.Status == Failed && err == nil {
		reports = append(reports, Report{Notes: []string{c.Detail + ". " + c.Fix}})
	}
	return reports, err
}

// Uninstall removes what [Install] added. It reports only the parts that had something to remove, and what is left.
func Uninstall(ctx context.Context, opts InstallOptions) ([]Report, error) {
	target, chosen, err := opts.resolve(ctx)
	if err != nil {
		return nil, err
	}
	var parts []part
	for _, a := range chosen {
		if !opts.Project || a.HasProjects() {
			parts = append(parts, part{a.Title(), a.Name, a.Uninstall})
		}
	}
	if opts.Project && !othersRemain(chosen, target) {
		parts = append(parts, rulebookPart(removeRulebook))
	}
	reports, err := carryOut(ctx, parts, target, opts.DryRun)
	reports = slices.DeleteFunc(reports, func(r Report) bool { return len(r.Changes)+len(r.Problems)+len(r.Notes) == 0 })
	if notes := projectsLeft(chosen, target); !opts.Project && len(notes) > 0 {
		reports = append(reports, Report{Notes: notes})
	}
	return reports, err
}

// projectsLeft names the checkouts that register the hook with a chosen agent: the present one, and those with a receipt.
func projectsLeft(chosen []*agents.Agent, target agents.Target) (notes []string) {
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
			notes = append(notes, fmt.Sprintf("A checkout still registers the hook. This removes it: cd %s && safegh uninstall --project %s",
				printable.Command(target.Checkout), strings.Join(names, " ")))
		}
	}
	return notes
}

func inProject(a *agents.Agent, target agents.Target) bool {
	return slices.ContainsFunc(a.Installations(target), func(in agents.Installation) bool { return in.Project && in.Err == nil })
}

// othersRemain reports whether the project registers the hook with an agent besides those chosen.
func othersRemain(chosen []*agents.Agent, target agents.Target) bool {
	return slices.ContainsFunc(agents.Names(), func(name string) bool {
		a, _ := agents.Find(name)
		return !slices.Contains(chosen, a) && inProject(a, target)
	})
}

// A part is a share of an installation that has its own report and its own receipt.
type part struct {
	title, receipt string
	plan           func(*settings.Plan, agents.Target) (notes []string)
}

// carryOut plans each part's changes and, unless it is a dry run, applies them.
func carryOut(ctx context.Context, parts []part, target agents.Target, dryRun bool) ([]Report, error) {
	if !dryRun {
		held, err := settings.Lock(ctx)
		if err != nil {
			return nil, err
		}
		defer held.Close()
	}
	var shelf string
	if target.Project { // in git's own folder, a backup cannot be committed
		gitDir, err := exec.CommandContext(ctx, "git", "-C", target.Checkout, "--git-dir=.git", "rev-parse", "--absolute-git-dir").Output()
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
		if err == nil {
			if target.Project {
				plan.Shelve(target.Checkout, shelf)
			}
			r.Notes = p.plan(plan, target)
			r.Changes, r.Problems = plan.Changes(), plan.Problems()
			if !dryRun {
				r.Changes, err = plan.Apply()
				defer plan.Tidy()
			}
		}
		if err != nil {
			r.Problems, r.Notes = append(r.Problems, err), nil
		}
	}
	return reports, nil
}

// resolve returns the target, and the agents that are named or else all of them.
func (opts InstallOptions) resolve(ctx context.Context) (agents.Target, []*agents.Agent, error) {
	target := agents.Target{Project: opts.Project, AllowAll: opts.AllowAll, Contain: opts.Contain}
	names := opts.Agents
	if len(names) == 0 {
		names = agents.Names()
	}
	var chosen []*agents.Agent
	for _, name := range names {
		a, ok := agents.Find(strings.ToLower(name))
		if !ok {
			return target, nil, fmt.Errorf("%q is not one of the agents: %s", name, strings.Join(agents.Names(), ", "))
		}
		if !slices.Contains(chosen, a) {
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
	target.Program, err = ownPath()
	return target, chosen, err
}

// ownPath returns safegh's absolute path. It prefers the one on PATH, which may be
// a link that a package manager keeps while it moves the file from version to version.
func ownPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath("safegh"); err == nil && filepath.IsAbs(named) {
		self, _ := os.Stat(path)
		if found, _ := os.Stat(named); os.SameFile(self, found) {
			path = named
		}
	}
	if !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) {
		return "", errors.New("safegh's own path has characters that a settings file cannot hold; it can be installed from another folder")
	}
	return path, nil
}

// runnerPath returns safegh-run's absolute path. It prefers the one beside self, for the same reason.
func runnerPath(self string) (string, error) {
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), runner)); err == nil {
		return path, nil
	}
	return program.Sibling(runner)
}
