package hook

import (
	"context"

	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/hook/internal/settings"
)

// InstallOptions say what [Install] and [Uninstall] work on: the Agents, which by default are all that are present,
// and a field for each flag of `safegh install`, such as Project, DryRun, AllowAll, Contain, NoLink and NoRulebook.
type InstallOptions = install.Options

// A Change is what happens to one file.
type Change = settings.Change

// A Report is the outcome for one part of an installation, such as an agent. It has a Title, which is empty
// if it is about the whole, its Changes, the Problems that left a file alone, and Notes for the user.
type Report = install.Report

// ErrNoAgent is in the error of an [Install] that has nothing to work on: no agent was named, and none is present.
var ErrNoAgent = install.ErrNoAgent

// Install registers the hook and adds allow rules, and in a project the rulebook. It takes the running
// program for safegh. A part that fails does not stop the others; an error means that nothing was tried.
func Install(ctx context.Context, opts InstallOptions) ([]Report, error) {
	return install.Install(ctx, opts)
}

// Uninstall removes what [Install] added. It reports only the parts that had something to remove, and what is left.
func Uninstall(ctx context.Context, opts InstallOptions) ([]Report, error) {
	return install.Uninstall(ctx, opts)
}
