package checkup

import (
	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/internal/doctor"
)

func checkSandbox(a install.Agent, target install.Target) (checks []doctor.Check) {
	faults, inUse := a.SandboxFaults(target)
	for _, fault := range faults {
		checks = append(checks, doctor.Fail(a.Name, fault.Problem, fault.Fix))
	}
	if inUse && len(faults) == 0 {
		return []doctor.Check{doctor.Pass(a.Name, "its sandbox can write the state folder, and nothing that is trusted")}
	}
	return checks
}
