package install

import (
	"cmp"
	"os"
	"slices"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/shellprefix"
)

// ServersFix is the way on for a user whose prefix must have a flag.
const ServersFix = "If you use any, remove that setting and start it with: safegh-run -- claude"

// The prefix also gets safegh's own hook, which safegh-run knows by its line and leaves uncapped.
func prefixPath() settings.Path { return settings.Path{"env", shellprefix.Variable} }

func prefixIn(f *settings.File) (prefix string, set bool) {
	prefix, set = f.Get(prefixPath()...).(string)
	return prefix, set
}

// containClaude has each shell line run in safegh-run. Unasked, it only follows a safegh-run that has moved.
func containClaude(j *job) {
	containIn(j, j.hookFile())
	if last := lastWithPrefix(j.candidates()); last != nil && last != j.hookFile() {
		containIn(j, last)
	}
	winner := lastWithPrefix(j.layers(j.UserFiles, j.ProjectFiles))
	if winner != nil && !isContained(winner) && isContained(j.hookFile()) {
		j.note("%s sets its own %s, so shell lines are not contained in this checkout.", winner.Path, shellprefix.Variable)
	}
}

func containIn(j *job, f *settings.File) {
	present, set := prefixIn(f)
	own, contained := shellprefix.Own(present)
	wanted := j.Contain || contained
	isShared := j.Project && f == j.candidates()[0]
	if lacksRunner := j.Runner == "" && !isShared; !wanted || lacksRunner {
		return
	}
	if isShared && f.Added(prefixPath()) {
		own = "" // it was the user's, and not the checkout's
	}
	var inherited string
	if j.Contain && own == "" && (!set || f.Added(prefixPath())) {
		inherited = inheritedPrefix(j, f)
	}
	prefix := shellprefix.Portable(own)
	if !isShared {
		own = cmp.Or(own, inherited)
		prefix = shellprefix.Value(j.Runner, own)
	}
	if isShared && inherited != "" {
		j.note("The checkout's %s hides yours, %s. To keep yours, set it in %s and run this again.",
			shellprefix.Variable, inherited, agents.ClaudeLocalFile)
	}
	if prefix != present {
		if f.Added(prefixPath()) {
			f.Remove(prefixPath()) // to have the new value recorded
		}
		f.Default(prefixPath(), prefix)
		f.Set(prefixPath(), prefix)
		if own != "" {
			j.note("Your shell prefix, %s, now runs inside safegh-run.", own)
		}
		if shellprefix.StopsServers(prefix) {
			j.note("Claude Code cannot start stdio MCP servers under the shell prefix in %s. %s", f.Path, ServersFix)
		}
	}
}

// inheritedPrefix returns the user's own prefix that one in f would hide.
func inheritedPrefix(j *job, f *settings.File) string {
	layers := j.layers(j.UserFiles, j.ProjectFiles)
	at := slices.Index(layers, f)
	prefix := os.Getenv(shellprefix.Variable)
	if lower := lastWithPrefix(layers[:at]); lower != nil {
		prefix, _ = prefixIn(lower)
	} else if higher := lastWithPrefix(layers[at+1:]); higher != nil && higher.Get(prefixPath()...) == prefix {
		return "" // inside Claude Code the variable is the checkout's, which must not become the user's
	}
	own, _ := shellprefix.Own(prefix)
	return own
}

// lastWithPrefix returns the file whose prefix counts, or nil.
func lastWithPrefix(files []*settings.File) *settings.File {
	for _, f := range slices.Backward(files) {
		if _, set := prefixIn(f); set {
			return f
		}
	}
	return nil
}

func isContained(f *settings.File) bool {
	prefix, _ := prefixIn(f)
	_, contained := shellprefix.Own(prefix)
	return contained
}

// releaseClaude puts back the prefix that f had. One that safegh added goes with the other additions.
func releaseClaude(f *settings.File) {
	prefix, _ := prefixIn(f)
	switch own, contained := shellprefix.Own(prefix); {
	case !contained || f.Added(prefixPath()):
	case own == "":
		f.Remove(prefixPath())
	default:
		f.Set(prefixPath(), own)
	}
}

// claudePrefix returns the last of safegh's in the settings of the user and the checkout.
func claudePrefix(j *job) (p ShellPrefix, found bool) {
	for i, f := range j.layers(j.UserFiles, j.ProjectFiles) {
		prefix, set := prefixIn(f)
		switch {
		case isContained(f):
			p = ShellPrefix{File: f.Path, Project: i >= len(j.UserFiles), Program: shellprefix.Program(prefix)}
			p.StopsServers = shellprefix.StopsServers(prefix)
			p.Renewable = prefix == p.Program+" -c" && !shellprefix.StopsServers(p.Program) && !p.Project
			found = true
		case set:
			p.HiddenBy = f.Path
		}
	}
	return p, found
}
