package install

import (
	"os"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
)

// Hermes prompts only for commands that look dangerous, so it needs no allow rules.
func init() { setups[&agents.Hermes] = &hermesSetup }

var hermesSetup = setup{
	title:    "Hermes",
	programs: []string{"hermes"},
	registry: &entries{handler: handler{Timeout: timeoutSeconds, SnakeFailClosed: true}, noShell: true, noStar: true},
	lists: []ruleList{
		{path: settings.Path{"approvals", "deny"}, user: []string{"config.yaml"}},
		{path: settings.Path{"command_allowlist"}, user: []string{"config.yaml"}, allows: true},
	},
	link:      linkHermes,
	obstacles: hermesObstacles,
	showRulebook: func(j *job) {
		j.note("It loads a project's skills once you have run this there: hermes skills trust")
	},
}

// linkHermes adds the script to those that start the terminal. A list replaces the files
// that Hermes runs by default, so a new one starts with those.
func linkHermes(j *job, script string) (obstacle string) {
	f, path := j.hookFile(), settings.Path{"terminal", "shell_init_files"}
	listed, isList := f.Get(path...).([]any)
	if !isList && f.Get(path...) != nil {
		return path.String() + " in " + f.Path + " is not a list"
	}
	if len(listed) == 0 && f.Get("terminal", "auto_source_bashrc") != false {
		for _, name := range []string{"~/.profile", "~/.bash_profile", "~/.bashrc"} {
			f.Include(path, name)
		}
	}
	f.Include(path, script)
	return ""
}

// hermesOn reads a switch as Hermes does.
func hermesOn(value any) bool {
	text, _ := value.(string)
	return value == true || slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(text)))
}

func hermesObstacles(j *job, found []registration) []Obstacle {
	var obstacles []Obstacle
	if hermesOn(os.Getenv("HERMES_SAFE_MODE")) {
		obstacles = append(obstacles, Obstacle{"HERMES_SAFE_MODE switches hooks off", "Unset that variable."})
	}
	if hermesOn(os.Getenv("HERMES_ACCEPT_HOOKS")) || hermesOn(j.hookFile().Get("hooks_auto_accept")) {
		return obstacles
	}
	allowlist, _ := j.userFile(j.UserFiles[1]).Get().(map[string]any)
	approvals := object(allowlist).Objects("approvals")
	for _, r := range found {
		approves := func(a object) bool { return a["event"] == r.event && a["command"] == r.line }
		// A Hermes that is too old to know an event never asks about it.
		if r.event != agents.HermesVerify && !slices.ContainsFunc(approvals, approves) {
			return append(obstacles, Obstacle{"Hermes skips a hook until it is approved",
				"Start hermes in a terminal, and approve safegh's when it asks."})
		}
	}
	return obstacles
}
