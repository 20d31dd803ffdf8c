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
	args:      []string{"--model", "scripted/scripted", "-p", prompt},
	resume:    []string{"--model", "scripted/scripted", "--continue", "-p", prompt},
	trustArgs: []string{"--approve"},
	warns:     true,
	neverAsks: true,
	tools: &tools{
		hookFile: ".pi/agent/extensions/safegh.js",
		read:     func(path string) toolCall { return toolCall{"read", object{"path": "@" + path}} },
		edit: func(path, old, text string) toolCall {
			return toolCall{"edit", object{"path": path, "edits": list{object{"oldText": old, "newText": text}}}}
		},
		mcp: directMCP,
		serve: func(m *machine, program string) {
			m.write(".pi/agent/mcp.json", encode(object{"mcpServers": object{"github": object{"command": program, "exposure": "direct"}}}))
		},
	},
}
