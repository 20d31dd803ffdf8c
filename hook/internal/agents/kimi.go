package agents

import "github.com/safegh/safegh/internal/decision"

// Kimi is Kimi Code. It reads no hooks from a project.
var Kimi = Agent{
	Name:      "kimi",
	Events:    claudeEvents,
	synonyms:  []synonym{{own: "readmediafile", common: "read"}},
	grepLists: true,
	answer:    answerKimi,

	Home:      func() string { return Folder("KIMI_CODE_HOME", ".kimi-code") },
	UserFiles: []string{"config.toml"},
}

// answerKimi sends the agent back from a stop as it denies a call. Kimi Code knows no other answer to either.
func answerKimi(_ *Exchange, verdict decision.Verdict, text string) object {
	if verdict == decision.Warn {
		return nil
	}
	return object{"hookSpecificOutput": object{"permissionDecision": "deny", "permissionDecisionReason": text}}
}
