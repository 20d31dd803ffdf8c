// Package doctor checks safegh's set-up. The checks on agents are in hook/internal/checkup, since
// only packages below hook may read what is known of agents, and are given to [Examine].
package doctor

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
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

	scope     owners.Scope
	badPolicy *decision.Decision
}

// An Examination checks one subject, and changes nothing.
type Examination func(context.Context, *Patient) []Check

// Examine checks the safegh at self as it is set up in the current folder, and then runs more.
func Examine(ctx context.Context, self string, more ...Examination) iter.Seq[Check] {
	p := &Patient{Program: self}
	if c, err := checkout.Open(ctx, "."); err != nil {
		p.scope.NoCheckout = err
	} else {
		p.Checkout = c.Root
		p.scope.Origin, p.scope.NoCheckout = c.Origin()
	}
	p.Policy, p.badPolicy = policy.Load(p.Checkout)
	p.scope.Policy = p.Policy
	examinations := append([]Examination{checkPrograms, checkBroker, checkLogin, checkOwner, checkPolicy}, more...)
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

func checkPrograms(ctx context.Context, p *Patient) []Check {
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

func lookUp(ctx context.Context, site login.Site, target owners.Target) owners.Place {
	token, err := site.Token(ctx)
	if err != nil {
		return owners.Place{Target: target, Err: err}
	}
	resolver := owners.NewResolver(site, site.Client("token "+token, login.Transport()))
	return resolver.Resolve(ctx, []owners.Target{target})[0]
}

func checkLogin(ctx context.Context, _ *Patient) []Check {
	sites := login.Sites()
	if len(sites) == 0 {
		sites = []login.Site{repo.PublicHost}
	}
	var checks []Check
	for _, site := range sites {
		switch viewer := lookUp(ctx, site, owners.Target{Kind: owners.Viewer}); {
		case errors.Is(viewer.Err, login.ErrNone):
			checks = append(checks, Fail("login", "gh has no working token for "+string(site), loginFix(site)))
		case viewer.Err != nil:
			checks = append(checks, Fail("login", fmt.Sprintf("%s did not say whose token this is: %v", site, viewer.Err),
				"Check the network and any proxy. This shows what gh finds: gh auth status"))
		default:
			checks = append(checks, Pass("login", viewer.Name.Owner+" on "+string(site)))
		}
	}
	return checks
}

func loginFix(site login.Site) string { return "Log in: gh auth login --hostname " + string(site) }

func checkOwner(ctx context.Context, p *Patient) []Check {
	scope, site := p.scope, login.Site(p.scope.Origin.Host)
	if connect.Socket() != "" {
		return []Check{Note("owner", "the broker's policy says what may be written, whatever the checkout", "")}
	}
	if scope.NoCheckout != nil {
		return []Check{Note("owner",
			"there is none here, so only what the policy allows can be written: "+scope.NoCheckout.Error(), "")}
	}
	// A token from the environment is not sent to a host that only the checkout names.
	if !slices.Contains(login.Sites(), site) {
		detail := fmt.Sprintf("gh is not logged in to %s, where the checkout's repository is", site)
		return []Check{Fail("owner", detail, loginFix(site))}
	}
	live := lookUp(ctx, site, owners.Target{Kind: owners.Repository, Key: scope.Origin.Owner + "/" + scope.Origin.Repo})
	if live.Err != nil {
		return []Check{Fail("owner", fmt.Sprintf("%s could not be looked up: %v", scope.Origin, live.Err),
			"Check the login, and the remote's address: git remote -v")}
	}
	scope.Live = &live
	if refusal := scope.Judge(live); refusal != nil {
		return []Check{Fail("owner", refusal.Reason, strings.Join(refusal.Hints, " "))}
	}
	detail := fmt.Sprintf("%s; the checkout's repository, %s, may be written", live.Name.Owner, live.Name)
	return []Check{Pass("owner", detail)}
}

func checkPolicy(_ context.Context, p *Patient) []Check {
	check := Pass("policy", policy.Path())
	if p.badPolicy != nil {
		check = Fail("policy", p.badPolicy.Reason, "Correct that file. Until then every write is refused.")
	} else if _, err := os.Stat(policy.Path()); err != nil {
		check.Detail = "the defaults, since there is no " + policy.Path()
	}
	checks := []Check{check}
	for _, note := range p.Policy.Notes {
		checks = append(checks, Note("policy", note, ""))
	}
	return checks
}
