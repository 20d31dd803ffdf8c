package agentenv

func init() {
	known = append(known, signs{
		name:     "grok",
		sessions: []string{"GROK_SESSION_ID"},
		others:   []string{"GROK_AGENT"},
	})
}
