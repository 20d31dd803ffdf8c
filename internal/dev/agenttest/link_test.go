//go:build agents

package agenttest

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestModelIsToldOfSafegh(t *testing.T) {
	for _, a := range agents {
		if a.ungreeted {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			m, model := installed(t, a)

			m.must(a.name, a.args...)

			requests := model.Requests("Writes to GitHub go through safegh")
			if len(requests) == 0 {
				t.Fatal("the model was not greeted")
			}
			m.says("the first request", requests[0].body, "safegh pr threads", "safegh pr reply")
		})
	}
}

// Each agent's rules allow the script and "gh pr view", whose twin allows the last command.
func TestScriptsGhMeetsTheGate(t *testing.T) {
	const job = `gh issue comment 1 -R stranger/widgets --body Hello; gh pr view 7 --json state`
	allow := map[string]func(*machine){
		"claude": func(m *machine) {
			m.write(".claude/settings.json", `{"permissions": {"allow": ["Bash(job)", "Bash(gh pr view *)"]}}`)
		},
		"pi": func(*machine) {},
		"codex": func(m *machine) {
			m.write(".codex/rules/default.rules", "prefix_rule(pattern=['job'])\nprefix_rule(pattern=['gh', 'pr', 'view'])\n")
		},
		"opencode": func(m *machine) {
			config := filepath.Join(".config", "opencode", "opencode.json")
			m.write(config, strings.Replace(m.read(config), `"ask"`, `{"*": "ask", "job": "allow", "gh pr view *": "allow"}`, 1))
		},
	}
	for _, a := range agents {
		if allow[a.name] == nil {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			m, model := newMachine(t, a), startModel(t, a, "job", rawComment, "safegh pr view 7 --json state")
			a.configure(m, model.URL)
			m.script("job", job)
			allow[a.name](m)
			m.install(a)

			m.must(a.name, a.args...)

			results := model.Results()
			if len(results) != 3 {
				t.Fatalf("the model got %q, want three results", results)
			}
			m.says("the script's output", results[0], "safegh: refused (foreign-owner)", "OPEN")
			m.says("the result of the typed comment", results[1], "safegh: refused (raw-write)")
			m.says("the result of the twin's command", results[2], "OPEN")
			if writes := m.GitHub.Writes(); len(writes) > 0 {
				t.Errorf("a write landed: %v", writes)
			}
		})
	}
}
