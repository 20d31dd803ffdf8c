package checkup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/internal/doctor"
)

func checkAgents(ctx context.Context, target install.Target) []doctor.Check {
	var checks []doctor.Check
	for _, a := range install.Agents() {
		if a.Present() {
			checks = append(checks, checkAgent(ctx, a, target)...)
		}
	}
	if len(checks) == 0 {
		return []doctor.Check{doctor.Note("agents", "none was found, by its settings folder or on PATH", "")}
	}
	return checks
}

func checkAgent(ctx context.Context, a install.Agent, target install.Target) []doctor.Check {
	installations := a.Installations(target)
	checks := checkRegistration(ctx, a, target, installations)
	if len(installations) == 0 {
		return checks
	}
	checks = append(checks, checkTwins(a, target)...)
	checks = append(checks, checkSandbox(a, target)...)
	checks = append(checks, checkLink(a, target, installations))
	if last, ok := agents.LastCall(a.Name); ok {
		detail := fmt.Sprintf("it last called the hook at %s, %s ago", last.Format(time.DateTime), age(last))
		return append(checks, doctor.Pass(a.Name, detail))
	}
	if !slices.ContainsFunc(installations, func(in install.Installation) bool { return in.Err == nil }) {
		return checks
	}
	return append(checks, doctor.Note(a.Name, "it has never called the hook",
		"Restart "+a.Title()+", trust the folder if it asks, and let it run one command. Then this shows the time."))
}

// checkTwins only notes an allow rule without a twin, which costs a prompt, and does so once for each file.
func checkTwins(a install.Agent, target install.Target) (checks []doctor.Check) {
	noted := map[string]bool{}
	for _, twin := range a.MissingTwins(target) {
		detail := fmt.Sprintf("a rule for gh in %s does not hold for safegh, which lacks %s", twin.Source, twin.Rule)
		fix := "Run: " + installCommand(a.Name, twin.Project)
		switch {
		case !twin.Allows:
			checks = append(checks, doctor.Fail(a.Name, detail, fix))
		case !noted[twin.Source]:
			noted[twin.Source] = true
			checks = append(checks, doctor.Note(a.Name, detail, fix))
		}
	}
	return checks
}

func checkInstallation(ctx context.Context, a install.Agent, in install.Installation) []doctor.Check {
	name, command := a.Name, installCommand(a.Name, in.Project)
	if in.Managed {
		command = a.ManagedCommand()
	}
	if in.Err != nil {
		return []doctor.Check{doctor.Fail(name, in.Err.Error(), "Correct that file, then run: "+command)}
	}
	checks := []doctor.Check{doctor.Pass(name, "registered in "+in.File)}
	if len(in.Missing) > 0 {
		detail := fmt.Sprintf("%s does not register the hook in full, for %s", in.File, strings.Join(in.Missing, ", "))
		checks[0] = doctor.Fail(name, detail, "Run: "+command)
	}
	for _, o := range in.Obstacles {
		checks = append(checks, doctor.Fail(name, "not trusted: "+o.Problem, o.Fix))
	}
	if len(in.Obstacles) == 0 {
		checks = append(checks, doctor.Pass(name, "trusted, as far as its settings show"))
	}
	if private := in.Private(); private != "" {
		fix := "Put safegh in a folder such as /usr/local/bin, then run: " + command
		checks = append(checks, doctor.Note(name, private, fix))
	}
	if err := in.Try(ctx); err != nil {
		return append(checks, doctor.Fail(name, err.Error(), "Run: "+command))
	}
	return append(checks, doctor.Pass(name, "a test event was denied"))
}

func installCommand(agent string, project bool) string {
	if project {
		return "safegh install " + agent + " --project"
	}
	return "safegh install " + agent
}

func age(t time.Time) string {
	since := max(time.Since(t), 0)
	if days := int(since.Hours() / 24); days > 1 {
		return fmt.Sprintf("%d days", days)
	}
	return since.Round(time.Second).String()
}
