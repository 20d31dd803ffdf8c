package agents

import (
	"path/filepath"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/ghlink"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/program"
)

// OpenCode is reached through a plugin of safegh's.
var OpenCode = Agent{
	Name: "opencode",
	Events: [event.Other][]string{
		event.BeforeTool:   {"tool.execute.before"},
		event.Prompt:       {"chat.message"},
		event.SessionStart: {"session.created"},
		event.Stop:         {"session.idle"},
		event.SessionEnd:   {"dispose"},
	},
	builtins: "batch codesearch glob invalid list lsp plan_enter plan_exit question " +
		"skill subagent task todoread todowrite webfetch websearch",
	answer: answerOpenCode,
	greet:  greetOpenCode,

	Home:         func() string { return filepath.Join(Folder("XDG_CONFIG_HOME", ".config"), "opencode") },
	UserFiles:    []string{"plugins/safegh.js"},
	ProjectFiles: []string{".opencode/plugins/safegh.js"},
}

// answerOpenCode speaks to safegh's own plugin, which can only throw.
func answerOpenCode(x *Exchange, verdict decision.Verdict, text string) object {
	if x.Event.Kind == event.SessionStart {
		return object{"context": text}
	}
	if verdict != decision.Deny || x.Event.Kind != event.BeforeTool {
		return nil
	}
	return object{"decision": "deny", "reason": text}
}

func greetOpenCode(x *Exchange, answer object) {
	answer["context"] = greeting
	offerLink(x, answer)
}

// offerLink gives a plugin the folder that it puts first on the shell's PATH.
func offerLink(x *Exchange, answer object) {
	if ghlink.For(x.Event.Agent, checkout.Root(x.Event.Dir)) == ghlink.Wanted {
		answer["path"] = program.LinkDir()
	}
}
