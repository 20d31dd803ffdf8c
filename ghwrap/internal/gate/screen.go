package gate

import (
	"context"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/owners"
)

// Screen returns the refusal that a comment with this body would meet for its text, or nil.
// It lets a command that makes many writes look ahead. Each write is still checked when it is sent.
func (g *Gate) Screen(body, token string) *decision.Decision {
	texts := []write.Text{{Field: "body", Value: body, Form: write.Message}}
	c := &Case{Write: &write.Write{Texts: texts}, Caller: g.config.Caller, Token: token}
	if len(badBody(c)) == 0 {
		return nil // without reading the policy
	}
	record := &Record{}
	if c.Scope, record.Refusal = g.config.Scope(); record.Refusal == nil {
		if refusal := record.weigh(c.Scope.Policy, badBody(c)); refusal != nil {
			refusal.Verdict = c.Scope.Policy.Verdict(decision.BadBody, c.Scope.Origin)
		}
	}
	return record.Refusal
}

// ScreenEach returns the first of a write's actions that one of checks would refuse, and why. It lets a
// command that will send them one by one look ahead, with one lookup, or none if the checks ask nothing.
func (g *Gate) ScreenEach(
	ctx context.Context, checks []Check, w write.Write, token string,
) (int, *decision.Decision) {
	sender := credential{authorization: "token " + token, token: token}
	in := &inquiry{gate: g, sender: sender, Case: Case{Write: &w, Caller: g.config.Caller, Token: token}}
	in.Scope, _ = g.config.Scope() // a broken policy refuses each write
	var questions []owners.Question
	for _, check := range checks {
		questions = append(questions, check.Asks(&in.Case)...)
	}
	if len(questions) == 0 {
		return 0, nil
	}
	in.Facts = in.resolver().Facts(ctx, w.Targets(), questions...)
	for i, action := range w.Actions {
		w.Actions = []write.Action{action}
		record := new(Record)
		if in.run(ctx, checks, record); record.Refusal != nil {
			return i, record.Refusal
		}
	}
	return 0, nil
}

// ScreenScope returns the refusal that a write would meet for its owner or from one of checks. It stores nothing.
func (g *Gate) ScreenScope(ctx context.Context, checks []Check, w *write.Write, token string) *decision.Decision {
	sender := credential{authorization: "token " + token, token: token}
	in := &inquiry{gate: g, sender: sender, Case: Case{Write: w, Caller: g.config.Caller, Token: token, DryRun: true}}
	record := new(Record)
	in.Scope, record.Refusal = g.config.Scope()
	in.run(ctx, append([]Check{{Rule: ownership, learn: learnPlaces}}, checks...), record)
	return record.Refusal
}
