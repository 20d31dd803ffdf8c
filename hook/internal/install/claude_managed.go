package install

import (
	"fmt"
	"slices"

	"github.com/safegh/safegh/hook/internal/settings"
)

// claudeObstacles goes by Claude Code's order, in which the administrator's setting wins,
// and is the only one that reaches the administrator's hooks.
func claudeObstacles(j *job, _ []registration) []Obstacle {
	managed := j.managedFiles()
	if j.Managed {
		return switchedOff(managed, true, "disableAllHooks")
	}
	obstacles := switchedOff(append(j.layers(j.UserFiles, j.ProjectFiles), managed...), true, "disableAllHooks")
	const pluginsOnly = "strictPluginOnlyCustomization"
	for _, f := range managed {
		locked, _ := f.Get(pluginsOnly).([]any)
		if f.Get(pluginsOnly) == true || slices.Contains(locked, any("hooks")) {
			obstacles = append(obstacles, j.needsManaged(fmt.Sprintf("%q covers hooks in %s", pluginsOnly, f.Path)))
		}
	}
	return obstacles
}

var claudeHooks = hookShape{
	grouped: true,
	types: map[string][]string{
		"command": {"command"}, "prompt": {"prompt"}, "agent": {"prompt"}, "http": {"url"}, "mcp_tool": {"server", "tool"},
	},
	optional: fields{"timeout": aNumber, "args": aList, "async": aSwitch},
}

// claudeFaults knows that Claude Code drops only the entry for an unknown event, or a malformed one,
// unless the entry could have denied a tool call.
func claudeFaults(j *job, f *settings.File, top map[string]any) []string {
	guarding := []string{"PreToolUse", "PermissionRequest"}
	faults := claudeHooks.check(top, guarding...)
	for _, name := range guarding {
		if list, _ := top[name].([]any); len(list) > 0 {
			faults = append(faults, fmt.Sprintf(`%q stands outside "hooks"`, name))
		}
	}
	if slices.Contains(j.managedFiles(), f) { // there a setting of the wrong type costs only itself
		return faults
	}
	permissions, _ := top["permissions"].(map[string]any)
	return slices.Concat(faults,
		fields{"model": aText, "permissions": anObject, "disableAllHooks": aSwitch}.check(nil, top),
		fields{"allow": aList, "ask": aList, "deny": aList}.check(settings.Path{"permissions"}, permissions))
}
