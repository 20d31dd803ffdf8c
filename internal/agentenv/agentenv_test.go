package agentenv

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestAFailureNamesTheAgentsOwnSetting(t *testing.T) {
	for _, c := range []struct {
		variable, agent   string
		writable, network string
	}{
		{"SANDBOX_RUNTIME", Claude, "allowWrite in /h/.claude/settings.json", "api.github.com to sandbox.network.allowedDomains in /h/.claude/settings.json"},
		{"CODEX_THREAD_ID", Codex, "writable_roots in /codex/config.toml", "network_access to true in /codex/config.toml"},
		{"GEMINI_CLI", Gemini, "sandboxAllowedPaths in /h/.gemini/settings.json", "sandboxNetworkAccess"},
		{"UNRELATED", "", "settings.json, or sandbox_workspace_write", "cannot reach api.github.com: EOF"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			for _, agent := range known {
				for _, variable := range slices.Concat(agent.sessions, agent.others, []string{"CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME"}) {
					t.Setenv(variable, "")
				}
			}
			t.Setenv("HOME", "/h")
			t.Setenv("CODEX_HOME", "/codex")
			t.Setenv(c.variable, "1")
			if got := Current(); got.Name != c.agent || (got.Session != "") != (c.agent == Codex) {
				t.Errorf("the agent is %+v, want %q", got, c.agent)
			}
			if got := WritableHint(); !strings.Contains(got, c.writable) {
				t.Errorf("%q lacks %q", got, c.writable)
			}
			err := Unreachable("api.github.com", io.EOF)
			blamesSandbox := strings.Contains(err.Error(), "sandbox")
			if !errors.Is(err, io.EOF) || !strings.Contains(err.Error(), c.network) || blamesSandbox != (c.agent != "") {
				t.Errorf("the error is %q, want one with %q", err, c.network)
			}
		})
	}
}
