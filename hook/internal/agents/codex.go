package agents

// Codex is OpenAI's Codex CLI.
var Codex = Agent{
	Name:   "codex",
	Events: claudeEvents,
	answer: answerClaude, // one key that Codex does not know would void an answer
	greet:  greetClaude,

	hooksOff:     "hooks=false",
	Home:         func() string { return Folder("CODEX_HOME", ".codex") },
	UserFiles:    []string{"hooks.json", "config.toml"},
	ProjectFiles: []string{".codex/hooks.json", ".codex/config.toml"},
	managed: managedFiles{
		dir:  "/etc/codex",
		hook: "requirements.toml", others: []string{"hooks.json", "config.toml", "managed_config.toml"},
	},
}
