package hook

import (
	"context"

	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/hook/internal/settings"
)

// InstallOptions say what [Install] and [Uninstall] work on.
type InstallOptions struct {
	Agents   []string // by default, all that are present
	Project  bool     // the settings of the checkout around the current folder, and not the user's
	DryRun   bool     // report the changes, and make none
	AllowAll bool     // allow every safegh command without a prompt
	Contain  bool     // run commands in safegh-run where the agent can, and sweep at the end of a session
	NoLink   bool     // keep the gh link off the PATH of the agents' shells
}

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
	return install.Install(ctx, install.Options(opts))
}

// Uninstall removes what [Install] added. It reports only the parts that had something to remove, and what is left.
func Uninstall(ctx context.Context, opts InstallOptions) ([]Report, error) {
	return install.Uninstall(ctx, install.Options(opts))
}
