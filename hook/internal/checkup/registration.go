package checkup

import (
	"context"
	"slices"

	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/internal/doctor"
)

// checkRegistration says whether the agent runs the hook, and which of its files it ignores.
func checkRegistration(
	ctx context.Context, a install.Agent, target install.Target, installations []install.Installation,
) []doctor.Check {
	var checks []doctor.Check
	if len(installations) == 0 {
		checks = checkUnregistered(a, target)
	}
	skipped := a.Skipped(target)
	managedRuns := slices.ContainsFunc(installations, func(in install.Installation) bool {
		return in.Managed && in.Err == nil && len(in.Missing)+len(in.Obstacles) == 0
	})
	for _, in := range installations {
		if managedRuns && len(in.Obstacles) > 0 {
			detail := "the administrator's hook runs in place of the one in " + in.File + ": " + in.Obstacles[0].Problem
			checks = append(checks, doctor.Note(a.Name, detail, ""))
			continue
		}
		checks = append(checks, checkInstallation(ctx, a, in)...)
		skipped = slices.DeleteFunc(skipped, func(o install.Obstacle) bool {
			isItsError := in.Err != nil && o.Problem == in.Err.Error()
			return isItsError || slices.Contains(in.Obstacles, o)
		})
	}
	for _, o := range skipped {
		checks = append(checks, doctor.Fail(a.Name, o.Problem, o.Fix))
	}
	return checks
}

func checkUnregistered(a install.Agent, target install.Target) []doctor.Check {
	checks := []doctor.Check{doctor.Fail(a.Name, "the hook is not registered", "Run: safegh install "+a.Name)}
	for _, o := range a.Switches(target) {
		checks = append(checks, doctor.Fail(a.Name, "a hook of yours would not run: "+o.Problem, o.Fix))
	}
	return checks
}
