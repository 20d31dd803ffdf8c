package agentenv

func init() {
	known = append(known, signs{
		name:     Codex,
		sessions: []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID"},
		others:   []string{"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
	})
}
