package install

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
)

func init() { setups[&agents.Gemini] = &geminiSetup }

var geminiSetup = setup{
	title:    "Gemini CLI",
	programs: []string{"gemini"},
	registry: &entries{
		handler: handler{Type: "command", Name: "safegh", Timeout: timeoutSeconds * 1000},
		grouped: true,
	},
	rejects:      []settings.Liberty{settings.ByteOrderMark, settings.TrailingComma},
	allow:        allowGemini,
	lists:        []ruleList{geminiList("exclude")},
	showRulebook: addGeminiContext,
	obstacles:    geminiObstacles,
	managed:      managedSetup{pin: settings.Path{"hooksConfig", "enabled"}, needsRoot: true},
	advice:       "Restart Gemini CLI. It runs hooks only in folders that you have told it to trust.",
}

func geminiList(name string) ruleList {
	return ruleList{
		path: settings.Path{"tools", name}, tools: []string{"run_shell_command", "ShellTool"},
		user: agents.Gemini.UserFiles, project: agents.Gemini.ProjectFiles,
	}
}

// addGeminiContext adds AGENTS.md to the files that Gemini reads. A project's list
// replaces the user's, so a new one starts with the default name.
func addGeminiContext(j *job) {
	f, path := j.hookFile(), settings.Path{"context", "fileName"}
	names := func(f *settings.File) []string { return object{"names": f.Get(path...)}.Texts("names") }
	wanted := names(f)
	if slices.Contains(wanted, "AGENTS.md") {
		return
	}
	if wanted == nil {
		wanted = []string{"GEMINI.md"}
		if own := names(j.userFile(j.UserFiles[0])); own != nil {
			j.note("The checkout's %s takes the place of yours, which lists %s.", path, strings.Join(own, ", "))
		}
	}
	f.Enlist(path)
	for _, name := range append(wanted, "AGENTS.md") {
		f.Include(path, name)
	}
}

func geminiObstacles(j *job, found []registration) []Obstacle {
	layers := append(j.layers(j.UserFiles, j.ProjectFiles), j.managedFiles()...)
	obstacles := switchedOff(layers, false, "hooksConfig", "enabled")
	const moves = "GEMINI_CLI_SYSTEM_SETTINGS_PATH"
	if other := os.Getenv(moves); j.Managed && other != "" && other != j.ManagedFile() {
		obstacles = append(obstacles, Obstacle{moves + " names another file than " + j.ManagedFile(), "Unset that variable."})
	}
	hooks := j.hookFile()
	for _, f := range layers {
		disabled, _ := f.Get("hooksConfig", "disabled").([]any)
		if slices.ContainsFunc(found, func(r registration) bool {
			name, _ := hooks.Get(r.path.To("name")...).(string)
			return slices.Contains(disabled, any(name)) || slices.Contains(disabled, any(r.line))
		}) {
			obstacles = append(obstacles, Obstacle{
				Problem: fmt.Sprintf(`"hooksConfig.disabled" in %s lists it`, f.Path),
				Fix:     "Take it off that list.",
			})
		}
	}
	return obstacles
}
