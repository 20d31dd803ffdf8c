package agents

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

func read(t *testing.T, agent, name, payload string) (*Exchange, error) {
	t.Setenv("COPILOT_PROJECT_DIR", "")
	t.Setenv("TERMINAL_CWD", "")
	a, err := Find(agent)
	if err != nil {
		t.Fatal(err)
	}
	return a.Read(name, []byte(payload))
}

// What each agent sends in every event, with session s in folder /w.
const (
	fromClaude   = `{"session_id":"s","transcript_path":"/t","cwd":"/w","permission_mode":"default","hook_event_name":"PreToolUse",`
	fromOpenCode = `{"sessionID":"s","directory":"/w",`
	fromHermes   = `{"hook_event_name":"pre_tool_call","session_id":"s","profile":"default","cwd":"/w",`
	fromGemini   = `{"session_id":"s","cwd":"/w","hook_event_name":"BeforeTool","timestamp":"2026-01-01T00:00:00Z",`
	fromCopilot  = `{"sessionId":"s","timestamp":1767225600000,"cwd":"/w",`
	fromCursor   = `{"conversation_id":"s","generation_id":"g","cursor_version":"2.4","workspace_roots":["/w"],`

	claudeShell          = fromClaude + `"tool_name":"Bash","tool_input":{"command":"ls"}}`
	copilotShell         = fromCopilot + `"toolName":"bash","toolArgs":{"command":"ls","mode":"sync"}}`
	copilotInClaudeStyle = `{"hook_event_name":"PreToolUse","session_id":"s","timestamp":"x","cwd":"/w","tool_name":"Bash","tool_input":{"command":"ls"}}`
	cursorShell          = fromCursor + `"hook_event_name":"beforeShellExecution","command":"ls","cwd":""}`
	cursorTool           = fromCursor + `"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls"}}`
)

func TestRecordedToolCalls(t *testing.T) {
	type call = event.Call
	reads := func(tool string, paths ...string) call { return call{Tool: tool, Reads: paths} }
	edits := func(tool string, list ...event.Edit) call { return call{Tool: tool, Edits: list} }
	mcp := func(tool, server, name string) call {
		return call{Tool: tool, MCP: &event.MCP{Server: server, Tool: name}}
	}
	whole, part := event.Edit{Path: "/w/f", New: "n", Whole: true}, event.Edit{Path: "/w/f", Old: "o", New: "n"}
	for _, c := range []struct {
		agent, payload string
		want           call
		sender, dir    string // if not agent and /w
	}{
		{agent: "claude", payload: "\ufeff" + claudeShell, want: call{Tool: "Bash", Shell: "ls"}},
		{agent: "claude", payload: fromClaude + `"tool_name":"Monitor","tool_use_id":"1","tool_input":{"command":"ls"}}`, want: call{Tool: "Monitor", Shell: "ls"}},
		{agent: "claude", payload: fromClaude + `"tool_name":"Monitor","tool_input":{"ws":{}}}`, want: call{Tool: "Monitor"}},
		{agent: "claude", payload: fromClaude + `"tool_name":"Read","tool_input":{"file_path":"/w/a/../f"}}`, want: reads("Read", "/w/f")},
		{agent: "claude", payload: fromClaude + `"tool_name":"Grep","tool_input":{"pattern":"x","path":"f"}}`, want: reads("Grep")},
		{agent: "claude", payload: fromClaude + `"tool_name":"Grep","tool_input":{"path":"d","glob":"*.env","output_mode":"content"}}`,
			want: reads("Grep", "/w/d", "/w/d/*.env")},
		{agent: "claude", payload: fromClaude + `"tool_name":"Write","tool_input":{"file_path":"f","content":"n"}}`, want: edits("Write", whole)},
		{agent: "claude", payload: fromClaude + `"tool_name":"Edit","tool_input":{"file_path":"f","old_string":"o","new_string":"n"}}`, want: edits("Edit", part)},
		{agent: "claude", payload: fromClaude + `"tool_name":"mcp__gh__create_issue","mcp_server":{"name":"github"}}`,
			want: mcp("mcp__gh__create_issue", "github", "create_issue")},
		{agent: "claude", payload: fromClaude + `"tool_name":"WebFetch","tool_input":{"url":"u"}}`, want: call{Tool: "WebFetch"}},
		{agent: "claude", payload: cursorTool, sender: "cursor", want: call{Tool: "Shell", Shell: "ls"}},
		{agent: "claude", payload: copilotShell, sender: "copilot", want: call{Tool: "bash", Shell: "ls"}},
		{agent: "claude", payload: copilotInClaudeStyle, sender: "copilot", want: call{Tool: "Bash", Shell: "ls"}},

		{agent: "codex", payload: claudeShell, want: call{Tool: "Bash", Shell: "ls"}},
		{agent: "codex", payload: fromClaude + `"tool_name":"shell","tool_input":{"command":["sh","-c","a b"]}}`, want: call{Tool: "shell", Shell: "sh -c 'a b'"}},
		{agent: "codex", payload: fromClaude + `"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: f\n+n\n` +
			`*** Update File: g\n*** Move to: h\n@@\n+x\n*** Update File: i\n-o\n+n\n*** Delete File: /j\n*** End Patch"}}`,
			want: edits("apply_patch", event.Edit{Path: "/w/f", New: "n\n", Whole: true}, event.Edit{Path: "/w/g", Delete: true},
				event.Edit{Path: "/w/h", New: "x\n", Whole: true}, event.Edit{Path: "/w/i", Old: "o\n", New: "n\n"}, event.Edit{Path: "/j", Delete: true})},

		{agent: "opencode", payload: fromOpenCode + `"tool":"bash","callID":"1","args":{"command":"ls","workdir":"sub"}}`, dir: "/w/sub",
			want: call{Tool: "bash", Shell: "ls"}},
		{agent: "opencode", payload: fromOpenCode + `"tool":"edit","args":{"filePath":"f","oldString":"o","newString":"n"}}`, want: edits("edit", part)},
		{agent: "opencode", payload: fromOpenCode + `"tool":"github_create_issue","args":{}}`, want: mcp("github_create_issue", "", "github_create_issue")},
		{agent: "opencode", payload: fromOpenCode + `"tool":"todowrite","args":{}}`, want: call{Tool: "todowrite"}},

		{agent: "hermes", payload: fromHermes + `"tool_name":"terminal","tool_input":{"command":"ls"},"extra":{"tool_call_id":"1"}}`,
			want: call{Tool: "terminal", Shell: "ls"}},
		{agent: "hermes", payload: fromHermes + `"tool_name":"patch","tool_input":{"mode":"replace","path":"f","old_string":"o","new_string":"n"}}`,
			want: edits("patch", part)},
		{agent: "hermes", payload: fromHermes + `"tool_name":"patch","tool_input":{"mode":"patch","patch":"--- a/f\n+++ b/f\n@@\n-o\n+n"}}`,
			want: edits("patch", event.Edit{Path: "/w/f", Old: "o\n", New: "n\n"})},
		{agent: "hermes", payload: fromHermes + `"tool_name":"mcp_github_create_issue"}`, want: mcp("mcp_github_create_issue", "", "github_create_issue")},

		{agent: "gemini", payload: fromGemini + `"tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"/x"}}`, dir: "/x",
			want: call{Tool: "run_shell_command", Shell: "ls"}},
		{agent: "gemini", payload: fromGemini + `"tool_name":"read_file","tool_input":{"file_path":"f"}}`, want: reads("read_file", "/w/f")},
		{agent: "gemini", payload: fromGemini + `"tool_name":"mcp_gh_a_b","mcp_context":{"server_name":"gh","tool_name":"a_b"}}`,
			want: mcp("mcp_gh_a_b", "gh", "a_b")},

		{agent: "copilot", payload: copilotShell, want: call{Tool: "bash", Shell: "ls"}},
		{agent: "copilot", payload: fromCopilot + `"toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`, want: call{Tool: "bash", Shell: "ls"}},
		{agent: "copilot", payload: fromCopilot + `"toolName":"create","toolArgs":{"path":"f","file_text":"n"}}`, want: edits("create", whole)},
		{agent: "copilot", payload: fromCopilot + `"toolName":"gh-create_issue"}`, want: mcp("gh-create_issue", "", "gh-create_issue")},
		{agent: "copilot", payload: fromCopilot + `"toolName":"report_intent"}`, want: call{Tool: "report_intent"}},

		{agent: "cursor", payload: fromCursor + `"hook_event_name":"preToolUse","tool_name":"ApplyPatch","tool_input":"*** Begin Patch\n*** Delete File: ` +
			`f\n*** End Patch"}`,
			want: edits("ApplyPatch", event.Edit{Path: "/w/f", Delete: true})},
		{agent: "cursor", payload: fromCursor + `"hook_event_name":"preToolUse","tool_name":"EditNotebook","tool_input":{"target_notebook":"f","old_string":"o",` +
			`"new_string":"n"}}`,
			want: edits("EditNotebook", part)},
		{agent: "cursor", payload: cursorShell, want: call{Tool: "Shell", Shell: "ls"}},
		{agent: "cursor", payload: fromCursor + `"hook_event_name":"beforeReadFile","file_path":"/w/f","content":"c"}`, want: reads("Read", "/w/f")},
		{agent: "cursor", payload: fromCursor + `"hook_event_name":"beforeMCPExecution","tool_name":"t","tool_input":"{}","command":"npx server"}`,
			want: call{Tool: "t", MCP: &event.MCP{Launch: "npx server", Tool: "t"}}},
		{agent: "cursor", payload: fromCursor + `"hook_event_name":"preToolUse","tool_name":"Delete","tool_input":{"path":"f"}}`,
			want: edits("Delete", event.Edit{Path: "/w/f", Delete: true})},
	} {
		want := event.Event{Agent: c.agent, Session: "s", Dir: "/w", Channel: c.agent, Call: c.want}
		if strings.Contains(c.payload, `"preToolUse"`) {
			want.Channel += " any"
		}
		if c.sender != "" {
			want.Agent = c.sender
		}
		if c.dir != "" {
			want.Dir = c.dir
		}
		if x, err := read(t, c.agent, "", c.payload); err != nil || !reflect.DeepEqual(x.Event, want) {
			t.Errorf("%s: %s\n got %+v, %v\nwant %+v", c.agent, c.payload, x.Event, err, want)
		}
	}
}

func TestOtherEventsAreKnownByNameOrArgument(t *testing.T) {
	kinds := []event.Kind{event.Prompt, event.SessionStart, event.Stop, event.SessionEnd, event.Other}
	for agent, names := range map[string]string{
		"claude":   "UserPromptSubmit SessionStart Stop SessionEnd PostToolUse",
		"codex":    "UserPromptSubmit SessionStart Stop SessionEnd PostToolUse",
		"opencode": "chat.message session.created session.idle dispose file.edited",
		"hermes":   "pre_llm_call on_session_start post_llm_call on_session_finalize on_session_end",
		"gemini":   "BeforeAgent SessionStart AfterAgent SessionEnd AfterTool",
		"copilot":  "userPromptSubmitted sessionStart agentStop sessionEnd postToolUse",
		"cursor":   "beforeSubmitPrompt sessionStart stop sessionEnd afterFileEdit",
	} {
		for i, name := range strings.Fields(names) {
			named, err := read(t, agent, "", `{"hook_event_name":"`+name+`","stop_hook_active":true}`)
			argued, _ := read(t, agent, name, "not JSON")
			if err != nil || named.Event.Kind != kinds[i] || argued.Event.Kind != kinds[i] || named.Event.Continued != (kinds[i] == event.Stop) {
				t.Errorf("%s %s: %+v and %+v, %v", agent, name, named.Event, argued.Event, err)
			}
		}
	}
}

func TestHermesWorksWhereItsTerminalDoes(t *testing.T) {
	dir := t.TempDir()
	for set, want := range map[string]string{dir: dir, "": "/w", ".": "/w", dir + "/in-a-container": "/w"} {
		t.Setenv("TERMINAL_CWD", set)
		if x, _ := Hermes.Read("", []byte(fromHermes+`"tool_name":"todo"}`)); x.Event.Dir != want {
			t.Errorf("TERMINAL_CWD=%s: got %s, want %s", set, x.Event.Dir, want)
		}
	}
}

func TestHermesCountsHowOftenItWasSentBack(t *testing.T) {
	for attempt, want := range map[string]bool{"0": false, "1": true} {
		if x, _ := read(t, "hermes", "pre_verify", `{"extra":{"attempt":`+attempt+`}}`); x.Event.Kind != event.Stop || x.Event.Continued != want {
			t.Errorf("attempt %s: %+v", attempt, x.Event)
		}
	}
}

func TestExactAnswers(t *testing.T) {
	const (
		claudeDeny  = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"R"}}`
		claudeWarn  = `{"hookSpecificOutput":{"additionalContext":"R","hookEventName":"PreToolUse"},"systemMessage":"R"}`
		copilotDeny = `{"permissionDecision":"deny","permissionDecisionReason":"R"}`
		plainDeny   = `{"decision":"deny","reason":"R"}`
		block       = `{"decision":"block","reason":"R"}`
		context     = `{"additionalContext":"R"}`
		claudeStart = `{"hookSpecificOutput":{"additionalContext":"R","hookEventName":"SessionStart"},"systemMessage":"R"}`
		message     = `{"systemMessage":"R"}`
	)
	asking := strings.NewReplacer("deny", "ask").Replace
	for _, c := range []struct{ agent, name, payload, deny, ask, warn string }{ // an empty ask is as deny
		{"claude", "", claudeShell, claudeDeny, asking(claudeDeny), claudeWarn},
		{"codex", "", claudeShell, claudeDeny, "", claudeWarn},
		{"opencode", "", "{}", plainDeny, "", ""},
		{"hermes", "", "{}", `{"action":"block","message":"R"}`, "", ""},
		{"gemini", "", "{}", plainDeny, "", message},
		{"copilot", "", copilotShell, copilotDeny, asking(copilotDeny), context},
		{"cursor", "", cursorShell, `{"agent_message":"R","permission":"deny","user_message":"R"}`, "", ""},
		{"claude", "", cursorTool, `{"agent_message":"R","decision":"deny","permission":"deny","reason":"R","user_message":"R"}`, "", ""},
		{"claude", "", copilotShell, copilotDeny, asking(copilotDeny), context},
		{"claude", "", copilotInClaudeStyle, claudeDeny, asking(claudeDeny), claudeWarn},
		{"claude", "Stop", "{}", block, "", message},
		{"copilot", "agentStop", "{}", block, "", ""},
		{"cursor", "stop", "{}", `{"followup_message":"R"}`, "", ""},
		{"hermes", "pre_verify", "{}", `{"action":"continue","message":"R"}`, "", ""},
		{"hermes", "post_llm_call", "{}", "", "", ""},
		{"claude", "UserPromptSubmit", "{}", message, "", message},
		{"claude", "SessionStart", "{}", claudeStart, "", claudeStart},
		{"copilot", "sessionStart", "{}", context, "", context},
		{"claude", "PostToolUse", "{}", "", "", ""},
	} {
		if c.ask == "" {
			c.ask = c.deny
		}
		x, _ := read(t, c.agent, c.name, c.payload)
		silence := ""
		if x.Event.Agent == "cursor" {
			silence = "{}"
		}
		for verdict, want := range map[decision.Verdict]string{decision.Deny: c.deny, decision.Ask: c.ask, decision.Warn: c.warn, decision.Allow: ""} {
			d := &decision.Decision{Verdict: verdict, Rule: "rule", Reason: "a <b> & c"}
			if got := strings.TrimSuffix(string(x.Answer(d)), "\n"); got != strings.ReplaceAll(cmp.Or(want, silence), `"R"`, `"`+d.Text()+`"`) {
				t.Errorf("%s %s %s, %s:\n got %s\nwant %s", c.agent, c.name, c.payload, verdict, got, want)
			}
		}
		if got := x.Answer(nil); strings.TrimSpace(string(got)) != silence {
			t.Errorf("%s has no opinion, and says %s", c.agent, got)
		}
	}
}

func TestAnUnreadableEventIsAnErrorThatCanBeDenied(t *testing.T) {
	for _, agent := range Names() {
		for payload, cause := range map[string]string{
			"": "not JSON", `{"tool_name":"Bash"`: "not JSON", "\x00\xff": "not JSON", strings.Repeat("[", 1<<20): "not JSON",
			"null": "not a JSON object", "[1]": "not a JSON object", "{}": "names no tool", `{"tool_name":7}`: "names no tool",
			`{"tool_name":"Bash"}`: "no readable command", `{"tool_name":"Bash","tool_input":{"command":["ls",1]}}`: "no readable command",
		} {
			x, err := read(t, agent, "", payload)
			if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(string(x.Answer(decision.Refuse("r", "why"))), "why") {
				t.Errorf("%s, %.50q: got %v, want %s", agent, payload, err, cause)
			}
		}
	}
}
