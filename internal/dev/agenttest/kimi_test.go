//go:build agents

package agenttest

import (
	"fmt"
	"testing"
)

const kimiSettings = `default_model = "scripted"

[providers.scripted]
type = "openai"
base_url = %q
api_key = "unused"

[models.scripted]
provider = "scripted"
model = "scripted"
max_context_size = 200000
`

var kimi = agent{
	name: "kimi", api: chat{}, shellTool: "Bash", shellInput: commandOnly,
	configure: func(m *machine, url string) {
		m.setenv("KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1")
		m.write(".kimi-code/config.toml", fmt.Sprintf(kimiSettings, url+"/v1"))
	},
	args:         []string{"-p", prompt},
	resume:       []string{"--continue", "-p", prompt},
	neverAsks:    true,
	ungreeted:    true,
	endsSilently: true,
	tools: &tools{
		hookFile: ".kimi-code/config.toml",
		read:     func(path string) toolCall { return toolCall{"Read", object{"path": path}} },
		edit: func(path, old, text string) toolCall {
			return toolCall{"Edit", object{"path": path, "old_string": old, "new_string": text}}
		},
		mcp: directMCP,
		serve: func(m *machine, program string) {
			m.write(".kimi-code/mcp.json", encode(object{"mcpServers": object{"github": object{"command": program}}}))
		},
	},
}

func TestDoctorIsRightAboutAFaultyEntry(t *testing.T) {
	t.Run("kimi", func(t *testing.T) {
		m, _ := installed(t, kimi, "true")
		m.write(kimi.tools.hookFile, m.read(kimi.tools.hookFile)+"\n[[hooks]]\nevent = 'Stop'\ncommand = 'true'\ntype = 'command'\n")

		m.must(kimi.name, kimi.args...)

		report, _ := m.run("safegh", "doctor")
		m.says("doctor", report, "Kimi Code runs no hook from", "it has never called the hook")
	})
}
