package checkup

import (
	"fmt"
	"os/exec"

	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/doctor"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/shellprefix"
)

const containCheck = "contain"

func checkContainment(caps policy.Caps, target install.Target) []doctor.Check {
	checks := []doctor.Check{checkMechanism(caps)}
	for _, a := range install.Agents() {
		if !a.CanContain() {
			continue
		}
		if prefix, found := a.ShellPrefix(target); found {
			checks = append(checks, checkPrefix(a, prefix))
			checks = append(checks, checkServers(a, prefix)...)
		} else if a.Present() {
			checks = append(checks, doctor.Note(containCheck, a.Title()+"'s shell lines do not run in safegh-run",
				"To have them do so: safegh install --contain"))
		}
	}
	return checks
}

func checkMechanism(caps policy.Caps) doctor.Check {
	if _, err := program.Sibling(install.Runner); err != nil {
		return doctor.Note(containCheck, "nothing caps a command: "+err.Error(), install.RunnerFix)
	}
	inForce, uncapped := contain.Describe(caps)
	if uncapped != "" {
		return doctor.Note(containCheck, "safegh-run uses "+inForce, uncapped)
	}
	return doctor.Pass(containCheck, "safegh-run uses "+inForce)
}

func checkServers(a install.Agent, prefix install.ShellPrefix) []doctor.Check {
	if !prefix.StopsServers || prefix.HiddenBy != "" {
		return nil
	}
	detail := a.Title() + " cannot start stdio MCP servers under the shell prefix in " + prefix.File
	fix := install.ServersFix
	if prefix.Renewable {
		fix = "Run: " + installCommand(a.Name, prefix.Project) + " --contain"
	}
	return []doctor.Check{doctor.Note(containCheck, detail, fix)}
}

func checkPrefix(a install.Agent, prefix install.ShellPrefix) doctor.Check {
	lines := a.Title() + "'s shell lines"
	if prefix.HiddenBy != "" {
		detail := fmt.Sprintf("%s sets its own %s, so %s do not run in safegh-run here",
			prefix.HiddenBy, shellprefix.Variable, lines)
		fix := "Remove that setting, or run: safegh install " + a.Name + " --contain --project"
		return doctor.Fail(containCheck, detail, fix)
	}
	_, err := exec.LookPath(prefix.Program)
	if err != nil && prefix.Program == install.Runner {
		detail := fmt.Sprintf("%s asks for safegh-run, which is not on PATH, so %s are not contained", prefix.File, lines)
		return doctor.Fail(containCheck, detail, "Put it on PATH. "+install.RunnerFix)
	}
	if err != nil {
		detail := fmt.Sprintf("%s names a safegh-run that is gone, so each of %s fails: %s",
			prefix.File, lines, prefix.Program)
		return doctor.Fail(containCheck, detail, "Run: "+installCommand(a.Name, prefix.Project)+" --contain")
	}
	return doctor.Pass(containCheck, lines+" run in safegh-run, by "+prefix.File)
}
