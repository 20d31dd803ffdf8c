//go:build agents

package agenttest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
)

const (
	codexConfig = ".codex/config.toml"
	codexHooks  = ".codex/hooks.json"

	codexSettings = `model = "scripted"
model_provider = "scripted"
sandbox_mode = "workspace-write"

[model_providers.scripted]
name = "scripted"
base_url = %q
wire_api = "responses"
`
)

// trustCodexHooks records what approving the hooks with /hooks would: a hash of
// each, under its position. It shares no code with safegh's own check of that
// record, so Codex and doctor each confirm the other.
func trustCodexHooks(m *machine) {
	var file struct {
		Hooks map[string][]struct{ Hooks []object }
	}
	check(m.t, json.Unmarshal([]byte(m.read(codexHooks)), &file))
	config := m.read(codexConfig)
	for written, event := range map[string]string{
		"PreToolUse": "pre_tool_use", "UserPromptSubmit": "user_prompt_submit", "SessionStart": "session_start", "Stop": "stop",
		"SessionEnd": "session_end",
	} {
		for i, group := range file.Hooks[written] {
			for j, handler := range group.Hooks {
				handler["async"] = false
				identity := object{"event_name": event, "hooks": list{handler}}
				key := fmt.Sprintf("%s:%s:%d:%d", filepath.Join(m.Home, codexHooks), event, i, j)
				config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = \"sha256:%x\"\n", key, sha256.Sum256([]byte(encode(identity))))
			}
		}
	}
	m.write(codexConfig, config)
}
