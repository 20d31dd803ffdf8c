package install

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/rulebook"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/hookline"
	"github.com/safegh/safegh/internal/printable"
)

// What is written in a checkout gets committed. So it depends only on the flags and on the
// checkout's own files: never on the user's settings, the environment, the system or where safegh is.

// hookLine returns the shell line that calls the hook with args at an event.
func (j *job) hookLine(eventName string, args ...string) string {
	if j.Project {
		return hookline.Line(j.WithoutSafegh(eventName), args...)
	}
	return printable.Command(j.hookCommand(args...)...)
}

// hasPortableHook reports whether the checkout registers the hook with one of the agents, for every colleague.
func hasPortableHook(t Target, among ...Agent) bool {
	return slices.ContainsFunc(among, func(a Agent) bool {
		j := &job{Agent: a, Target: t, Plan: new(settings.Plan)}
		return t.Checkout != "" && a.hasProjects() && isPortable(j.layers(nil, a.ProjectFiles)[0])
	})
}

func isPortable(f *settings.File) bool { return strings.Contains(f.Text(), hookline.Mark) }

// unnamedAgents returns those for an install that names none: the ones that are present. But a checkout
// that is set up keeps its own, so that a colleague's install changes nothing. The others get a note.
func unnamedAgents(t Target) (chosen []Agent, notes []string) {
	isSetUp := t.Project && hasPortableHook(t, Agents()...)
	for _, a := range Agents() {
		switch {
		case isSetUp && inProject(a, t):
			chosen = append(chosen, a)
		case !a.Present():
		case isSetUp && a.hasProjects():
			notes = append(notes, "This checkout does not register the hook with "+a.Title()+
				". This adds it: safegh install --project "+a.Name)
		default:
			chosen = append(chosen, a)
		}
	}
	return chosen, notes
}

// DeclinesRulebook reports whether the checkout was set up with --no-rulebook.
func DeclinesRulebook(t Target) bool {
	return hasPortableHook(t, Agents()...) && !rulebook.Present(t.Checkout)
}

const rulebookDeclined = "This checkout is set up without the rulebook. " +
	"To add it, run: safegh uninstall --project && safegh install --project"

// assumeInstalled stands in for the receipt of each file that a colleague committed, with
// what any install puts in it. It returns their paths.
func (j *job) assumeInstalled() (paths []string) {
	if !j.Project || !hasPortableHook(j.Target, j.Agent) {
		return nil
	}
	widest, model := j.Target, settings.Blank()
	widest.AllowAll, widest.Contain = true, true
	widest.NoRulebook = true // the team may have pointed the agent to AGENTS.md itself
	j.Install(model, widest)
	for _, change := range model.Changes() {
		isUnrecorded := guard.Within(change.Path, j.Checkout) && !slices.Contains(j.Recorded(), change.Path)
		if f := j.File(change.Path); isUnrecorded && strings.Contains(f.Text(), "safegh") {
			f.Assume(model.File(f.Path))
			paths = append(paths, f.Path)
		}
	}
	return paths
}
