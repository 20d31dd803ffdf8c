package agentenv

func init() {
	known = append(known, signs{
		name:     Gemini,
		sessions: []string{"GEMINI_SESSION_ID"},
		others:   []string{"GEMINI_CLI"},
	})
}
