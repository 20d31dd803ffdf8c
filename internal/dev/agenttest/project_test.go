//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAColleagueWithoutSafeghIsToldAndCanWork(t *testing.T) {
	for _, a := range agents {
		if a.name != "claude" && a.name != "opencode" { // the others must first be told to trust the checkout
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			m, model := newMachine(t, a), startModel(t, a, "echo still working")
			a.configure(m, model.URL)
			check(t, os.WriteFile(filepath.Join(m.Checkout, "opencode.json"), []byte(`{"permission":{"bash":"allow"}}`), 0o600))
			m.must("safegh", "install", "--project", "--contain", "--no-rulebook", a.name)
			for _, name := range []string{"safegh", "safegh-hook"} {
				check(t, os.Remove(filepath.Join(m.bin, name)))
			}
			m.must(a.name, a.args...)
			if len(model.Requests("safegh is not on PATH")) == 0 {
				t.Error("the model was not told")
			}
			m.says("the command's result", strings.Join(model.Results(), "\n"), "still working")
		})
	}
}
