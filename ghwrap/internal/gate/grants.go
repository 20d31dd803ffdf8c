package gate

import (
	"slices"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
)

// A need is a target that would have to be granted for a write to pass.
type need struct {
	policy.Target
	admin bool // it would then be stopped as an admin action
}

// withGrants returns the refusal with the grants that meet all of needs: the narrowest, and one that lasts.
func withGrants(refusal *decision.Decision, needs []need) *decision.Decision {
	at := slices.IndexFunc(refusal.Ways, func(way decision.Way) bool { return way.Kind == decision.Grant })
	if at < 0 || len(needs) == 0 || len(needs) > maxNamedTargets {
		return refusal
	}
	admin := slices.ContainsFunc(needs, func(n need) bool { return n.admin })
	var narrow, lasting []string
	for _, n := range needs {
		if admin { // which goes with no less than a repository
			n.Number = 0
		}
		narrow = appendNew(narrow, n.String())
		if refusal.Rule == decision.NoCheckout { // as from a folder above that owner's checkouts
			n.Name = n.OwnerOnly()
		}
		lasting = appendNew(lasting, n.Name.String())
	}
	grants := []decision.Way{decision.ByGrant("The user can allow it", narrow...), lastingGrant(lasting...)}
	if admin { // which is not to be held for good
		grants = []decision.Way{decision.ByGrant("The user can allow it", append(narrow, "--admin")...)}
	}
	return refusal.WithWays(slices.Concat(refusal.Ways[:at], grants, refusal.Ways[at+1:])...)
}

func lastingGrant(args ...string) decision.Way {
	return decision.ByGrant("The user can allow such writes for good", append(args, "--always")...)
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
