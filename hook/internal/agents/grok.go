package agents

import (
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// grok runs the hooks in Claude Code's settings, with events and answers of its own. It lets a call through
// on any answer that it does not know.
var grok = Agent{
	Name:   "grok",
	Events: claudeEvents, // spelled as in pre_tool_use
	synonyms: []synonym{
		{own: "run_terminal_command", common: "shell"},
		{own: "search_replace", common: "edit"},
	},
	recognise: recogniseGrok,
	answer:    answerGrok,
}

func recogniseGrok(p object) style {
	if p.Value("hookEventName", "toolInput") != nil {
		return ownStyle
	}
	return notSender
}

func answerGrok(x *Exchange, verdict decision.Verdict, text string) object {
	if verdict != decision.Deny || x.Event.Kind != event.BeforeTool {
		return nil
	}
	return object{"decision": "deny", "reason": text}
}
