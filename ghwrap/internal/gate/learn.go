package gate

import (
	"context"
	"fmt"
	"maps"
	"net/http"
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

// A Source is where a check can learn more, with the write's own token.
type Source interface {
	// Ask adds the answers to the case's facts.
	Ask(ctx context.Context, questions ...owners.Question)
	// Client is for reads that no question can put.
	Client() *http.Client
}

func (in *inquiry) Ask(ctx context.Context, questions ...owners.Question) {
	maps.Copy(in.Facts.Answers, in.resolver().Facts(ctx, nil, questions...).Answers)
}

func (in *inquiry) Client() *http.Client {
	return in.Write.Site.Client(in.sender.authorization, in.gate.config.Lookups)
}

func (in *inquiry) resolver() *owners.Resolver {
	return in.gate.resolver(in.Write.Site, in.sender.authorization)
}

func learnUnseen(in *inquiry, counts func(write.ID) bool) *decision.Decision {
	var values []string
	byValue := map[string]write.ID{}
	for _, id := range in.Write.IDs {
		if _, listed := byValue[id.Value]; !listed && !id.LongLived && counts(id) {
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

// wanted returns what one lookup is to find out: the targets, the checkout and
// the viewer where they matter, and all that the checks ask.
func (in *inquiry) wanted() (targets []owners.Target, questions []owners.Question) {
	for _, check := range in.gate.config.Checks {
		if check.Asks != nil {
			questions = append(questions, check.Asks(&in.Case)...)
		}
	}
	if targets = in.Write.Targets(); len(targets) == 0 {
		return nil, questions
	}
	if in.Write.ChangesAccount() || in.Scope.Policy.AllowsViewer(string(in.Write.Site)) {
		targets = append(targets, write.Viewer)
	}
	if origin, onSite := originOn(in.Write.Site, in.Scope); onSite {
		targets = append(targets, origin)
	}
	return targets, questions
}

// learnPlaces makes that lookup.
func learnPlaces(ctx context.Context, in *inquiry) *decision.Decision {
	if in.Facts.Places != nil { // another check has had them looked up
		return nil
	}
	targets, questions := in.wanted()
	in.Facts = in.resolver().Facts(ctx, targets, questions...)
	if origin, onSite := originOn(in.Write.Site, in.Scope); onSite && len(targets) > 0 {
		in.Scope.Live = new(in.Facts.Places[origin])
	}
	in.Scope.Viewer = in.Facts.Places[write.Viewer]
	for _, place := range in.Facts.Places {
		if in.gate.config.Created.Has(nameKey(place.Name)) {
			in.Created = append(in.Created, place.Name)
		}
	}
	learnConversations(ctx, in)
	return nil
}

// A part that REST names takes a request or two of its own, so only this many of an action's are looked up.
const maxParts = 4

// learnConversations looks up whose conversations a write takes part in. It asks
// only about targets that have turned out foreign, so the usual write does not pay for it.
func learnConversations(ctx context.Context, in *inquiry) {
	var parts []owners.Target
	for _, a := range in.Write.Actions {
		if slices.ContainsFunc(a.Targets, in.isForeign) && len(a.Conversation.Parts) <= maxParts {
			parts = append(parts, a.Conversation.Parts...)
		}
	}
	if len(parts) > 0 {
		maps.Copy(in.Facts.Places, in.resolver().Facts(ctx, append(parts, write.Viewer)).Places)
		in.Scope.Viewer = in.Facts.Places[write.Viewer]
	}
}

func (c *Case) isForeign(target owners.Target) bool {
	name := c.Facts.Places[target].Name
	return name.Repo != "" && !c.Scope.Covers(name)
}

// learnBranchRules reads the rules of each branch on which a verdict can turn.
func learnBranchRules(ctx context.Context, in *inquiry) *decision.Decision {
	var branches []owners.Branch
	need := func(rule string, changes []changedBranch) {
		for _, change := range changes {
			if in.Applies(rule, change.Repo) && !slices.Contains(branches, change.Branch) {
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
