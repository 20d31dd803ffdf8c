package agents

import (
	"os"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// Grok lets a call through on any answer that it does not know.
var Grok = Agent{
	Name:   "grok",
	Events: claudeEvents, // also spelled as in pre_tool_use
	synonyms: []synonym{
		{own: "run_terminal_command", common: "shell"},
		{own: "search_replace", common: "edit"},
		{own: "hashline_edit", common: "edit"},
		{own: "hashline_read", common: "read"},
		{own: "hashline_grep", common: "grep"},
	},
	otherEvents: []string{grokLastStop},
	lenders:     []string{"claude", "cursor"},
	recognise:   recogniseGrok,
	adapt:       adaptGrok,
	answer:      answerGrok,

	// The first is how a line in disabled-hooks names safegh's entry.
	hooksOff:     "safegh:pre_tool_use allow_managed_hooks_only=true allowManagedHooksOnly=true",
	Home:         func() string { return Folder("GROK_HOME", ".grok") },
	UserFiles:    []string{"hooks/safegh.json", "disabled-hooks", "requirements.toml", "managed_config.toml"},
	ProjectFiles: []string{".grok/hooks/safegh.json"},
	managed:      managedFiles{dir: "/etc/grok", hook: "requirements.toml", others: []string{"managed_config.toml"}},
}

// grokLastStop is a name for the Stop that follows a session's end, and ends no turn.
const grokLastStop = "StopAfterSession"

func recogniseGrok(p object) style {
	if p.Value("hookEventName", "toolInput") != nil {
		return ownStyle
	}
	return notSender
}

func adaptGrok(x *Exchange, p object) {
	if p["timestamp"] != nil { // without which two events could have one payload
		x.Entry = x.Event.Channel + " " + os.Getenv("GROK_HOOK_NAME")
	}
	p["stop_hook_active"] = p.Value("stopHookActive", "stop_hook_active")
	sessionEnded := p["reason"] == "shutdown" || p["reason"] == "channel_closed"
	if x.is("Stop") && sessionEnded {
		x.name = grokLastStop
	}
	if x.is("SessionEnd") && p["subagentType"] != nil { // whose parent goes on
		p["reason"] = "resume"
	}
	name := strings.TrimPrefix(p.Text(toolKeys...), "mcp__")
	if server, tool, isMCP := strings.Cut(name, "__"); isMCP {
		p["mcp_context"] = map[string]any{"server_name": server, "tool_name": tool}
	}
}

func answerGrok(x *Exchange, verdict decision.Verdict, text string) object {
	switch {
	case verdict == decision.Warn && x.Event.Kind == event.BeforeTool:
		return object{"hookSpecificOutput": object{"hookEventName": "PreToolUse", "additionalContext": text}}
	case verdict == decision.Warn:
		return nil
	case x.Event.Kind == event.Stop:
		return object{"decision": "block", "reason": text}
	}
	return object{"decision": "deny", "reason": text}
}
