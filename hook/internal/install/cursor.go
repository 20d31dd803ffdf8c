package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
)

func init() { setups[&agents.Cursor] = &cursorSetup }

var cursorSetup = setup{
	title:    "Cursor",
	programs: []string{"cursor", "cursor-agent"},
	registry: &entries{handler: handler{Timeout: timeoutSeconds, CamelFailClosed: true}, versioned: true},
	allow:    allowCursor,
	faults:   cursorFaults,
	advice:   "Restart Cursor. It runs a project's hooks only in a trusted workspace.",
}

// cursorCLIConfig returns the user's file for the CLI. Two variables move it, and neither moves hooks.json.
func cursorCLIConfig() string {
	const name = "cli-config.json"
	moved := filepath.Join(agents.Folder("XDG_CONFIG_HOME", ""), "cursor", name)
	if _, err := os.Stat(moved); err == nil && os.Getenv("XDG_CONFIG_HOME") != "" && os.Getenv("CURSOR_CONFIG_DIR") == "" {
		return moved
	}
	return filepath.Join(agents.Folder("CURSOR_CONFIG_DIR", ".cursor"), name)
}

// allowCursor extends only lists that exist. The editor's would replace the one
// in its own settings, and the CLI's file needs more than safegh could put in it.
func allowCursor(j *job) {
	user, project := cursorCLIConfig(), ".cursor/cli.json"
	cli := j.file(user, project)
	if cli.Text() != "" || cli.Err() != nil {
		for _, prefix := range j.prefixes() {
			rule := "Shell(safegh)"
			if arguments, ok := strings.CutPrefix(prefix, "safegh "); ok {
				rule = "Shell(safegh:" + arguments + "*)"
			}
			cli.Include(settings.Path{"permissions", "allow"}, rule)
		}
	} else {
		j.note("Cursor's CLI has no %s yet. Once it has, the same command adds the allow rules there.", cli.Path)
	}
	j.twinList(ruleList{
		path: settings.Path{"permissions", "deny"}, tools: []string{"Shell"},
		user: []string{user}, project: []string{project},
	})
	j.twinList(ruleList{
		path: settings.Path{"permissions", "allow"}, tools: []string{"Shell"},
		user: []string{user}, project: []string{project}, allows: true,
	})
	j.twinList(ruleList{path: settings.Path{"terminalAllowlist"}, user: []string{"permissions.json"}, allows: true})
	if editor := j.userFile("permissions.json"); !j.Project && editor.Get("terminalAllowlist") != nil {
		for _, prefix := range j.prefixes() {
			editor.Include(settings.Path{"terminalAllowlist"}, prefix)
		}
	} else {
		j.note("To skip the editor's prompts, add these to the command allowlist in its settings: %s.",
			strings.Join(j.prefixes(), ", "))
	}
}

var cursorHooks = hookShape{
	types:    map[string][]string{"": {"command"}, "command": {"command"}, "prompt": {"prompt"}},
	optional: fields{"matcher": aText, "timeout": aNumber, "loop_limit": aNumber, "failClosed": aSwitch},
}

// cursorFaults knows that Cursor takes a file whole or not at all.
func cursorFaults(_ *job, _ *settings.File, top map[string]any) []string {
	known := []string{
		"afterAgentResponse", "afterAgentThought", "afterFileEdit", "afterMCPExecution", "afterShellExecution",
		"afterTabFileEdit", "beforeMCPExecution", "beforeReadFile", "beforeShellExecution", "beforeSubmitPrompt",
		"beforeTabFileRead", "postToolUse", "postToolUseFailure", "preCompact", "preToolUse", "sessionEnd",
		"sessionStart", "stop", "subagentStart", "subagentStop", "workspaceOpen",
	}
	events := eventsIn(top)
	if len(events) == 0 { // nothing is lost
		return nil
	}
	faults := append(aNumber.check(settings.Path{"version"}, top["version"]), cursorHooks.check(top, known...)...)
	for _, name := range events {
		if !slices.Contains(known, name) {
			faults = append(faults, fmt.Sprintf("it knows no event %q", name))
		}
	}
	return faults
}
