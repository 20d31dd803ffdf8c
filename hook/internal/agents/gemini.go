package agents

import (
	"path/filepath"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// Gemini is Gemini CLI.
var Gemini = Agent{
	Name: "gemini",
	Events: [event.Other][]string{
		event.BeforeTool:   {"BeforeTool"},
		event.Prompt:       {"BeforeAgent"},
		event.SessionStart: {"SessionStart"},
		event.Stop:         {"AfterAgent"},
		event.SessionEnd:   {"SessionEnd"},
	},
	otherEvents: []string{"BeforeToolSelection"},
	answer:      answerGemini,
	greet:       greetClaude,

	// The variable stands for the home folder, not for .gemini.
	hooksOff:     "hooksConfig:{enabled:false",
	Home:         func() string { return filepath.Join(Folder("GEMINI_CLI_HOME", ""), ".gemini") },
	UserFiles:    []string{"settings.json"},
	ProjectFiles: []string{".gemini/settings.json"},
	managed: managedFiles{
		dir: "/etc/gemini-cli", macOSDir: "/Library/Application Support/GeminiCli", hook: "settings.json",
	},
}

func answerGemini(x *Exchange, verdict decision.Verdict, text string) object {
	if x.Event.Kind == event.SessionStart {
		return answerClaude(x, verdict, text)
	}
	if verdict == decision.Warn {
		return object{"systemMessage": text}
	}
	return object{"decision": "deny", "reason": text}
}
