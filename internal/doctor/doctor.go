// Package doctor holds doctor's findings, and its checks on safegh's programs, broker and policy. Those on
// owners and agents are in hook/internal/checkup, since a shared package may import neither.
package doctor

import (
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/notify"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/repo"
)

// A Status says how a check came out.
type Status int

// The statuses. Only Failed is a failure: Warned is a risk, and Noted is worth knowing.
const (
	Failed Status = iota
	Warned
	Noted
	Passed
)

// A Check is one finding of doctor's. One that failed has a fix.
type Check struct {
	Status      Status
	Name        string
	Detail, Fix string
}

// Pass returns a check that passed.
func Pass(name, detail string) Check { return Check{Passed, name, detail, ""} }

// Note returns a check that found something worth knowing. fix may be empty.
func Note(name, detail, fix string) Check { return Check{Noted, name, detail, fix} }

// Fail returns a check that failed.
func Fail(name, detail, fix string) Check { return Check{Failed, name, detail, fix} }

// A Patient is what several checks need to know.
type Patient struct {
	Program  string // safegh's absolute path
	Checkout string // the root of the working tree around the current folder, if there is one
	Policy   *policy.Policy
	Origin   repo.Name // the repository around the current folder
	NoOrigin error     // why there is none

	badPolicy *decision.Decision
}

// An Examination checks one subject, and changes nothing.
type Examination func(context.Context, *Patient) []Check

// Examine runs examinations in order, on the safegh at self as it is set up in the current folder.
func Examine(ctx context.Context, self string, examinations ...Examination) iter.Seq[Check] {
	p := &Patient{Program: self}
	if c, err := checkout.Open(ctx, "."); err != nil {
		p.NoOrigin = err
	} else {
		p.Checkout = c.Root
		p.Origin, p.NoOrigin = c.Origin()
	}
	p.Policy, p.badPolicy = policy.Load(p.Checkout)
	return func(yield func(Check) bool) {
		for _, examine := range examinations {
			for _, check := range examine(ctx, p) {
				if !yield(check) {
					return
				}
			}
		}
	}
}

// CheckPrograms checks that safegh and gh can be run.
func CheckPrograms(ctx context.Context, p *Patient) []Check {
	return []Check{OnPath(p.Program), checkGh(ctx)}
}

// OnPath checks that safegh can be run as hints and allow rules spell it.
func OnPath(self string) Check {
	found, err := exec.LookPath("safegh")
	switch {
	case err != nil:
		return Fail("safegh", "safegh is not on PATH, and agents will call it by name", "Add "+filepath.Dir(self)+" to PATH.")
	case found != self:
		return Note("safegh", fmt.Sprintf("this is %s, but PATH leads to %s", self, found), "")
	}
	return Pass("safegh", self)
}

func checkGh(ctx context.Context) Check {
	gh, err := program.DescribeGh(ctx)
	if err != nil {
		return Fail("gh", err.Error(), "Install the GitHub CLI, "+program.OldestGh+" or later: https://cli.github.com")
	}
	return Pass("gh", gh)
}

// CheckPolicy checks that the policy can be read.
func CheckPolicy(_ context.Context, p *Patient) []Check {
	check := Pass("policy", policy.Path())
	if p.badPolicy != nil {
		check = Fail("policy", p.badPolicy.Reason, "Correct that file. Until then every write is refused.")
	} else if _, err := os.Stat(policy.Path()); err != nil {
		check.Detail = "the defaults, since there is no " + policy.Path()
		if policy.HasFloor(p.Policy) {
			check.Detail = "the floor and " + check.Detail
		}
	}
	checks := []Check{check}
	if p.badPolicy == nil {
		checks = append(checks, checkPreset(p.Policy))
		checks = append(checks, checkSources(p.Policy)...)
		checks = append(checks, checkNotifiers(p.Policy)...)
	}
	for _, note := range p.Policy.Notes {
		checks = append(checks, Note("policy", note, ""))
	}
	return checks
}

// checkSources says which file each verdict comes from, and what the floor overrides.
func checkSources(p *policy.Policy) (checks []Check) {
	if policy.HasFloor(p) {
		checks = append(checks, Pass("floor", policy.FloorPath))
	}
	for _, setting := range policy.Settings(p) {
		checks = append(checks, Pass("rules", setting))
	}
	for _, note := range policy.Overridden(p) {
		checks = append(checks, Note("floor", note, ""))
	}
	return checks
}

// checkNotifiers looks for each program of notify, since a write is held in silence if one cannot start.
func checkNotifiers(p *policy.Policy) (checks []Check) {
	for _, command := range policy.Notifiers(p) {
		if err := notify.Find(command[0]); err != nil {
			checks = append(checks, Fail("notify", "nobody is told of held writes: "+err.Error(),
				`Install that program, or correct notify in the policy. Each argument is an item: ["notify-send", "safegh"]`))
		}
	}
	return checks
}

func checkPreset(p *policy.Policy) Check {
	preset, _ := p.Preset()
	switch {
	case connect.Socket() != "":
		return Note("preset", string(preset)+" for the hook; writes follow the broker's own preset",
			"The broker's user sets that with: safegh install --preset standard")
	case preset == policy.Standard:
		return Pass("preset", string(preset)+", from "+policy.PresetSource(p))
	}
	return Note("preset", policy.BasicOnlyWarns+". To have them refused: safegh install --preset standard", "")
}
