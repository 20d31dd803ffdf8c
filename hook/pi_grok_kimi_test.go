package hook_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/journal"
)

func TestToolsOfPiGrokAndKimi(t *testing.T) {
	const (
		rawWrite = `{"command": "gh issue close 1"}`
		piDenies = `{"block":true,"reason":"safegh: refused `
		denies   = `{"decision":"deny","reason":"safegh: refused `
	)
	for _, c := range []struct{ agent, tool, input, want string }{
		{"pi", "bash", rawWrite, piDenies + "(raw-write)"},
		{"pi", "bash", `{"command": "gh issue view 1"}`, ""},
		{"pi", "edit", `{"path": "~/.pi/agent/settings.json", "edits": [{"oldText": "[]", "newText": "[\"-extensions/safegh.js\"]"}]}`, "(self-grant)"},
		{"pi", "edit", `{"path": "~/.pi/agent/settings.json", "edits": [{"oldText": "dark", "newText": "light"}]}`, ""},
		{"grok", "run_terminal_command", rawWrite, denies + "(raw-write)"},
		{"grok", "github__create_issue", `{}`, denies + "(mcp-write)"},
		{"grok", "linear__create_issue", `{}`, ""},
		{"grok", "search_replace", `{"file_path": "~/.grok/disabled-hooks", "new_string": "global/safegh:pre_tool_use[0].hooks[0]"}`, "(self-grant)"},
		{"grok", "search_replace", `{"file_path": "~/.grok/disabled-hooks", "new_string": "global/mine:pre_tool_use[0].hooks[0]"}`, ""},
		{"grok", "search_replace", `"{\"file_path\": \"a [truncated]"`, denies + "(hook-error)"},
		{"kimi", "Bash", rawWrite, `{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"safegh: refused (raw-write)`},
		{"kimi", "Bash", `{"command": "gh issue view 1"}`, ""},
		{"kimi", "mcp__github__create_issue", `{}`, "(mcp-write)"},
		{"kimi", "mcp__github__get_issue", `{}`, ""},
	} {
		t.Run(c.agent+" "+c.tool, func(t *testing.T) {
			s := speaker{newPlace(t), shape{agent: c.agent, common: claudeCommon}}
			s.says(c.want, "", `"tool_name": "`+c.tool+`", "tool_input": `+c.input)
		})
	}
}

func TestGrokIsDeniedByEachEntryAndLoggedByTheFirst(t *testing.T) {
	for _, c := range []struct {
		entries string
		logged  int
	}{
		{entries: "grok claude cursor", logged: 1},
		{entries: "claude grok", logged: 1},
		{entries: "cursor", logged: 1},
		{entries: "grok grok", logged: 2}, // two calls that look the same
	} {
		t.Run(c.entries, func(t *testing.T) {
			p := newPlace(t)
			payload := `{"hookEventName": "pre_tool_use", "sessionId": "s", "cwd": ` + string(quoted(p.dir)) +
				`, "timestamp": "now", "toolName": "run_terminal_command", "toolInput": {"command": "gh issue close 1"}}`
			for entry := range strings.FieldsSeq(c.entries) {
				var out strings.Builder
				check(t, hook.Run(entry, "", strings.NewReader(payload), &out))
				if !strings.HasPrefix(out.String(), `{"decision":"deny"`) {
					t.Errorf("%s's entry answers %q, want a denial in Grok's words", entry, out.String())
				}
			}
			logged, err := journal.Recent(10)
			check(t, err)
			if len(logged) != c.logged {
				t.Errorf("the log has %d entries, want %d", len(logged), c.logged)
			}
		})
	}
}
