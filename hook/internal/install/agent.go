package install

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/program"
)

// installedKinds are the events for which the hook is always registered.
var installedKinds = []event.Kind{event.BeforeTool, event.Prompt, event.SessionStart, event.Stop}

// allowedCommands are safegh's commands that need no prompt: they look things up,
// or write only to review threads.
var allowedCommands = []string{
	"pr reply", "pr threads", "pr resolve", "pr unresolve", "pr inline", "pr digest", "pr wait", "pr claims",
	"pr failures", "log", "explain", "doctor", "handoff", "guard status",
}

// allowAllComment marks a block of rules that was widened, so that rewriting it does not narrow it.
const allowAllComment = "# --allow all\n"

// timeoutSeconds is well past the hook's own deadline, since most agents let a call through on a timeout.
const timeoutSeconds = 10

type object = loose.Object

// An Agent is a coding agent, with the way to install safegh in it.
type Agent struct {
	*agents.Agent
	setup *setup
}

// setups is filled in by each agent's own file.
var setups = map[*agents.Agent]*setup{}

// Agents returns all in which safegh can be installed.
func Agents() (list []Agent) {
	for _, a := range agents.Installable() {
		list = append(list, Agent{a, setups[a]})
	}
	return list
}

// A setup says how safegh is installed in an agent. The hook goes in the first
// of the agent's user files or project files.
type setup struct {
	title    string
	programs []string
	registry registry
	// rejects are what makes the agent ignore the file with the hook.
	rejects []settings.Liberty
	// allow, if set, adds the allow rules, and the twins that lists do not cover.
	allow func(*job)
	// lists hold rules for gh, which get twins.
	lists []ruleList
	// localFile, if set, is a second project file in which the user may have registered the hook.
	localFile string
	// contain, if set, has the agent's commands run in safegh-run, and release undoes that in one file.
	contain func(*job)
	release func(*settings.File)
	// shellPrefix is set with contain, and finds what that has done.
	shellPrefix func(*job) (ShellPrefix, bool)
	// link is nil if the agent has no way to put the gh link on its shell's PATH.
	link linker
	// unlinkProject is set if link must name a path, and so serves only the user. It takes one out of a checkout.
	unlinkProject func(*job)
	// showRulebook, if set, points the agent to a project's AGENTS.md and .agents/skills.
	showRulebook func(*job)
	// obstacles, if set, finds what keeps the agent from running the registered hook.
	obstacles func(*job, []registration) []Obstacle
	// faults, if set, finds the entries for which the agent ignores all of a file, whose top level it is given.
	faults func(*job, *settings.File, map[string]any) []string
	// lenient, if set, tells the files to which neither rejects nor faults apply.
	lenient func(*settings.File) bool
	managed managedSetup
	// sandbox, if set, is what the agent can run its commands in.
	sandbox *sandbox
	// advice is what the user may have to do that no file shows.
	advice string
}

// A registry is the way in which a file registers hooks.
type registry interface {
	add(*job, *settings.File)
	find(*job, *settings.File) []registration
	remove(*job, *settings.File)
}

// A registration is one entry that calls safegh's hook.
type registration struct {
	event   string
	words   []string // the program and its arguments
	args    []string // those for the hook: the agent's name, and perhaps the event's
	line    string   // the command as it is written
	viaSh   bool     // the agent gives line to a shell
	partial bool     // it misses some tools, or is out of date
	path    settings.Path
}

// A Target says which safegh is installed, and where.
type Target struct {
	Program  string // safegh's absolute path
	Hook     string // safegh-hook's, if it is beside safegh
	Checkout string // the root of the one that the command runs in, if any
	Project  bool   // install in the checkout, and not for the user
	AllowAll bool
	Contain  bool   // also register the end of a session, and contain commands where the agent can
	NoLink   bool   // keep the gh link off the agent's PATH
	Managed  bool   // install in the administrator's settings
	Root     string // the folder that stands for / in their paths
	Runner   string // safegh-run's absolute path, if it was found

	NoRulebook bool // in a project, do not point the agent to the rulebook
}

// hookCommand returns the words that call the hook with args.
func (t Target) hookCommand(args ...string) []string {
	return hookCommand(cmp.Or(t.Hook, t.Program), args...)
}

// hookCommand returns the words by which safegh-hook or safegh, whichever is at path, is called as the hook.
func hookCommand(path string, args ...string) []string {
	if filepath.Base(path) == program.Hook {
		return append([]string{path}, args...)
	}
	return append([]string{path, "hook"}, args...)
}

// Title returns the name by which people know the agent.
func (a Agent) Title() string { return a.setup.title }

// Present reports whether the agent has a settings folder, or a program on PATH.
func (a Agent) Present() bool {
	return a.HasHome() || slices.ContainsFunc(a.setup.programs, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
}

// hasProjects reports whether the agent reads hooks from a project.
func (a Agent) hasProjects() bool { return len(a.ProjectFiles) > 0 }

// Install adds the hook and the allow rules to plan. It returns what the user must still do or know.
func (a Agent) Install(plan *settings.Plan, t Target) (notes []string) {
	j := &job{Agent: a, Target: t, Plan: plan}
	if t.Project && !t.NoRulebook && a.setup.showRulebook != nil {
		a.setup.showRulebook(j)
	}
	if t.Project && !a.hasProjects() {
		j.note("It reads no hooks from a project. This covers all its sessions: safegh install %s", a.Name)
		return j.notes
	}
	for _, file := range j.hookFiles() {
		a.setup.registry.add(j, file)
		if file.Err() != nil {
			return nil // and no allow rule without the hook
		}
	}
	j.addRules()
	j.noteTwins()
	j.openSandbox()
	j.addLink()
	if a.setup.contain != nil {
		a.setup.contain(j)
	}
	for _, file := range j.hookFiles() {
		for _, o := range j.obstacles(file, a.setup.registry.find(j, file)) {
			j.note("The hook does not run yet: %s. %s", o.Problem, o.Fix)
		}
	}
	if a.setup.advice != "" && len(plan.Changes()) > 0 {
		j.note("%s", a.setup.advice)
	}
	return j.notes
}

// Uninstall takes out of plan all that Install added, and any other entry that calls the hook.
func (a Agent) Uninstall(plan *settings.Plan, t Target) (notes []string) {
	j := &job{Agent: a, Target: t, Plan: plan}
	recorded := plan.Recorded()
	assumed := j.assumeInstalled()
	paths := slices.Concat(recorded, assumed)
	if script := j.linkScript(); script.Text() != "" {
		paths = append(paths, script.Path)
	}
	for i, f := range j.candidates() {
		if i == 0 || strings.Contains(f.Text(), "safegh") {
			paths = append(paths, f.Path)
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		f := plan.File(path)
		f.Undo(func() {
			if !slices.Contains(j.candidates(), f) {
				return
			}
			a.setup.registry.remove(j, f)
			if a.setup.release != nil {
				a.setup.release(f)
			}
		})
	}
	others := j.layers(j.UserFiles, nil)
	if t.Project {
		others = j.layers(nil, j.ProjectFiles)
	}
	for _, f := range others {
		if agents.CountHooks(f.Text()) > 0 && f.Get("hooks") != nil {
			j.note("%s still calls safegh's hook, in a way that only you can remove.", f.Path)
		}
	}
	switch {
	case a.setup.allow == nil:
	case len(assumed) > 0:
		j.note("There is no record of the install here, so a rule for safegh that depends on another setting may remain.")
	case len(recorded) == 0 && len(plan.Changes()) > 0:
		j.note("There is no record of an install here, so allow rules for safegh count as yours, and stay.")
	}
	return j.notes
}
