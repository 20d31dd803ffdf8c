package checkup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/doctor"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

func lookUp(ctx context.Context, site login.Site, target owners.Target) owners.Place {
	token, err := site.Token(ctx)
	if err != nil {
		return owners.Place{Target: target, Err: err}
	}
	resolver := owners.NewResolver(site, site.Client("token "+token, login.Transport()))
	return resolver.Resolve(ctx, []owners.Target{target})[0]
}

func checkLogin(ctx context.Context, p *doctor.Patient) []doctor.Check {
	sites := login.Sites()
	if len(sites) == 0 {
		sites = []login.Site{repo.PublicHost}
	}
	var checks []doctor.Check
	for _, site := range sites {
		switch viewer := lookUp(ctx, site, owners.Target{Kind: owners.Viewer}); {
		case errors.Is(viewer.Err, login.ErrNone):
			checks = append(checks, doctor.Fail("login", "gh has no working token for "+string(site), loginFix(site)))
		case viewer.Err != nil:
			checks = append(checks, doctor.Fail("login", fmt.Sprintf("%s did not say whose token this is: %v", site, viewer.Err),
				"Check the network and any proxy. This shows what gh finds: gh auth status"))
		default:
			checks = append(checks, checkAccount(ctx, p.Policy, site, viewer.Name.Owner))
		}
	}
	return checks
}

// checkAccount holds the account whose token gh has against the policy's login. Behind a broker, its policy counts.
func checkAccount(ctx context.Context, p *policy.Policy, site login.Site, account string) doctor.Check {
	token, _ := site.Token(ctx) // which has just been used
	if connect.Socket() != "" || p.AcceptsLogin(account, token) {
		return doctor.Pass("login", account+" on "+string(site))
	}
	detail := fmt.Sprintf("the token for %s is %s's, and the policy's login is %s", site, account, p.Login)
	return doctor.Fail("login", detail, "Give gh a token of "+p.Login+", or change login in "+policy.LoginSource(p))
}

func loginFix(site login.Site) string { return "Log in: gh auth login --hostname " + string(site) }

func checkOwner(ctx context.Context, p *doctor.Patient) []doctor.Check {
	scope := owners.Scope{Policy: p.Policy, Origin: p.Origin, NoCheckout: p.NoOrigin}
	site := login.Site(p.Origin.Host)
	if connect.Socket() != "" {
		return []doctor.Check{doctor.Note("owner", "the broker's policy says what may be written, whatever the checkout", "")}
	}
	if scope.NoCheckout != nil {
		return []doctor.Check{doctor.Note("owner",
			"there is none here, so only what the policy allows can be written: "+scope.NoCheckout.Error(), "")}
	}
	// A token from the environment is not sent to a host that only the checkout names.
	if !slices.Contains(login.Sites(), site) {
		detail := fmt.Sprintf("gh is not logged in to %s, where the checkout's repository is", site)
		return []doctor.Check{doctor.Fail("owner", detail, loginFix(site))}
	}
	live := lookUp(ctx, site, owners.Target{Kind: owners.Repository, Key: scope.Origin.Owner + "/" + scope.Origin.Repo})
	if live.Err != nil {
		return []doctor.Check{doctor.Fail("owner", fmt.Sprintf("%s could not be looked up: %v", scope.Origin, live.Err),
			"Check the login, and the remote's address: git remote -v")}
	}
	scope.Live = &live
	if refusal := scope.Judge(live); refusal != nil {
		return []doctor.Check{doctor.Fail("owner", refusal.Reason, strings.Join(refusal.Hints, " "))}
	}
	detail := fmt.Sprintf("%s; the checkout's repository, %s, may be written", live.Name.Owner, live.Name)
	return []doctor.Check{doctor.Pass("owner", detail)}
}
