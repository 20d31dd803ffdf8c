package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestHookAndExplain(t *testing.T) {
	event := func(command string) string {
		return `printf %s '{"tool_name": "Bash", "tool_input": {"command": "` + command + `"}}' | `
	}
	scenario.Run(t, []scenario.Case{
		{
			Line: event("gh pr close 7") + "safegh hook claude && safegh log",
			Says: scenario.Says(`"permissionDecision":"deny"`, "safegh pr close 7", "refused\tclaude Bash\tgh pr close 7\traw-write"),
		},
		{Line: `test -z "$(` + event("gh pr view 7") + `safegh hook claude 2>&1)"`},
		{Line: `echo '{"toolName": "bash", "toolArgs": {"command": "git push -f"}}' | safegh hook copilot preToolUse`, Says: scenario.Says("refused (force-push)")},
		{Line: event("git push origin HEAD:release") + "safegh hook codex", Says: scenario.Says("refused (protected-branch)", "its rules on GitHub forbid")},
		{Line: event("git push origin HEAD:master") + "safegh hook codex", Omits: scenario.Says("refused")},
		{
			Name: "no gh and no state",
			Line: `s=$(command -v safegh); ` + event("gh pr close 7") + `PATH= XDG_STATE_HOME=/dev/null/x "$s" hook gemini`,
			Says: scenario.Says("refused (raw-write)"),
		},
		{Line: "safegh hook claude </dev/null", Says: scenario.Says("refused (hook-error)")},
		{Line: "safegh hook clod </dev/null", Code: 2, Says: scenario.Says(`"clod" is not one of the agents`)},
		{Line: `safegh explain 'echo gh pr close 7'`, Says: scenario.Says("echo gh pr close 7", "verdict: no opinion")},
		{Line: "safegh explain gh pr close 7", Code: 1, Says: scenario.Says("one argument, in quotes")},
		{Line: `safegh explain "$(printf 'timeout 5 gh pr close "\033[2J"')"`, Says: scenario.Says("  timeout 5 gh", "\n  gh pr close", "verdict: deny (raw-write)")},
	})
}
