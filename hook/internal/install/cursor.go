package install

import (
	"os"
	"path/filepath"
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
