package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/owners"
)

// An inquiry is a case, with the means to learn more of it. All of checking's I/O goes through it.
type inquiry struct {
	Case
	gate   *Gate
	sender credential
	// doubts says, for each REST number that was looked up, why it was not confirmed.
	doubts map[string]string
}

func (in *inquiry) resolver() *owners.Resolver {
	return in.gate.resolver(in.Write.Site, in.sender.authorization)
}

func learnUnseen(_ context.Context, in *inquiry) *decision.Decision {
	var values []string
	byValue := map[string]write.ID{}
	for _, id := range in.Write.IDs {
		if _, listed := byValue[id.Value]; !listed && !id.LongLived && !id.Literal {
			byValue[id.Value] = id
			values = append(values, id.Value)
		}
	}
	missing, err := in.gate.config.Store.Unseen(in.Write.Site, values, time.Now())
	if err != nil {
		return in.gate.badState(fmt.Errorf("the IDs that GitHub returned cannot be stored: %w", err))
	}
	for _, value := range missing {
		in.Unseen = append(in.Unseen, byValue[value])
	}
	return nil
}

// originOn returns the checkout's repository as a target, if it is on site.
func originOn(site login.Site, scope owners.Scope) (owners.Target, bool) {
	return owners.Target{Kind: owners.Repository, Key: scope.Origin.FullName()}, scope.Origin.Host == string(site)
}

// learnPlaces looks up the targets, and the checkout and the viewer where they matter, together.
func learnPlaces(ctx context.Context, in *inquiry) *decision.Decision {
	targets := in.Write.Targets()
	if len(targets) == 0 {
		return nil
	}
	if in.Write.ChangesAccount() {
		targets = append(targets, write.Viewer)
	}
	origin, onSite := originOn(in.Write.Site, in.Scope)
	if onSite {
		targets = append(targets, origin)
	}
	in.Facts = in.resolver().Facts(ctx, targets)
	if onSite {
		in.Scope.Live = new(in.Facts.Places[origin])
	}
	for _, place := range in.Facts.Places {
		if in.gate.config.Created.Has(nameKey(place.Name)) {
			in.Created = append(in.Created, place.Name)
		}
	}
	return nil
}

// learnBranchRules reads the rules of each branch on which a verdict can turn.
func learnBranchRules(ctx context.Context, in *inquiry) *decision.Decision {
	var branches []owners.Branch
	need := func(rule string, changes []changedBranch) {
		for _, change := range changes {
			if in.applies(rule, change.Repo) && !slices.Contains(branches, change.Branch) {
				branches = append(branches, change.Branch)
			}
		}
	}
	for _, a := range in.Write.Actions {
		need(decision.AdminAction, in.changed(a, a.Forced))
		need(decision.ProtectedBranch, in.changed(a, a.Pushed))
	}
	if len(branches) > 0 {
		in.Facts.Rules = in.resolver().Rules(ctx, branches)
	}
	return nil
}
