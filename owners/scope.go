package owners

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
)

// A Scope is what may be written: whatever belongs to the checkout's owner,
// and what the policy allows besides. The zero value allows nothing.
type Scope struct {
	// Policy may be nil, for the defaults.
	Policy *Policy
	// Origin is the checkout's repository, and NoCheckout why there is none.
	Origin     Name
	NoCheckout error
	// Brokered is set for a broker, which takes no owner from a checkout.
	Brokered bool
	// Live is where GitHub says that Origin is now, and with what permission.
	// Without it, Origin is taken at its word.
	Live *Place
	// Viewer is the account that writes, as a [Viewer] target finds it. Without it,
	// "@me" in the policy opens nothing, and no pull request is the checkout's own.
	Viewer Place
	// Instead, if set, returns hints on how to write to Origin in place of a foreign repository.
	//
	// Deprecated: Add such ways on to the decision that [Scope.Judge] returns.
	Instead func(foreign Name) []string
}

// NewScope returns the scope of a checkout of origin, which may be empty, with these
// owners and repositories allowed besides. It reads neither the user's policy nor any grant.
func NewScope(origin Name, allowed ...Name) Scope {
	scope := Scope{Policy: new(Policy), Origin: origin}
	scope.Policy.Allow(allowed...)
	return scope
}

// The permissions on a checkout's repository that make it the account's own work.
// GitHub reports none for an App's token.
var workingPermissions = []string{"", "TRIAGE", "TRIAGE_PLUS", "MODERATE", "WRITE", "MAINTAIN", "ADMIN"}

// Owner returns the checkout's owner, and whether the checkout confers one. It does not behind
// a broker, or if its repository could not be looked up or can only be read.
func (s Scope) Owner() (Name, bool) {
	owner, whyNone := s.owner()
	return owner, whyNone == ""
}

func (s Scope) owner() (owner Name, whyNone string) {
	switch {
	case s.NoCheckout != nil:
		return Name{}, s.NoCheckout.Error()
	case s.Brokered:
		return Name{}, "a broker takes no owner from a checkout"
	case s.Live == nil && s.Origin.Owner == "":
		return Name{}, "no checkout is given"
	case s.Live == nil:
		return s.Origin.OwnerOnly(), ""
	case s.Live.Err != nil:
		return Name{}, fmt.Sprintf("the checkout's repository %s could not be looked up: %v", s.Origin, s.Live.Err)
	case !slices.Contains(workingPermissions, s.Live.permission):
		return Name{}, fmt.Sprintf("this account can only read the checkout's repository, %s", s.Live.Name)
	}
	return s.Live.Name.OwnerOnly(), ""
}

// Covers reports whether name may be written.
func (s Scope) Covers(name Name) bool {
	owner, _ := s.Owner()
	isViewers := s.Viewer.Name.Covers(name) && s.policy().AllowsViewer(name.Host)
	return owner.Covers(name) || s.policy().Allows(name) || isViewers
}

func (s Scope) policy() *Policy { return cmp.Or(s.Policy, new(Policy)) }

// Judge refuses a write to place unless the scope covers it, in which case it returns nil.
func (s Scope) Judge(place Place) *Decision {
	if place.Err != nil {
		return unknown(fmt.Sprintf("the owner of %s could not be established: %v", place, place.Err), place.Err)
	}
	if s.Covers(place.Name) {
		return nil
	}
	what := place.Name.String()
	if place.Target.Kind == Node && place.Type != "" {
		what += fmt.Sprintf(" (which holds the %s %s)", place.Type, place.Target.Key)
	}
	grant := decision.ByGrant("The user can allow it", place.Name.String())
	owner, whyNone := s.owner()
	lookupFailed := s.Live != nil && s.Live.Err != nil && !errors.Is(s.Live.Err, errNotFound)
	switch {
	case s.Viewer.Err != nil && s.policy().AllowsViewer(place.Name.Host) && !isForbidden(s.Viewer.Err):
		return unknown(fmt.Sprintf("the account that @me stands for could not be looked up: %v", s.Viewer.Err), s.Viewer.Err)
	case s.Brokered:
		reason := what + " is not among the targets that the broker allows"
		return decision.Refuse(decision.ForeignOwner, reason).Offer(grant).Offer(s.instead(place.Name)...)
	case s.NoCheckout != nil:
		reason := fmt.Sprintf("%s is not allowed, and there is no checkout to take an owner from: %s", what, whyNone)
		advice := "The same command passes in a checkout whose origin belongs to " + place.Name.Owner + "."
		return decision.Refuse(decision.NoCheckout, reason, advice).Offer(grant)
	case lookupFailed:
		return unknown(whyNone, s.Live.Err)
	case whyNone != "":
		return decision.Refuse(decision.ForeignOwner, what+" is not allowed, and "+whyNone).Offer(grant)
	}
	reason := fmt.Sprintf("%s is outside the checkout's owner, %s, and is not allowed", what, owner)
	refusal := decision.Refuse(decision.ForeignOwner, reason).Offer(grant)
	if place.Name.Repo == "" {
		return refusal
	}
	return refusal.Offer(s.instead(place.Name)...)
}

func (s Scope) instead(foreign Name) []decision.Way {
	if s.Instead == nil {
		return nil
	}
	return decision.Advise(s.Instead(foreign)...)
}

// unknown refuses a write whose owner is not known, with the way on that fits the cause.
func unknown(reason string, cause error) *Decision {
	refusal := decision.Refuse(decision.UnknownTarget, reason)
	const runAgain = "Nothing was sent, so the same command is safe to run again once "
	switch {
	case errors.Is(cause, errNotFound):
		return refusal.Offer(decision.Run("This shows the repository that the checkout works on", "safegh", "repo", "view"))
	case signOnOf(cause) != "":
		says := "The same command is refused until the user has authorised the token for single sign-on, at "
		return refusal.Offer(decision.Way{Says: says + signOnOf(cause)})
	case isForbidden(cause):
		return refusal.Offer(decision.Run("GitHub forbids this token the lookup, and waiting does not change that. "+
			"This shows the login and its scopes", "safegh", "auth", "status"))
	case errors.Is(cause, login.ErrNone):
		return refusal.Offer(decision.Way{Says: runAgain + "the user has logged in."})
	}
	return refusal.Offer(decision.Way{Says: runAgain + "GitHub answers."})
}
