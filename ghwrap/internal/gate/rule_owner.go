package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// An objection is the refusal of one thing that an action changes, with the grant that would lift it, if one would.
type objection struct {
	*decision.Decision
	need need
}

// ownership is no-checkout, foreign-owner and unknown-target, of which the last comes after the others.
func ownership(c *Case) []Finding {
	var (
		foreign *decision.Decision
		unknown []Finding
		needs   []need
	)
	for _, a := range c.Write.Actions {
		for _, found := range c.judgeAction(a) {
			switch {
			case found.Decision == nil:
			case found.Rule == decision.UnknownTarget:
				unknown = append(unknown, c.Here(found.Decision)...)
			default:
				foreign = cmp.Or(foreign, found.Decision)
				if len(needs) <= maxNamedTargets && !slices.Contains(needs, found.need) {
					needs = append(needs, found.need)
				}
			}
		}
	}
	if foreign == nil {
		return unknown
	}
	return append(c.Here(c.withInstead(withGrants(foreign, needs), needs[0].Name)), unknown...)
}

func (c *Case) withInstead(refusal *decision.Decision, foreign repo.Name) *decision.Decision {
	if refusal.Rule != decision.ForeignOwner || c.Caller.Instead == nil {
		return refusal
	}
	return refusal.Offer(c.Caller.Instead(c, foreign)...)
}

// judgeAction returns an objection, which may be empty, for each thing that a changes.
func (c *Case) judgeAction(a write.Action) []objection {
	var judged []objection
	for _, target := range a.Targets {
		place := c.Facts.Places[target]
		// A type with no path to an owner is no target, so another must be.
		if place.Err != nil || place.Name.Owner != "" {
			judged = append(judged, c.judgeTarget(a, place))
		}
		if place.Err == nil && target.Head {
			judged = append(judged, c.judgeHead(place))
		}
	}
	if len(judged) == 0 {
		judged = append(judged, objection{Decision: c.judgeAccount(a.Name, a.Account)})
	}
	for _, target := range a.Likely {
		if place := c.Facts.Places[target]; place.Name.Owner != "" {
			judged = append(judged, c.judgePlace(a, place))
		}
	}
	return judged
}

func (c *Case) judgeTarget(a write.Action, place owners.Place) objection {
	isViewer := place.Err == nil && place.Name.Repo == "" && c.Scope.Viewer.Name.Covers(place.Name)
	switch {
	case strings.HasPrefix(place.Type, "Gist"):
		if refusal := c.judgeAccount(a.Name, policy.Gists); refusal != nil || isViewer {
			return objection{Decision: refusal}
		}
	case isViewer && a.Account != "" && !c.Scope.Covers(place.Name): // a new repository or fork in the account
		return objection{Decision: c.judgeAccount(a.Name, a.Account)}
	case slices.Contains(c.Created, place.Name):
		return objection{}
	}
	return c.judgePlace(a, place)
}

func (c *Case) judgePlace(a write.Action, place owners.Place) objection {
	refusal := c.Scope.Judge(c.asKnownToCaller(place))
	if refusal == nil || place.Err != nil {
		return objection{Decision: refusal}
	}
	stands := c.standingOf(a, place)
	if stands.open {
		return objection{}
	}
	if stands.remark != "" {
		refusal.Reason += "; " + stands.remark
	}
	return objection{Decision: refusal, need: need{
		Target: policy.Target{Name: place.Name, Number: stands.number},
		admin:  a.Admin != "" && c.Applies(decision.AdminAction, place.Name),
	}}
}

// asKnownToCaller takes out of a place the node ID that a refusal would name, if the caller never saw it.
func (c *Case) asKnownToCaller(place owners.Place) owners.Place {
	if place.Target.Kind == owners.Node && c.Caller.TypesNoIDs != nil && c.Caller.TypesNoIDs() {
		place.Target.Key, place.Type = "the write's target", ""
	}
	return place
}

// judgeHead is for a write that changes a pull request's branch, which may be in somebody's fork.
func (c *Case) judgeHead(pullRequest owners.Place) objection {
	head := pullRequest.Head
	refusal := c.Scope.Judge(owners.Place{
		Target: owners.Target{Kind: owners.Repository, Key: head.Repo.FullName()},
		Name:   head.Repo,
	})
	if refusal != nil {
		refusal.Reason = fmt.Sprintf("the head of %s is the branch %s of a fork: %s", pullRequest, head.Name, refusal.Reason)
	}
	return objection{Decision: refusal, need: need{Target: policy.Target{Name: head.Repo}}}
}

func (c *Case) judgeAccount(action, kind string) *decision.Decision {
	switch {
	case kind == "":
		return decision.Refuse(decision.UnknownTarget, action+" names nothing whose owner can be established",
			"safegh sends a write only to a repository, to an owner, or to a kind of account data that is allowed. "+
				"The user can send this one with gh.")
	case c.Scope.Policy.AllowsAccount(kind):
		return nil
	}
	reason := fmt.Sprintf("%s writes to the account's %s, which are not allowed", action, kind)
	return decision.Refuse(decision.UnknownTarget, reason).
		Offer(decision.ByGrant("The user can allow them", "--account", kind), lastingGrant("--account", kind))
}
