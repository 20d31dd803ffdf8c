package agentenv

func init() {
	known = append(known, signs{
		name:     Claude,
		sessions: []string{"CLAUDE_CODE_SESSION_ID"},
		others:   []string{"CLAUDECODE", "SANDBOX_RUNTIME"},
	})
}
