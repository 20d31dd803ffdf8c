package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// A Check is a rule, and the step that learns what the rule needs.
type Check struct {
	Rule Rule
	// Asks, if set, returns what the rule needs to know. Its questions go with the lookup of the owners.
	Asks func(*Case) []owners.Question
	// Learn, if set, is for the rare question that depends on an earlier answer.
	Learn func(context.Context, *Case, Source)
	// Expects, if set, adds questions to the lookup of [Gate.Expect], and returns what takes their answers.
	Expects func(scope owners.Scope, ids []string) ([]owners.Question, func(owners.Facts))
	// Claim stands in place of Rule for a check that keeps something of a write, and so has to
	// learn what became of it. It is called only if no earlier check has refused.
	Claim func(context.Context, *Case, Source) Claim

	// learn adds to the case, or returns why the write cannot be judged.
	learn func(context.Context, *inquiry) *decision.Decision
	// advise finds the ways on that take a lookup. It is called only once the rule has refused.
	advise func(context.Context, *inquiry) []decision.Way
}

// An IDChecks says how a door has the IDs in a write judged.
type IDChecks struct{ spelling, seen Check }

var (
	// NoLiteralIDs refuses an ID that is typed into a mutation's text, and wants the others seen.
	NoLiteralIDs = IDChecks{
		spelling: Check{Rule: literalID, advise: idWays},
		seen:     mustBeSeen(func(id write.ID) bool { return !id.Literal }),
	}
	// SeenIDs wants each ID seen, wherever it stands. Published scripts put what they have read into the text.
	SeenIDs = IDChecks{
		spelling: Check{Rule: func(*Case) []Finding { return nil }},
		seen:     mustBeSeen(func(write.ID) bool { return true }),
	}
)

// mustBeSeen returns the check of unseen-id, for the IDs that count.
func mustBeSeen(counts func(write.ID) bool) Check {
	learn := func(ctx context.Context, in *inquiry) *decision.Decision { return learnUnconfirmed(ctx, in, counts) }
	return Check{Rule: unseenID, learn: learn, advise: idWays}
}

// Standard returns the gate's checks in their order, with the door's choice of checks on IDs.
// A door's own come before all but the first.
func Standard(ids IDChecks, own ...Check) []Check {
	return slices.Concat([]Check{{Rule: badRequest}}, own, []Check{
		ids.spelling,
		{Rule: badBody},
		ids.seen,
	}, onTargets())
}

// onTargets returns the checks that turn on what the write would change.
func onTargets() []Check {
	return []Check{
		{Rule: ownership, learn: learnPlaces},
		{Rule: adminAction, learn: learnBranchRules},
		{Rule: bypassFlag},
		{Rule: protectedBranch},
	}
}

// A credential is what a request would be sent with.
type credential struct {
	authorization string // as the API takes it
	token         string
}

func credentialOf(r *write.Request) credential {
	if _, token, ok := r.HTTP.BasicAuth(); ok { // git's form, which the API need not take
		return credential{authorization: "token " + token, token: token}
	}
	authorization := r.HTTP.Header.Get("Authorization")
	_, token, _ := strings.Cut(authorization, " ")
	return credential{authorization: authorization, token: token}
}

// check judges a write. It sends nothing but lookups, and stores nothing but the checks' claims.
func (g *Gate) check(ctx context.Context, w *write.Write, sender credential) *Record {
	in := &inquiry{gate: g, sender: sender, Case: Case{Write: w, Caller: g.config.Caller, Token: sender.token}}
	in.DryRun = g.config.DryRun
	record := &Record{Entry: journal.Entry{Action: w.Name(), Kinds: w.Kinds()}, Write: w, witness: noWitness{}}
	if len(w.Actions) > 1 {
		record.Writes = len(w.Actions)
	}

	in.Scope, record.Refusal = g.config.Scope()
	record.docket = g.newDocket(in)
	in.run(ctx, g.config.Checks, record)
	record.Target, record.Check = in.subject(), landedCheck(&in.Case)
	return record
}

// run applies checks in order, until the record has a refusal.
func (in *inquiry) run(ctx context.Context, checks []Check, record *Record) {
	for _, check := range checks {
		if record.Refusal == nil && check.learn != nil {
			record.Refusal = check.learn(ctx, in)
		}
		if record.Refusal != nil {
			return
		}
		if check.Learn != nil {
			check.Learn(ctx, &in.Case, in)
		}
		first := record.weigh(in.Scope.Policy, in.apply(ctx, check, record))
		if first != nil && check.advise != nil {
			_ = first.Offer(check.advise(ctx, in)...) // which changes it in place
		}
	}
}

// apply returns what a check finds, and leaves its claim, if it makes one, with the record.
func (in *inquiry) apply(ctx context.Context, check Check, record *Record) []Finding {
	if check.Claim == nil {
		return check.Rule(&in.Case)
	}
	claim := check.Claim(ctx, &in.Case, in)
	if claim.Settle != nil {
		record.claims = append(record.claims, claim.Settle)
	}
	if claim.Witness != nil {
		record.witness = claim.Witness
	}
	return claim.Findings
}

// weigh gives each finding the policy's verdict, and returns the first that refuses. It stops at one that
// the record's docket does not take. Without a docket nobody can be asked, so ask is deny.
func (r *Record) weigh(p *policy.Policy, findings []Finding) (first *decision.Decision) {
	for _, found := range findings {
		if found.Decision == nil {
			r.Remarks = append(r.Remarks, found.remark)
			continue
		}
		verdict := policy.VerdictWithAdmin(p, found.Rule, found.Target)
		if found.OwnVerdict != nil {
			verdict = *found.OwnVerdict
		} else {
			found.Decision = policy.Attribute(found.Decision, policy.SourceOf(p, found.Rule, verdict))
		}
		switch {
		case found.Quiet || verdict == decision.Warn:
			found.Decision = &decision.Decision{Verdict: decision.Warn, Rule: found.Rule, Reason: found.Reason}
			found.ByPreset = !found.Quiet && p.WarnsByPreset(found.Rule)
			r.Warnings = append(r.Warnings, found)
		case verdict == decision.Allow:
		case r.docket.takes(verdict, found.Decision, len(r.Warnings)):
			first = cmp.Or(first, found.Decision)
		default:
			r.Refusal = found.Decision
			return cmp.Or(first, found.Decision)
		}
	}
	return first
}

// Enforce gives the policy's verdict to a rule of the caller's own, which a write to target
// has met. It journals a warning, and leaves a refusal to [Gate.Refuse].
func (g *Gate) Enforce(ctx context.Context, target repo.Name, found *decision.Decision) *Record {
	scope, broken := g.config.Scope()
	record := &Record{Refusal: broken}
	if broken == nil {
		_ = record.weigh(scope.Policy, On(target, found)) // the record has the refusal
		g.journalWarnings(ctx, record.Warnings)
	}
	return record
}
