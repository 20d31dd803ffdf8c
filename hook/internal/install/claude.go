package install

import (
	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
)

func init() { setups[&agents.Claude] = &claudeSetup }

var claudeSetup = setup{
	title:    "Claude Code",
	programs: []string{"claude"},
	registry: &entries{handler: handler{Type: "command", Timeout: timeoutSeconds, OnFailure: "block"}, grouped: true},
	rejects:  []settings.Liberty{settings.Comment, settings.TrailingComma},
	allow:    allowClaude,
	sandbox:  &claudeSandbox,
	lists: []ruleList{
		claudeList("permissions", "deny"),
		claudeList("permissions", "ask"),
		claudeList("permissions", "allow").allowing(),
		// safegh needs the network and the keyring wherever gh does.
		claudeList("sandbox", "excludedCommands"),
	},
	link:        linkByHook,
	localFile:   agents.ClaudeLocalFile,
	contain:     containClaude,
	shellPrefix: claudePrefix,
	release:     releaseClaude,
	obstacles:   claudeObstacles,
	faults:      claudeFaults,
	managed:     managedSetup{only: "allowManagedHooksOnly"},
	advice:      "Restart Claude Code. It runs hooks only in folders that you have told it to trust.",
}

func claudeList(path ...any) ruleList {
	return ruleList{
		path: path, tools: []string{"Bash"},
		user: agents.Claude.UserFiles, project: agents.Claude.ProjectFiles,
	}
}

func allowClaude(j *job) {
	f := j.hookFile()
	for _, prefix := range j.prefixes() {
		f.Include(settings.Path{"permissions", "allow"}, "Bash("+prefix+" *)")
	}
}
