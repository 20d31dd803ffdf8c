package hook

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/shellprefix"
)

const containCheck = "contain"

func checkContainment(_ context.Context, p *patient) []Check {
	inForce, uncapped := contain.Describe(p.scope.Policy.Caps())
	mechanism := Check{Passed, containCheck, "safegh-run uses " + inForce, uncapped}
	if _, err := program.Sibling(runner); err != nil {
		mechanism = noted(containCheck, "nothing caps a command: "+err.Error(), runnerFix)
	} else if uncapped != "" {
		mechanism.Status = Noted
	}
	if prefix, found := agents.FindShellPrefix(p.target); found {
		return []Check{mechanism, checkPrefix(prefix)}
	}
	if claude, _ := agents.Find("claude"); claude.Present() {
		return []Check{mechanism, noted(containCheck, "Claude Code's shell lines do not run in safegh-run", "To have them do so: safegh install --contain")}
	}
	return []Check{mechanism}
}

func checkPrefix(prefix agents.ShellPrefix) Check {
	if prefix.HiddenBy != "" {
		return failed(containCheck, fmt.Sprintf("%s sets its own %s, so Claude Code's shell lines do not run in safegh-run here", prefix.HiddenBy, shellprefix.Variable),
			"Remove that setting, or run: safegh install claude --contain --project")
	}
	if _, err := exec.LookPath(prefix.Program); err != nil {
		return failed(containCheck, fmt.Sprintf("%s names a safegh-run that is gone, so each of Claude Code's shell lines fails: %s", prefix.File, prefix.Program),
			"Run: "+installCommand("claude", prefix.Project)+" --contain")
	}
	return passed(containCheck, "Claude Code's shell lines run in safegh-run, by "+prefix.File)
}
