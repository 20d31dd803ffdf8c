//go:build agents

package agenttest

import "fmt"

const grokSettings = `[models]
default = "scripted"

[model.scripted]
model = "scripted"
base_url = %q
api_key = "unused"
api_backend = "chat_completions"
`

var grok = agent{
	name: "grok", api: chat{}, shellTool: "run_terminal_command", shellInput: described,
	configure: func(m *machine, url string) {
		m.write(".grok/config.toml", fmt.Sprintf(grokSettings, url+"/v1"))
	},
	args:   []string{"-p", prompt},
	resume: []string{"--continue", "-p", prompt},
}
