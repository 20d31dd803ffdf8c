package hook_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/hook"
)

// A shape is how one agent words its events. In a payload, the first %s is a command or a path.
type shape struct {
	agent               string
	common              string // fields of every event: the session, then the folder
	shell, write        string
	prompt, start, stop string // names
	asks, warns, stays  bool   // it can ask, show a warning, and be sent back at a stop
}

const claudeCommon = `"session_id": %s, "cwd": %s, "permission_mode": "default"`

var shapes = []shape{
	{"claude", claudeCommon, `"tool_name": "Bash", "tool_input": {"command": %s}`, `"tool_name": "Write", "tool_input": {"file_path": %s, "content": "x"}`,
		"UserPromptSubmit", "SessionStart", "Stop", true, true, true},
	{"codex", claudeCommon, `"tool_name": "Bash", "tool_input": {"command": %s}`, `"tool_name": "apply_patch", "tool_input": {"command": %s}`,
		"UserPromptSubmit", "SessionStart", "Stop", false, true, true},
	{"opencode", `"sessionID": %s, "directory": %s`, `"tool": "bash", "args": {"command": %s}`, `"tool": "write", "args": {"filePath": %s, "content": "x"}`,
		"chat.message", "session.created", "session.idle", false, false, false},
	{"hermes", `"session_id": %s, "cwd": %s`, `"tool_name": "terminal", "tool_input": {"command": %s}`,
		`"tool_name": "write_file", "tool_input": {"path": %s, "content": "x"}`,
		"pre_llm_call", "on_session_start", "pre_verify", false, false, true},
	{"gemini", `"session_id": %s, "cwd": %s`, `"tool_name": "run_shell_command", "tool_input": {"command": %s}`,
		`"tool_name": "write_file", "tool_input": {"file_path": %s, "content": "x"}`,
		"BeforeAgent", "SessionStart", "AfterAgent", false, true, true},
	{"copilot", `"sessionId": %s, "cwd": %s`, `"toolName": "bash", "toolArgs": {"command": %s}`,
		`"toolName": "create", "toolArgs": {"path": %s, "file_text": "x"}`,
		"userPromptSubmitted", "sessionStart", "agentStop", true, true, true},
	{"cursor", `"conversation_id": %s, "workspace_roots": [%s]`, `"hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": {"command": %s}`,
		`"hook_event_name": "preToolUse", "tool_name": "Write", "tool_input": {"file_path": %s, "content": "x"}`,
		"beforeSubmitPrompt", "sessionStart", "stop", false, false, true},
}

// A speaker sends one agent's events from a place, and checks what comes back.
type speaker struct {
	*place
	shape
}

func eachAgent(t *testing.T, test func(speaker)) {
	for _, s := range shapes {
		t.Run(s.agent, func(t *testing.T) { test(speaker{newPlace(t), s}) })
	}
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // text always encodes
	return encoded
}

// says sends an event, and expects an answer that holds want, or none if want is empty.
func (s speaker) says(want, name, fields string) {
	s.t.Helper()
	payload := "{" + fmt.Sprintf(s.common, quoted(s.session), quoted(s.dir)) + strings.TrimSuffix(", "+fields, ", ") + "}"
	var out strings.Builder
	check(s.t, hook.Run(s.agent, name, strings.NewReader(payload), &out))
	silence := only(s.agent == "cursor", "{}\n")
	if got := out.String(); !strings.Contains(got, want) || (want == "" && got != silence) {
		s.t.Errorf("%s %s\ngot %q, want %q", name, fields, got, want)
	}
}

// greeting is how the lines for the model begin.
const greeting = "Writes to GitHub go through safegh"

// starts expects want, or else the greeting, at a session's start. Hermes is greeted at its first prompt.
func (s speaker) starts(want string) {
	s.t.Helper()
	if want == "" {
		want = only(s.start != "on_session_start", greeting)
	}
	s.says(want, s.start, "")
}

func (s speaker) runs(want, line string) {
	s.t.Helper()
	s.says(want, "", fmt.Sprintf(s.shape.shell, quoted(line)))
}

func (s speaker) writes(want, path string) {
	s.t.Helper()
	if s.agent == "codex" {
		path = "*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch"
	}
	s.says(want, "", fmt.Sprintf(s.shape.write, quoted(path)))
}

func only(can bool, text string) string {
	if can {
		return text
	}
	return ""
}
