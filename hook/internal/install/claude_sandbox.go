package install

import (
	"fmt"
	"runtime"

	"github.com/safegh/safegh/hook/internal/settings"
)

var claudeSandbox = sandbox{
	key: settings.Path{"sandbox", "filesystem", "allowWrite"},
	files: func(j *job) ([]*settings.File, *settings.File) {
		return j.layers(j.UserFiles, j.ProjectFiles), j.hookFile() // the lists of all layers are joined
	},
	inUse: claudeSandboxed,
	more:  allowClaudeListener,
	lacks: func(j *job) []Obstacle {
		if !claudeLacksListener(j) {
			return nil
		}
		return []Obstacle{{
			Problem: "gh cannot reach the gate in its sandbox, which lets nothing listen",
			Fix:     fmt.Sprintf("Set %s to true in %s.", claudeLocalBinding, j.hookFile().Path),
		}}
	},
}

var claudeLocalBinding = settings.Path{"sandbox", "network", "allowLocalBinding"}

func claudeSandboxed(j *job) bool {
	return lastSetting(j.layers(j.UserFiles, j.ProjectFiles), "sandbox", "enabled") == true
}

// On Linux each command has a loopback of its own. On macOS it is the machine's, and closed by default.
func claudeLacksListener(j *job) bool {
	allowed := lastSetting(j.layers(j.UserFiles, j.ProjectFiles), claudeLocalBinding...) == true
	return runtime.GOOS == "darwin" && claudeSandboxed(j) && !allowed
}

func allowClaudeListener(j *job) {
	unset := lastSetting(j.layers(j.UserFiles, j.ProjectFiles), claudeLocalBinding...) == nil
	if unset && !j.Project && claudeLacksListener(j) { // a checkout's settings are for every system
		j.hookFile().Default(claudeLocalBinding, true)
		j.note("Commands in its sandbox may use loopback, by which gh reaches the gate: %s is true.", claudeLocalBinding)
	}
}
