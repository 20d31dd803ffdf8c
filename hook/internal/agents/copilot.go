package agents

import (
	"os"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// Copilot is Copilot CLI.
var Copilot = Agent{
	Name: "copilot",
	Events: [event.Other][]string{
		event.BeforeTool:   {"preToolUse"},
		event.Prompt:       {"userPromptSubmitted"},
		event.SessionStart: {"sessionStart"},
		event.Stop:         {"agentStop"},
		event.SessionEnd:   {"sessionEnd"},
	},
	builtins: "agent ask_user askuserquestion exit_plan_mode fetch_copilot_cli_documentation glob list_agents " +
		"list_bash list_powershell lsp read_agent read_bash read_powershell report_intent show_file skill sql " +
		"stop_bash stop_powershell store_memory task task_complete todowrite update_todo web_fetch web_search " +
		"webfetch websearch write_agent",
	grepLists: true,
	lenders:   []string{"claude"},
	recognise: recogniseCopilot,
	answer:    answerCopilot,
	greet:     greetCopilot,
	asks:      true,

	hooksOff:  "disableAllHooks:true",
	Home:      func() string { return Folder("COPILOT_HOME", ".copilot") },
	UserFiles: []string{"hooks/safegh.json", "settings.json", "config.json"},
	ProjectFiles: []string{
		".github/hooks/safegh.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
	},
	managed: managedFiles{
		dir:  "/etc/github-copilot",
		hook: "policy.d/safegh.json", others: []string{"policy.d/*.json", "managed-settings.json"},
	},
}

func recogniseCopilot(p object) style {
	if p.Value("toolName", "sessionId") != nil {
		return ownStyle
	}
	lacksClaudesFields := p.Value("permission_mode", "tool_use_id") == nil
	showsCopilot := p["timestamp"] != nil || os.Getenv("COPILOT_PROJECT_DIR") != ""
	if lacksClaudesFields && showsCopilot {
		return lendersStyle
	}
	return notSender
}

func answerCopilot(x *Exchange, verdict decision.Verdict, text string) object {
	switch {
	case verdict == decision.Warn && x.takesContext():
		return object{"additionalContext": text}
	case verdict == decision.Warn:
		return nil
	case x.Event.Kind == event.Stop:
		return object{"decision": "block", "reason": text}
	}
	return object{"permissionDecision": verdict.String(), "permissionDecisionReason": text}
}

func greetCopilot(_ *Exchange, answer object) {
	answer["additionalContext"] = greetingAnd(answer, "additionalContext")
}
