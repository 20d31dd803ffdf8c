package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/owners"
)

// ownership is no-checkout, foreign-owner and unknown-target, of which the last yields to the others.
func ownership(c *Case) []Finding {
	var unknown []Finding
	for _, a := range c.Write.Actions {
		for _, refusal := range c.judgeAction(a) {
			switch {
			case refusal == nil:
			case refusal.Rule != decision.UnknownTarget:
				return c.Here(refusal)
			case unknown == nil:
				unknown = c.Here(refusal)
			}
		}
	}
	return unknown
}

// judgeAction returns a refusal, or nil, for each thing that a changes.
func (c *Case) judgeAction(a write.Action) []*decision.Decision {
	var judged []*decision.Decision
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
		judged = append(judged, c.judgeAccount(a.Name, a.Account))
	}
	for _, target := range a.Likely {
		if place := c.Facts.Places[target]; place.Name.Owner != "" {
			judged = append(judged, c.judgePlace(place))
		}
	}
	return judged
}

func (c *Case) judgeTarget(a write.Action, place owners.Place) *decision.Decision {
	viewer := c.Facts.Places[write.Viewer].Name
	isViewer := place.Err == nil && place.Name.Repo == "" && viewer.Covers(place.Name)
	switch {
	case strings.HasPrefix(place.Type, "Gist"):
		if refusal := c.judgeAccount(a.Name, policy.Gists); refusal != nil || isViewer {
			return refusal
		}
	case isViewer && a.Account != "" && !c.Scope.Covers(place.Name): // a new repository or fork in the account
		return c.judgeAccount(a.Name, a.Account)
	case slices.Contains(c.Created, place.Name):
		return nil
	}
	return c.judgePlace(place)
}

func (c *Case) judgePlace(place owners.Place) *decision.Decision {
	refusal := c.Scope.Judge(place)
	if refusal != nil && refusal.Rule == decision.ForeignOwner && c.Caller.Instead != nil {
		return refusal.Offer(c.Caller.Instead(c, place.Name)...)
	}
	return refusal
}

// judgeHead is for a write that changes a pull request's branch, which may be in somebody's fork.
func (c *Case) judgeHead(pullRequest owners.Place) *decision.Decision {
	head := pullRequest.Head
	refusal := c.Scope.Judge(owners.Place{
		Target: owners.Target{Kind: owners.Repository, Key: head.Repo.FullName()},
		Name:   head.Repo,
	})
	if refusal != nil {
		refusal.Reason = fmt.Sprintf("the head of %s is the branch %s of a fork: %s", pullRequest, head.Name, refusal.Reason)
	}
	return refusal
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
		Offer(decision.ByGrant("The user can allow them", "--account", kind))
}
