// Package agents knows how each coding agent speaks to a hook, and where it keeps its settings.
// An agent is a file here and a place in all. How the hook is registered with it is in the file
// of the same name in package install, which the hook does not load.
//
// The hook runs before every tool call, so the tables here are plain data that
// cost nothing at start-up.
package agents

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/xdg"
)

type object = loose.Object

// An Agent is one coding agent.
type Agent struct {
	Name string // as in `safegh hook NAME`
	// Events holds the agent's own names for each kind.
	Events [event.Other][]string
	// Home returns the folder of the user's settings.
	Home func() string
	// The files that can register the hook or switch it off, in Home and in a project.
	UserFiles, ProjectFiles []string

	// managed is unset if the agent has no administrator's settings.
	managed managedFiles
	// hooksOff lists the settings that switch the hook off, each without quotes and white space.
	hooksOff string
	// otherEvents are of no interest, though their names or fields suggest a tool call.
	otherEvents []string
	// synonyms name its tools that readCall knows by another name.
	synonyms []synonym
	// builtins lists the tools of no interest, for an agent that does not mark MCP tools.
	builtins string
	// grepLists is set if its search shows only file names unless asked for more.
	grepLists bool
	// lenders are the agents whose entries it runs too.
	lenders []string
	// recognise, which is set with lenders, tells whether this agent sent an event that came by an entry of another's.
	recognise func(object) style
	// adapt, if set, brings what is peculiar in a payload into the common form.
	adapt func(*Exchange, object)
	// answer words a decision, or returns nil if the agent cannot be told. An Ask reaches it only if asks is set.
	answer func(*Exchange, decision.Verdict, string) object
	asks   bool
	// greet, if set, adds to an answer the lines that the model is shown at a session's start.
	greet func(x *Exchange, answer object)
	// envFile is the variable that names a script which the agent runs before each shell line, if it has one.
	envFile string
	// noOpinion is printed when there is nothing to say.
	noOpinion string
	// contained, if set, reports whether the agent's shell lines run in safegh-run in a checkout.
	contained func(root string) bool
}

type synonym struct{ own, common string }

// A style says how an agent speaks to a hook that another agent's settings register.
type style int

const (
	notSender    style = iota
	ownStyle           // in its own events and answers
	lendersStyle       // in those of the agent whose settings they are
)

// all lists the agents. If several recognise an event, the last of them sent it.
var all = []*Agent{
	&Claude,
	&Codex,
	&OpenCode,
	&Hermes,
	&Gemini,
	&Copilot,
	&Cursor,
	&Pi,
	&Grok,
	&Kimi,
}

// Installable returns the agents with which the hook can be registered.
func Installable() []*Agent { return all }

// Names returns the names of the installable agents.
func Names() (names []string) {
	for _, a := range Installable() {
		names = append(names, a.Name)
	}
	return names
}

// Find returns the installable agent called name. The error lists them.
func Find(name string) (*Agent, error) {
	for _, a := range Installable() {
		if a.Name == name {
			return a, nil
		}
	}
	return nil, fmt.Errorf("%q is not one of the agents: %s", name, strings.Join(Names(), ", "))
}

// HasHome reports whether the folder of the user's settings exists.
func (a *Agent) HasHome() bool { return isFolder(a.Home()) }

// Contained reports whether an agent's shell lines run in safegh-run in the checkout at root.
func Contained(root string) bool {
	return slices.ContainsFunc(all, func(a *Agent) bool { return a.contained != nil && a.contained(root) })
}

// Folder returns the one that variable names, or else the one called name in the home folder.
func Folder(variable, name string) string {
	return Absolute("", cmp.Or(os.Getenv(variable), filepath.Join(xdg.Home(), name)))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Absolute resolves path against dir, or against the working directory if dir is empty.
func Absolute(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(xdg.Home(), path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if dir == "" {
		dir, _ = os.Getwd() // a deleted folder has no name
	}
	return filepath.Join("/", dir, path)
}
