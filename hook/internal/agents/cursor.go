package agents

import (
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// Cursor is the editor and its CLI. It has not been run: its shapes come from its documentation and,
// for file tools, whose fields it does not document, from other projects' hooks.
var Cursor = Agent{
	Name: "cursor",
	Events: [event.Other][]string{
		// Only the first sees writes, and only the third names the MCP server.
		event.BeforeTool:   {"preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"},
		event.Prompt:       {"beforeSubmitPrompt"},
		event.SessionStart: {"sessionStart"},
		event.Stop:         {"stop"},
		event.SessionEnd:   {"sessionEnd"},
	},
	lenders:   []string{"claude"},
	recognise: recogniseCursor,
	noOpinion: "{}\n", // under failClosed, Cursor takes silence for a failure
	adapt:     adaptCursor,
	answer:    answerCursor,
	greet:     greetCursor,

	Home:         func() string { return Folder("", ".cursor") },
	UserFiles:    []string{"hooks.json"},
	ProjectFiles: []string{".cursor/hooks.json"},
	managed: managedFiles{
		dir: "/etc/cursor", macOSDir: "/Library/Application Support/Cursor", hook: "hooks.json",
	},
}

func recogniseCursor(p object) style {
	if p.Value("cursor_version", "conversation_id") != nil {
		return ownStyle
	}
	return notSender
}

// adaptCursor turns the events that are about one kind of tool into calls of that tool.
func adaptCursor(x *Exchange, p object) {
	p["session_id"] = p.Text("conversation_id", "session_id")
	if roots := p.Texts("workspace_roots"); len(roots) > 0 {
		p["cwd"] = Absolute(Absolute("", roots[0]), p.Text("cwd"))
	}
	if loops, _ := p["loop_count"].(float64); loops > 0 {
		p["stop_hook_active"] = true
	}
	if x.is("preToolUse") { // which comes beside the event for the kind of tool
		x.Event.Channel += " any"
	}
	hasTool := p["tool_name"] != nil
	switch {
	case x.is("beforeMCPExecution"), x.name == "" && hasTool && p.Value("url", "command") != nil:
		// Here command is how the server was started, and no shell call.
		server := p.Text("mcp_server_name", "server", "url")
		p["mcp_context"] = map[string]any{"server_name": server, "command": p["command"]}
	case x.is("beforeReadFile"), x.name == "" && !hasTool && p["file_path"] != nil:
		p["tool_name"], p["tool_input"] = "Read", map[string]any{"file_path": p["file_path"]}
	case x.is("beforeShellExecution"), !hasTool && p["command"] != nil:
		p["tool_name"], p["tool_input"] = "Shell", map[string]any{"command": p["command"]}
	}
}

func answerCursor(x *Exchange, verdict decision.Verdict, text string) object {
	switch {
	case x.Event.Kind == event.SessionStart:
		return object{"additional_context": text}
	case verdict == decision.Warn:
		return nil // a message goes only with a permission
	case x.Event.Kind == event.Stop:
		return object{"followup_message": text}
	}
	answer := object{"permission": "deny", "user_message": text, "agent_message": text}
	if x.is("preToolUse") { // as versions of early 2026 read it
		answer["decision"], answer["reason"] = "deny", text
	}
	return answer
}

func greetCursor(_ *Exchange, answer object) { answer["additional_context"] = greeting }
