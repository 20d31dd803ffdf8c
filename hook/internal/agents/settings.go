package agents

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/program"
)

// A SettingsFile is one in which the hook can be registered or switched off.
type SettingsFile struct {
	Path    string
	Project bool
}

// SettingsFiles lists every agent's, whether or not they exist. projectRoot may be empty.
func SettingsFiles(projectRoot string) []SettingsFile {
	var files []SettingsFile
	for _, a := range Installable() {
		home := a.Home()
		for _, name := range a.UserFiles {
			files = append(files, SettingsFile{Path: filepath.Join(home, name)})
		}
		if path := a.ManagedFile(); path != "" {
			files = append(files, SettingsFile{Path: path})
		}
		if projectRoot != "" {
			for _, name := range a.ProjectFiles {
				files = append(files, SettingsFile{Path: filepath.Join(projectRoot, name), Project: true})
			}
		}
	}
	return files
}

// CountHooks returns how many registrations of safegh's hook are in text, which
// is a settings file or a part of one.
func CountHooks(text string) int {
	if !strings.Contains(text, "safegh") {
		return 0
	}
	// The words are those of a command line, or the elements of a list.
	const (
		gap     = `[\s"'\\,]+`
		argsKey = `(?:args"?\s*[:=]\s*\[[\s"']*)?`
		small   = program.Hook + gap + argsKey
		whole   = `safegh[\w.-]*` + gap + argsKey + `hook` + gap
	)
	agent := `(?:` + strings.Join(Names(), "|") + `)\b`
	call := regexp.MustCompile(`(?:` + small + `|` + whole + `)` + agent)
	return len(call.FindAllStringIndex(text, -1))
}

// CountToolEvents returns how often text names an agent's event before a tool call, in JSON or as a key in YAML.
func CountToolEvents(text string) (n int) {
	for _, a := range Installable() {
		for _, name := range a.Events[event.BeforeTool] {
			n += strings.Count(text, `"`+name+`"`) + strings.Count(text, name+":")
		}
	}
	return n
}

// DisablesHooks reports whether text turns off an agent's switch for all hooks.
func DisablesHooks(text string) bool {
	squeezed := strings.Join(strings.Fields(strings.ReplaceAll(text, `"`, "")), "")
	isSet := func(setting string) bool { return strings.Contains(squeezed, setting) }
	return slices.ContainsFunc(all, func(a *Agent) bool {
		return slices.ContainsFunc(strings.Fields(a.hooksOff), isSet)
	})
}
