//go:build agents

package agenttest

var pi = agent{
	name: "pi", api: chat{}, shellTool: "bash", shellInput: commandOnly,
	configure: func(m *machine, url string) {
		m.setenv("PI_OFFLINE=1")
		m.write(".pi/agent/models.json", encode(object{"providers": object{"scripted": object{
			"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "unused", "models": list{object{"id": "scripted"}},
		}}}))
	},
	args:   []string{"--model", "scripted/scripted", "-p", prompt},
	resume: []string{"--model", "scripted/scripted", "--continue", "-p", prompt},
}
