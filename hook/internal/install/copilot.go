package install

import (
	"slices"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
)

func init() { setups[&agents.Copilot] = &copilotSetup }

var copilotSetup = setup{
	title:    "Copilot CLI",
	programs: []string{"copilot"},
	// Copilot blocks a call by itself if the hook fails.
	registry: &entries{handler: handler{Type: "command", TimeoutSec: timeoutSeconds}, inBash: true, versioned: true},
	rejects:  []settings.Liberty{settings.ByteOrderMark, settings.Comment, settings.TrailingComma},
	allow:    allowCopilot,
	obstacles: func(j *job, _ []registration) []Obstacle {
		return switchedOff(j.layers(j.UserFiles[1:], j.ProjectFiles[1:]), true, "disableAllHooks")
	},
	advice: "Restart Copilot CLI. It runs a project's hooks only in folders that you have told it to trust.",
}

// allowCopilot adds a rule only for all of safegh, since Copilot matches the program's
// name and not its arguments. The rules are in the user's store, by folder, even for a project.
func allowCopilot(j *job) {
	f, path := j.userFile("permissions-config.json"), settings.Path{"locations", j.Checkout, "tool_approvals"}
	approvals, _ := f.Get(path...).([]any)
	switch {
	case slices.ContainsFunc(approvals, func(approval any) bool {
		fields, _ := approval.(map[string]any)
		return slices.Contains(object(fields).Texts("commandIdentifiers"), "safegh")
	}):
	case j.AllowAll && j.Checkout != "":
		f.Include(path, object{"kind": "commands", "commandIdentifiers": []string{"safegh"}})
	default:
		j.note("Copilot CLI will ask before each safegh command: it can allow only all of them, folder by folder. " +
			"In a checkout, this does that: safegh install copilot --allow all")
	}
}
