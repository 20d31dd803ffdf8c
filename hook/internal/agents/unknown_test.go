package agents

import (
	"testing"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

func TestGrokIsReadAndAnsweredThroughClaudeCodesEntry(t *testing.T) {
	x, err := read(t, "claude", "", `{"hookEventName":"pre_tool_use","sessionId":"s","cwd":"/w",`+
		`"toolName":"run_terminal_command","toolInput":{"command":"gh issue close 1"}}`)
	if e := x.Event; err != nil || e.Agent != "grok" || e.Call.Shell != "gh issue close 1" {
		t.Errorf("got %+v, %v", e, err)
	}
	if got := string(x.Answer(decision.Refuse("r", "why"))); got != `{"decision":"deny","reason":"safegh: refused (r): why"}`+"\n" {
		t.Errorf("got %s", got)
	}
	for name, want := range map[string]event.Kind{"session_start": event.SessionStart, "stop": event.Stop, "post_tool_use": event.Other} {
		if x, err := read(t, "claude", "", `{"hookEventName":"`+name+`","sessionId":"s"}`); err != nil || x.Event.Kind != want {
			t.Errorf("%s: got %+v, %v", name, x.Event, err)
		}
	}
}

func TestAnEventOfAnUnknownShapeIsNeverPassedUnread(t *testing.T) {
	const call = `"tool_name":"Bash","tool_input":{"command":"ls"}}`
	for payload, want := range map[string]string{
		`{"hook_event_name":"pre-tool-use",` + call:                                     "read",
		`{"hook_event_name":"ToolWillRun",` + call:                                      "read",
		`{"hook_event_name":7,` + call:                                                  "read",
		`{"hookEventName":"PreToolUse","toolName":"bash","toolInput":{"command":"ls"}}`: "read",
		`{"tool_name":"run_in_terminal","tool_input":{"command":"ls"}}`:                 "read",
		`{"tool_name":"exec","arguments":{"cmd":["ls"]}}`:                               "read",

		`{"hook_event_name":"BeforeToolCall","call":{"name":"Bash"}}`:     "denied",
		`{"hook_event_name":"ToolWillRun","tool":{"name":"Bash"}}`:        "denied",
		`{"tool_name":"Bash","tool_input":{"script":"ls"}}`:               "denied",
		`{"tool_name":"Bash","tool_input":{"command":{"text":"ls"}}}`:     "denied",
		`{"tool_name":"Bash","tool_input":"ls"}`:                          "denied",
		`{"tool_name":"write_stdin","tool_input":{"chars":["ls"]}}`:       "denied",
		`{"tool_name":"Write","tool_input":{"target":"f","content":"x"}}`: "denied",
		`{"tool_name":"Read","tool_input":{"file_path":["f"]}}`:           "denied",

		`{"hook_event_name":"PostToolUse",` + call:                        "passed",
		`{"hook_event_name":"afterShellExecution","command":"ls"}`:        "passed",
		`{"hook_event_name":"PreCompact","trigger":"auto"}`:               "passed",
		`{"hook_event_name":"SomethingNew","tool_name":null}`:             "passed",
		`{"tool_name":"SlashCommand","tool_input":{"command":"/review"}}`: "passed",
		`{"tool_name":"write_stdin","tool_input":{"session_id":1}}`:       "passed",
	} {
		for _, agent := range Names() {
			got := "passed"
			if x, err := read(t, agent, "", payload); err != nil && x.Event.Kind == event.BeforeTool {
				got = "denied"
			} else if x.Event.Call.Shell != "" {
				got = "read"
			}
			if got != want {
				t.Errorf("%s: %s is %s, want %s", agent, payload, got, want)
			}
		}
	}
	if x, _ := read(t, "gemini", "", `{"hook_event_name":"BeforeToolSelection"}`); x.Event.Kind != event.Other {
		t.Error("Gemini CLI's choice of tools is taken for a call")
	}
}
