package hook_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/hook"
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

func TestGrokIsJudgedByWhicheverEntryComesFirst(t *testing.T) {
	p := newPlace(t)
	denials := func(time string, entries ...string) (n int) {
		payload := `{"hookEventName": "pre_tool_use", "sessionId": "s", "cwd": ` + string(quoted(p.dir)) + `, "timestamp": "` + time +
			`", "toolName": "run_terminal_command", "toolInput": {"command": "gh issue close 1"}}`
		var out strings.Builder
		for _, entry := range entries {
			check(t, hook.Run(entry, "", strings.NewReader(payload), &out))
		}
		return strings.Count(out.String(), `{"decision":"deny"`)
	}
	for _, entries := range []string{"grok claude cursor", "claude grok", "cursor"} {
		if n := denials("the time of "+entries, strings.Fields(entries)...); n != 1 {
			t.Errorf("through %s the call is denied %d times, want 1", entries, n)
		}
	}
	if n := denials("one time", "grok", "grok"); n != 2 {
		t.Errorf("one entry denies %d of 2 calls that look the same", n)
	}
}
