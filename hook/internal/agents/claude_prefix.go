package agents

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/shellprefix"
)

// The prefix also gets safegh's own hook, which safegh-run knows by its line and leaves uncapped.
func prefixPath() settings.Path { return settings.Path{"env", shellprefix.Variable} }

func prefixIn(f *settings.File) (prefix string, set bool) {
	prefix, set = f.Get(prefixPath()...).(string)
	return prefix, set
}

// containClaude has each shell line run in safegh-run. Unasked, it only follows a safegh-run that has moved.
func containClaude(j *job) {
	f := j.hookFile()
	if last := lastWithPrefix(j.candidates()); last != nil {
		f = last
	}
	present, set := prefixIn(f)
	own, contained := shellprefix.Own(present)
	if j.Runner == "" || !j.Contain && !contained {
		return
	}
	if j.Contain && own == "" && (!set || f.Added(prefixPath())) {
		own = inheritedPrefix(j, f)
	}
	prefix := shellprefix.Value(j.Runner, own)
	if prefix != present {
		if f.Added(prefixPath()) {
			f.Remove(prefixPath()) // to have the new value recorded
		}
		f.Default(prefixPath(), prefix)
		f.Set(prefixPath(), prefix)
		if own != "" {
			j.note("Your shell prefix, %s, now runs inside safegh-run.", own)
		}
	}
	if winner := lastWithPrefix(j.layers(j.userFiles, j.projectFiles)); winner != nil && !isContained(winner) {
		j.note("%s sets its own %s, so shell lines are not contained in this checkout.", winner.Path, shellprefix.Variable)
	}
}

// inheritedPrefix returns the user's own prefix that one in f would hide.
func inheritedPrefix(j *job, f *settings.File) string {
	layers := j.layers(j.userFiles, j.projectFiles)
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

// PrefixInText returns the prefix that a settings file, or a part of one, sets, and whether that is safegh-run.
func PrefixInText(text string) (prefix string, set, contained bool) {
	_, rest, _ := strings.Cut(text, `"`+shellprefix.Variable+`"`)
	value, isKey := strings.CutPrefix(strings.TrimSpace(rest), ":")
	set = isKey && json.NewDecoder(strings.NewReader(value)).Decode(&prefix) == nil
	_, contained = shellprefix.Own(prefix)
	return prefix, set, contained
}

// A ShellPrefix is how Claude Code's settings hand shell lines to safegh-run.
type ShellPrefix struct {
	File     string
	Project  bool
	Program  string
	HiddenBy string // a later file that sets another prefix
}

// FindShellPrefix returns the last in the settings of the user and the checkout.
func FindShellPrefix(t Target) (p ShellPrefix, found bool) {
	j := &job{Agent: &claude, Target: t, Plan: new(settings.Plan)}
	for i, f := range j.layers(j.userFiles, j.projectFiles) {
		if prefix, set := prefixIn(f); isContained(f) {
			p, found = ShellPrefix{File: f.Path, Project: i >= len(j.userFiles), Program: shellprefix.Program(prefix)}, true
		} else if set {
			p.HiddenBy = f.Path
		}
	}
	return p, found
}
