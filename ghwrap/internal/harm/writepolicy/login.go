package writepolicy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/owners"
)

var whoAmI = owners.Question{Fields: "viewer{login}"}

// viewer returns the login of the account that the write would be sent as.
func viewer(c *gate.Case) (string, error) {
	var account struct{ Login string }
	if err := c.Facts.Answer(whoAmI, &account); err != nil {
		return "", err
	}
	if account.Login == "" {
		return "", errors.New("GitHub gave no login")
	}
	return account.Login, nil
}

func asksLogin(c *gate.Case) []owners.Question {
	if c.Scope.Policy.Login == "" {
		return nil
	}
	return []owners.Question{whoAmI}
}

// wrongLogin refuses a token that is not of the policy's login, or of which GitHub does not say whose it is.
// Behind a broker, the broker's policy and token are compared.
func wrongLogin(c *gate.Case) (found []gate.Finding) {
	p := c.Scope.Policy
	if p.Login == "" {
		return nil
	}
	login, err := viewer(c)
	if err == nil && p.AcceptsLogin(login, c.Token) {
		return nil
	}

	sender := "would be sent as " + login
	advice := fmt.Sprintf("It passes with a token of %s. An empty GH_TOKEN leaves gh with its stored login.", p.Login)
	switch {
	case err != nil:
		sender = fmt.Sprintf("would be sent by an account that is not known (%v)", err)
		advice = "It passes once GitHub says that the token is " + p.Login + "'s."
	case c.Scope.Brokered:
		advice = "The broker sends each write with its own token, which only its user can change."
	}
	reason := fmt.Sprintf("%s %s, and the policy's login is %s", c.Write.Name(), sender, p.Login)

	// A grant lifts the rule for one target, so each has a finding.
	listed := map[string]bool{}
	for _, a := range actsOf(c) {
		for _, s := range a.Spots {
			if key := strings.ToLower(s.Name.String()); !listed[key] {
				listed[key] = true
				refusal := decision.Refuse(decision.WrongLogin, reason, advice).Offer(grant(s.Name, decision.WrongLogin))
				found = append(found, gate.On(s.Name, refusal)...)
			}
		}
	}
	return found
}
