package agents

import (
	"os"
	"path/filepath"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// HermesVerify is the only event that can send Hermes back. It comes only in a turn in which a file tool made a change.
const HermesVerify = "pre_verify"

// Hermes is Hermes Agent. It has not been run: its shapes come from its source.
// It does not say where its terminal is, so a cd in an earlier call is not seen.
var Hermes = Agent{
	Name: "hermes",
	Events: [event.Other][]string{
		event.BeforeTool:   {"pre_tool_call"},
		event.Prompt:       {"pre_llm_call"},
		event.SessionStart: {"on_session_start"},
		event.Stop:         {HermesVerify, "post_llm_call"},
		event.SessionEnd:   {"on_session_finalize"}, // on_session_end follows every turn
	},
	adapt:  adaptHermes,
	answer: answerHermes,
	greet:  greetHermes,

	Home:      func() string { return Folder("HERMES_HOME", ".hermes") },
	UserFiles: []string{"config.yaml", "shell-hooks-allowlist.json"},
}

func adaptHermes(x *Exchange, p object) {
	x.opens = x.is("pre_llm_call") && p.Object("extra")["is_first_turn"] == true
	// The event has the folder of the Hermes process. Its tools work in the one that terminal.cwd sets, if any.
	if dir := os.Getenv("TERMINAL_CWD"); filepath.IsAbs(dir) && isFolder(dir) {
		p["cwd"] = dir
	}
	if attempts, _ := p.Object("extra")["attempt"].(float64); attempts > 0 {
		p["stop_hook_active"] = true
	}
}

func answerHermes(x *Exchange, verdict decision.Verdict, text string) object {
	switch {
	case verdict == decision.Deny && x.Event.Kind == event.BeforeTool:
		return object{"action": "block", "message": text}
	case verdict == decision.Deny && x.name == HermesVerify:
		return object{"action": "continue", "message": text}
	}
	return nil
}

// greetHermes speaks at the first prompt, since Hermes ignores the answer to a session's start.
func greetHermes(x *Exchange, answer object) {
	if x.Event.Kind == event.Prompt {
		answer["context"] = greeting
	}
}
