package agents

import (
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// Pi is reached through an extension of safegh's.
var Pi = Agent{
	Name: "pi",
	Events: [event.Other][]string{
		event.BeforeTool:   {"tool_call"},
		event.Prompt:       {"input"},
		event.SessionStart: {"session_start"},
		event.Stop:         {"agent_before_settle"},
		event.SessionEnd:   {"session_shutdown"},
	},
	answer: answerPi,
	greet:  greetPi,

	hooksOff:     "-extensions/safegh !extensions/safegh !extensions/* !safegh [!* ,!*",
	Home:         func() string { return Folder("PI_CODING_AGENT_DIR", ".pi/agent") },
	UserFiles:    []string{"extensions/safegh.js", "settings.json"},
	ProjectFiles: []string{".pi/extensions/safegh.js", ".pi/settings.json"},
}

// answerPi speaks to safegh's own extension.
func answerPi(_ *Exchange, verdict decision.Verdict, text string) object {
	if verdict == decision.Warn {
		return object{"context": text}
	}
	return object{"block": true, "reason": text}
}

func greetPi(x *Exchange, answer object) {
	answer["context"] = greetingAnd(answer, "context")
	offerLink(x, answer)
}
