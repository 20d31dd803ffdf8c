//go:build agents

package agenttest

import (
	"slices"
	"testing"
)

func TestAgentReadsTheRulebook(t *testing.T) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			m, model := installed(t, a)
			m.must("safegh", "install", "--project", a.name)
			m.must(a.name, slices.Concat(a.trustArgs, a.args)...)
			if len(model.Requests("what ends the work early")) == 0 {
				t.Error("the model was not shown AGENTS.md")
			}
			// Codex lists skills without their descriptions for a model that it does not know.
			if len(model.Requests("Check the factual claims in a text"))+len(model.Requests("- fact-check: (file:")) == 0 {
				t.Error("the model was not shown the skill")
			}
		})
	}
}

func TestFactCheckOnlyReads(t *testing.T) {
	t.Run("claude", func(t *testing.T) {
		m, model := installed(t, agents[0])
		m.must("safegh", "install", "--project", "claude")
		m.must("claude", "--permission-mode", "default", "-p", "/fact-check The cache holds 64 widgets.")
		requests := model.Requests("Memory and the text itself are not sources")
		if len(requests) == 0 {
			t.Fatal("the skill did not run")
		}
		for _, r := range requests {
			m.says("the skill's request", r.body, "The cache holds 64 widgets.")
			for _, tool := range r.tools {
				if !slices.Contains([]string{"Read", "Grep", "Glob", "WebFetch", "WebSearch"}, tool) {
					t.Errorf("the skill is offered %s", tool)
				}
			}
		}
	})
}
