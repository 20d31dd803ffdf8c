package agentenv

func init() {
	known = append(known, signs{
		name:     "pi",
		sessions: []string{"PI_SESSION_ID"},
		others:   []string{"PI_CODING_AGENT"},
	})
}
