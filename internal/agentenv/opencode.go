package agentenv

func init() {
	known = append(known, signs{
		name:   "opencode",
		others: []string{"OPENCODE_PID"},
	})
}
