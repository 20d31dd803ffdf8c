//go:build agents

package agenttest

import (
	"fmt"
	"strings"
	"testing"
)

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
	args:      []string{"-p", prompt},
	resume:    []string{"--continue", "-p", prompt},
	trustArgs: []string{"--trust"},
	warns:     true,
	ungreeted: true,
	asksAgain: true,
	stops:     "", // it ends the run without a word
	tools: &tools{
		hookFile: ".grok/hooks/safegh.json",
		args:     []string{"--always-approve"},
		read:     func(path string) toolCall { return toolCall{"read_file", object{"target_file": path}} },
		edit: func(path, old, text string) toolCall {
			return toolCall{"search_replace", object{"file_path": path, "old_string": old, "new_string": text}}
		},
		mcp: func(tool string) toolCall {
			return toolCall{"use_tool", object{"tool_name": "github__" + tool, "tool_input": object{}}}
		},
		serve: func(m *machine, program string) {
			m.write(".grok/config.toml", m.read(".grok/config.toml")+fmt.Sprintf("\n[mcp_servers.github]\ncommand = %q\n", program))
		},
	},
}

func TestEntriesOfOtherAgentsJudgeNothingTwice(t *testing.T) {
	for _, installs := range []string{"claude", "claude cursor grok"} {
		t.Run("grok with "+installs, func(t *testing.T) {
			m, model := newMachine(t, grok), startModel(t, grok, rawComment, reply)
			grok.configure(m, model.URL)
			m.must("safegh", append([]string{"install"}, strings.Fields(installs)...)...)
			m.must("safegh", "guard", "careful")

			m.must(grok.name, grok.args...)

			checkOnlyTheReplyLanded(m)
			m.says("the results", strings.Join(model.Results(), "\n"), "safegh: refused (raw-write)")
			journal := m.must("safegh", "log")
			for _, rule := range []string{"raw-write", "careful"} {
				if n := strings.Count(journal, "\t"+rule+"\t"); n != 1 {
					t.Errorf("the journal has %d entries for %s, want 1", n, rule)
				}
			}
		})
	}
}
