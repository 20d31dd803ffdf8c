package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

// An assumption is one thing that safegh takes to be true of GitHub. It has either check or needs.
type assumption struct {
	name  string
	claim string
	check func(*day) // returns if the claim held; it relies on no other check having run
	needs string     // what one account in one repository lacks to try it
}

func assumptions() []assumption { return slices.Concat(ofIDs, ofReviews, ofRules, ofUndo, beyondReach) }

var beyondReach = []assumption{
	{
		name:  "approval",
		claim: "An approval shows in reviewDecision, and undo can dismiss it.",
		needs: "a second account, since nobody can approve their own pull request",
	},
	{
		name:  "stranger",
		claim: "A person with no role has another authorAssociation, and their words are kept from edits and undo.",
		needs: "a second account",
	},
	{
		name:  "foreign-owner",
		claim: "A forged ID, a rename and a transfer all lead to the real owner.",
		needs: "a second repository",
	},
	{
		name:  "private-name",
		claim: "A private repository that a public text names is reported as private.",
		needs: "a second repository",
	},
	{
		name:  "app-token",
		claim: "An App has no viewerPermission, and cannot resolve a thread without write access to contents.",
		needs: "an App's token",
	},
	{
		name:  "copilot",
		claim: "A request for Copilot's review shows in the list of requests or in the timeline.",
		needs: "a review that your account would pay for",
	},
	{
		name:  "workflows",
		claim: "A queued workflow has a suite and no runs, and a failed job's log can be read.",
		needs: "a workflow, which this run does not add",
	},
	{
		name:  "limits",
		claim: "A rate limit says when to retry, and a write may land although it is answered with 5xx.",
		needs: "GitHub to be overloaded",
	},
}

type outcome int

const (
	cutShort   outcome = iota // by a failure or an interruption, which says nothing about the claim
	outOfReach                // with this account and this repository
	notHeld
	held
)

var outcomeWords = map[outcome]string{cutShort: "not tried", outOfReach: "not tried", notHeld: "not held", held: "held"}

// A finding is what came of trying an assumption.
type finding struct {
	outcome outcome
	detail  string
}

func (f finding) report(a assumption) string {
	text := fmt.Sprintf("%-9s  %s: %s\n", outcomeWords[f.outcome], a.name, a.claim)
	for line := range strings.Lines(strings.TrimSpace(f.detail)) {
		text += fmt.Sprintf("%11s%s\n", "", printable.Line(strings.TrimRight(line, "\r\n")))
	}
	return text
}

// stop ends a check at once, as testing's Fatalf ends a test.
func stop(o outcome, format string, args ...any) {
	panic(finding{outcome: o, detail: fmt.Sprintf(format, args...)})
}

// attempt runs steps that may call stop.
func attempt(steps func()) (found finding) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case finding:
			found = reason
		default: // a fault of this program, which must still clean up
			found = finding{outcome: cutShort, detail: fmt.Sprint("panic: ", reason)}
		}
	}()
	steps()
	return finding{outcome: held}
}

func (d *day) try(a assumption) finding {
	return attempt(func() {
		if a.check == nil {
			stop(outOfReach, "It needs %s.", a.needs)
		}
		d.startAfresh(a.name)
		a.check(d)
	})
}

func expect(what, got, want string) {
	if got != want {
		stop(notHeld, "%s is %q, and not %q.", what, got, want)
	}
}
