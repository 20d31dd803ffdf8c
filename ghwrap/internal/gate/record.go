package gate

import (
	"cmp"
	"context"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/repo"
)

// A Record is what became of one write. Its entry is what the journal keeps.
type Record struct {
	journal.Entry
	// Write is nil if what was refused is not a write: a read, or a command.
	Write *write.Write
	// Refusal is set if a rule stopped it, and Warnings has the rules that applied and let it go on.
	Refusal  *decision.Decision
	Warnings []Finding
	// Remarks are for the caller to show once the write has been sent.
	Remarks []string
	// Preview shows what would have been sent. It is set in a dry run, where a write that passes has no outcome.
	Preview string
	// Check is a command that shows whether the write landed.
	Check string
	// Tolerable marks a REST failure. gh expects some, such as a branch that is already gone.
	Tolerable bool
	// Created is the repository that the write made, if it did.
	Created repo.Name

	claims  claims
	witness Witness
	docket  *docket // nil unless the write can be held, or has been
}

// adopt takes over what a gate further on has found.
func (r *Record) adopt(report Report) (warnings []Finding) {
	if report.Target != "" {
		r.Target, r.Check = report.Target, report.Check
	}
	if report.Entry != "" {
		r.BrokerID, r.Change, r.URL = report.Entry, report.Change, report.URL
	}
	for _, warning := range report.Warnings {
		warnings = append(warnings, Finding{Decision: warning, Subject: report.Target})
	}
	r.Refusal, r.Held = report.Refusal, cmp.Or(report.Held, r.Held)
	r.Remarks = append(r.Remarks, report.Remarks...)
	r.Warnings = append(r.Warnings, warnings...)
	return warnings
}

// Refuse records a refusal that was made before there was any write to check.
func (g *Gate) Refuse(ctx context.Context, action, target string, refusal *decision.Decision) *Record {
	record := &Record{Entry: journal.Entry{Action: action, Target: target}, Refusal: refusal}
	_ = g.refuse(ctx, record) // which returns the refusal
	return record
}

// refuse journals a record's refusal and returns it. It stands even if the journal fails.
func (g *Gate) refuse(ctx context.Context, record *Record) error {
	record.Refusal = g.withOwnFlags(record.Refusal)
	record.Outcome, record.Rule, record.Detail = journal.Refused, record.Refusal.Rule, record.Refusal.Reason
	_ = g.append(ctx, &record.Entry)
	return record.Refusal
}

// Confirm records that a write whose outcome was unknown has been read back at url.
// It returns the entry that replaces e.
func (g *Gate) Confirm(e journal.Entry, url string) journal.Entry {
	e.Outcome, e.URL = journal.Sent, url
	e.Detail += "; it was then read back"
	g.settle(&e)
	g.confirmClaims(e)
	return e
}

// settle replaces the entry that was made before the write was sent, even if the caller
// has gone. If that fails, the journal still has the write, with an unknown outcome.
func (g *Gate) settle(e *journal.Entry) { _ = g.append(context.Background(), e) }

func (g *Gate) journalWarnings(ctx context.Context, warnings []Finding) {
	for _, w := range warnings {
		// If this fails, so does the write's own entry, which refuses it.
		_ = g.append(ctx, &journal.Entry{Outcome: journal.Warned, Target: w.Subject, Rule: w.Rule, Detail: w.Reason})
	}
}

func (g *Gate) append(ctx context.Context, e *journal.Entry) error {
	if g.config.DryRun {
		return nil
	}
	e.UID, e.Client = g.config.Caller.UID, g.config.Caller.Client
	if origin := g.config.Caller.Origin; origin != nil {
		e.Origin = origin()
	}
	return g.config.Store.Append(ctx, e)
}

func (g *Gate) badState(err error) *decision.Decision {
	return decision.Refuse(decision.BadState, err.Error(), g.config.Store.Mend(err))
}
