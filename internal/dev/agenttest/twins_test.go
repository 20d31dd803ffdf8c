//go:build agents

package agenttest

import (
	"strings"
	"testing"
)

// Each rule forbids "gh pr reply", and so contradicts one of install's allow rules.
func TestAgentHoldsSafeghToItsRulesForGh(t *testing.T) {
	forbid := map[string]func(*machine){
		"claude": func(m *machine) {
			m.write(".claude/settings.json", `{"permissions": {"deny": ["Bash(gh pr reply *)"]}}`)
		},
		"codex": func(m *machine) {
			m.write(".codex/rules/default.rules", `prefix_rule(pattern=["gh", "pr", "reply"], decision="forbidden")`)
		},
		"opencode": func(m *machine) {
			const config = ".config/opencode/opencode.json"
			m.write(config, strings.Replace(m.read(config), `"ask"`, `{"*": "ask", "gh pr rep*": "deny"}`, 1))
		},
		"grok": func(m *machine) {
			m.write(".grok/config.toml", m.read(".grok/config.toml")+"[[permission.rules]]\naction = 'deny'\ntool = 'bash'\npattern = 'gh pr reply *'\n")
		},
		"gemini": func(m *machine) {
			m.write(".gemini/policies/mine.toml", "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'gh pr reply'\ndecision = 'deny'\npriority = 1\n")
		},
	}
	for _, a := range agents {
		if forbid[a.name] == nil {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			m, model := newMachine(t, a), startModel(t, a, "safegh pr threads 7", reply)
			a.configure(m, model.URL)
			forbid[a.name](m)
			m.install(a)

			m.must(a.name, a.args...)

			results := model.Results()
			if len(results) != 2 {
				t.Fatalf("the model got %q, want two results", results)
			}
			m.says("the result of the allowed command", results[0], "nil dereference")
			if writes := m.GitHub.Writes(); len(writes) > 0 {
				t.Errorf("the forbidden reply landed: %s", results[1])
			}
		})
	}
}
