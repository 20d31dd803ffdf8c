package agentenv

func init() {
	known = append(known, signs{
		name:     "copilot",
		sessions: []string{"COPILOT_AGENT_SESSION_ID"},
	})
}
