package review

import (
	"fmt"
	"time"
)

// A head this new may have checks to come. It covers the time from commit to push, and then [checksGrace].
const freshHead = time.Minute

// A checkTrouble is one way in which checks are not green.
type checkTrouble struct {
	kind, one, many string // the last two follow "check" and "checks"
	has             func(Check) bool
	action, verb    string
}

var failingChecks = []checkTrouble{
	{
		kind: "failing", one: "is failing", many: "are failing", action: "see why", verb: "failures",
		has: func(c Check) bool { return c.State == Failed && !wasStopped(c) && !awaitsApproval(c) },
	},
	{
		kind: "cancelled", one: "was cancelled", many: "were cancelled", action: "see what to rerun", verb: "failures",
		has: wasStopped,
	},
}

var awaitedChecks = []checkTrouble{
	{
		kind: "unapproved", one: "awaits approval", many: "await approval",
		action: "once a maintainer has approved the run, wait", verb: "wait", has: awaitsApproval,
	},
	{
		kind: "unreported", one: "has not reported", many: "have not reported", action: "wait", verb: "wait",
		has: isUnreported,
	},
	{
		kind: "pending", one: "is pending", many: "are pending", action: "wait", verb: "wait",
		has: func(c Check) bool { return c.State == Pending && !isUnreported(c) && !awaitsApproval(c) },
	},
}

func wasStopped(c Check) bool     { return c.Outcome == outcomeCancelled }
func awaitsApproval(c Check) bool { return c.Outcome == outcomeAwaitingApproval }
func isUnreported(c Check) bool   { return c.Outcome == outcomeUnreported }

// unstartedChecks covers the moment after a push, when GitHub has no check to show and so calls it clean.
func (d *Digest) unstartedChecks() []Blocker {
	isFresh := time.Since(d.committedAt).Abs() < freshHead
	if len(d.Checks) > 0 || !isFresh {
		return nil
	}
	return []Blocker{{
		Kind: "unstarted-checks", What: "its head is under a minute old, and checks may not have started", weight: doubt,
		Action: "wait", Command: d.command("wait"),
	}}
}

func (d *Digest) checkBlockers(troubles []checkTrouble) (all []Blocker) {
	for _, trouble := range troubles {
		checks := filter(d.Checks, trouble.has)
		if len(checks) == 0 {
			continue
		}
		b := Blocker{Kind: trouble.kind + "-checks", Action: trouble.action, Command: d.command(trouble.verb)}
		b.What = several(len(checks), "check "+trouble.one, "checks "+trouble.many)
		if required := len(filter(checks, func(c Check) bool { return c.Required })); required > 0 {
			b.What += fmt.Sprintf(" (%d required)", required)
			b.weight = refusal
		}
		all = append(all, b)
	}
	return all
}
