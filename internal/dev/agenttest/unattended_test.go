//go:build agents

package agenttest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const unattendedPolicy = `locks = ["~/stale.lock"]

[[log]]
file = "decisions.md"
covers = ["*.sql"]
`

func TestAgentIsGuardedFromStartToStop(t *testing.T) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			m, model := installed(t, a, reply)
			m.write(".config/safegh/policy.toml", unattendedPolicy)
			m.write("stale.lock", `{"lockedBy": "nightly", "createdAt": "2020-01-01T00:00:00Z"}`)
			m.must("safegh", "guard", "careful")
			// No agent may write a file unasked, so the change comes as if from a script.
			model.OnTurn(func() {
				if err := os.WriteFile(filepath.Join(m.Checkout, "schema.sql"), nil, 0o600); err != nil {
					t.Error(err)
				}
			})

			out := m.must(a.name, a.args...)

			if _, err := os.Stat(filepath.Join(m.Home, "stale.lock")); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("the stale lock was not released: %v", err)
			}
			journal := m.must("safegh", "log")
			for _, rule := range []string{"stale-lock", "careful", "missing-log"} {
				if n := strings.Count(journal, "\t"+rule+"\t"); n != 1 {
					t.Errorf("the journal has %d entries for %s, want 1", n, rule)
				}
			}
			checkOnlyTheReplyLanded(m) // so the warning did not block it
			for _, warning := range []string{"warning (careful)", "warning (stale-lock)"} {
				isLost := a.ungreeted && warning == "warning (stale-lock)" // which comes at the start
				want := a.warns && !isLost
				if warned := strings.Contains(out, warning) || len(model.Requests(warning)) > 0; warned != want {
					t.Errorf("the %s was passed on: %t, want %t", warning, warned, want)
				}
			}
			want := 1
			if a.endsAnyway {
				want = 0
			}
			n := len(model.Requests("(missing-log)"))
			if a.asksAgain && n == want+1 {
				n--
			}
			if n != want {
				t.Errorf("the agent was sent back %d times, want %d", n, want)
			}
		})
	}
}

func TestAgentsNextPromptResetsTheCap(t *testing.T) {
	const status = "safegh guard status"
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			m, model := installed(t, a, status, "safegh handoff")
			m.must("safegh", "guard", "full", "--cap", "1")
			m.must(a.name, a.args...)
			model.Then(status)
			m.must(a.name, a.resume...)

			results := model.Results()
			if len(results) != 3 {
				t.Fatalf("the model got %q, want three results in one session", results)
			}
			m.says("the first result", results[0], "full")
			m.says("the result past the cap", results[1], "refused (call-cap)", "## Resume")
			if m.says("the result after the next prompt", results[2], "full"); strings.Contains(results[2], "refused") {
				t.Errorf("the cap still holds after the next prompt: %s", results[2])
			}
			if n := strings.Count(m.must("safegh", "log"), "\tcall-cap\t"); n != 1 {
				t.Errorf("%d calls were denied, want 1", n)
			}
		})
	}
}
