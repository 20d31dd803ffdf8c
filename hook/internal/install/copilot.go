package install

import (
	"path/filepath"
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
		if j.Managed { // nothing switches a policy's hooks off
			return nil
		}
		return switchedOff(j.layers(j.UserFiles[1:], j.ProjectFiles[1:]), true, "disableAllHooks")
	},
	faults:  copilotFaults,
	lenient: isCopilotSettings,
	managed: managedSetup{only: "allowManagedHooksOnly", needsRoot: true},
	advice:  "Restart Copilot CLI. It runs a project's hooks only in folders that you have told it to trust.",
}

// allowCopilot adds a rule only for all of safegh, since Copilot matches the program's
// name and not its arguments. The rules are in the user's store, by folder, even for a project.
func allowCopilot(j *job) {
	f, path := j.userFile("permissions-config.json"), settings.Path{"locations", j.Checkout, "tool_approvals"}
	forSafegh := object{"kind": "commands", "commandIdentifiers": []string{"safegh"}}
	f.DropOrphans(path)
	// An approval of only some of gh's commands can have no twin.
	forGh := copilotApproval(f.Get(path...), "gh", "gh:*")
	switch {
	case copilotApproval(f.Get(path...), "safegh") != nil:
	case j.AllowAll && j.Checkout != "":
		f.Include(path, forSafegh)
	case forGh != nil:
		f.IncludeFor(path, forSafegh, forGh)
		j.twinnedAllow(f, "safegh in "+j.Checkout)
	default:
		j.note("Copilot CLI will ask before each safegh command: it can allow only all of them, folder by folder. " +
			"In a checkout, this does that: safegh install copilot --allow all")
	}
}

// copilotApproval returns the first of a folder's approvals that lists one of the commands, or nil.
func copilotApproval(approvals any, commands ...string) object {
	isWanted := func(command string) bool { return slices.Contains(commands, command) }
	for _, approval := range (object{"list": approvals}).Objects("list") {
		if slices.ContainsFunc(approval.Texts("commandIdentifiers"), isWanted) {
			return approval
		}
	}
	return nil
}

// isCopilotSettings tells Copilot's settings from its files of hooks.
func isCopilotSettings(f *settings.File) bool {
	folder := filepath.Base(filepath.Dir(f.Path))
	return folder != "hooks" && folder != "policy.d"
}

// copilotFaults knows that Copilot passes over an unknown event or a malformed entry, and runs the rest.
func copilotFaults(_ *job, _ *settings.File, top map[string]any) []string {
	theVersion := kind{"1", func(value any) bool { return number(value) == 1 }}
	faults := fields{"version": theVersion, "hooks": anObject}.check(nil, top)
	lists, _ := top["hooks"].(map[string]any)
	for _, name := range eventsIn(top) {
		faults = append(faults, aList.check(settings.Path{"hooks", name}, lists[name])...)
	}
	if top["disableAllHooks"] == true {
		faults = append(faults, `"disableAllHooks" is true`)
	}
	return faults
}
