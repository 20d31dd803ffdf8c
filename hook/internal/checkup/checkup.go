// Package checkup lists doctor's checks, and holds those on the login, the owner and the agents.
package checkup

import (
	"context"
	"iter"

	"github.com/safegh/safegh/hook/internal/install"
	"github.com/safegh/safegh/hook/internal/rulebook"
	"github.com/safegh/safegh/internal/doctor"
)

// Examine runs all of doctor's checks.
func Examine(ctx context.Context) (iter.Seq[doctor.Check], error) {
	self, hook, err := install.Programs()
	if err != nil {
		return nil, err
	}
	agentChecks := func(ctx context.Context, p *doctor.Patient) []doctor.Check {
		target := install.Target{Program: self, Hook: hook, Checkout: p.Checkout}
		checks := append(checkAgents(ctx, target), checkContainment(p.Policy.Caps(), target)...)
		if p.Checkout != "" && !install.DeclinesRulebook(target) {
			checks = append(checks, rulebook.Examine(p.Checkout)...)
		}
		return checks
	}
	return doctor.Examine(ctx, self,
		doctor.CheckPrograms, doctor.CheckNames, doctor.CheckBroker, checkLogin, checkOwner, doctor.CheckPolicy,
		agentChecks), nil
}
