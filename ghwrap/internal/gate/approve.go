package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
)

// AnyIDs is for a write from the inbox. Its IDs were judged when it was held, and may have been seen days ago.
var AnyIDs = IDChecks{
	spelling: Check{Rule: func(*Case) []Finding { return nil }},
	seen:     Check{Rule: func(*Case) []Finding { return nil }},
}

// An Examination is what the checks and GitHub say at present of a write from the inbox.
type Examination struct {
	// Targets names all that the write would change, and About describes its issues and pull requests.
	Targets, About []string
	// Lifted has the refusals that an approval lifts.
	Lifted   []*decision.Decision
	Warnings []*decision.Decision
	// Refusal is set if an approval would not send it. Changed is set too if it never will, since its target has changed.
	Refusal *decision.Decision
	Changed bool
}

// Examine checks the write of [Config.Approved], and does not send it. The gate must be one for a dry run.
func (g *Gate) Examine(r *write.Request) Examination {
	record := g.check(r.HTTP.Context(), r.Write, credentialOf(r))
	defer g.settleClaims(record)
	found := record.docket.examine(r.HTTP.Context(), record)
	for _, warning := range record.Warnings {
		found.Warnings = append(found.Warnings, warning.Decision)
	}
	return found
}

// examine lifts only the rules that the item was held for, and only while its target is as it was.
func (d *docket) examine(ctx context.Context, record *Record) Examination {
	item := d.gate.config.Approved
	found := Examination{Targets: d.targetNames(), Refusal: record.Refusal}
	for _, refusal := range d.refusals {
		if slices.Contains(item.Rules, refusal.Rule) {
			found.Lifted = append(found.Lifted, refusal)
		} else if found.Refusal == nil {
			found.Refusal = decision.Refuse(refusal.Rule, refusal.Reason,
				"This rule did not apply when the write was held. Running its command again holds it for this rule too.")
		}
	}
	if record.Refusal != nil {
		return found
	}

	seen, err := d.observe(ctx)
	found.About = seen.about
	if err != nil {
		found.Refusal = decision.Refuse(decision.UnknownTarget, err.Error(), "It can be approved once GitHub answers.")
	} else if changes := changesBetween(item.State, seen.state); changes != "" {
		reason := fmt.Sprintf("the target of %s has changed since it was held: %s", item.ID, changes)
		found.Refusal = decision.Refuse(decision.ChangedTarget, reason,
			"Nothing was sent. Running its command again holds it afresh, for the target as it is.")
		found.Changed = true
	}
	return found
}

func changesBetween(before, after map[string]string) string {
	facts := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(facts)
	var changes []string
	for _, fact := range slices.Compact(facts) {
		if before[fact] != after[fact] {
			changes = append(changes, fmt.Sprintf("%s was %q and is %q", fact, before[fact], after[fact]))
		}
	}
	return strings.Join(changes, "; ")
}

// letThrough refuses an approved write, or else takes its item, which only one approver can do.
func (g *Gate) letThrough(ctx context.Context, record *Record) {
	item := g.config.Approved
	record.Held = item.ID
	if record.Refusal = record.docket.examine(ctx, record).Refusal; record.Refusal != nil {
		return
	}
	if err := inbox.Move(ctx, item.ID, inbox.Waiting, inbox.Answer{Status: inbox.Sending}); err != nil {
		record.Refusal = decision.Refuse(decision.BadState, err.Error(), "This command sent nothing.")
		return
	}
	record.claims = append(record.claims, func(settled *Record) {
		answer := settled.inboxAnswer()
		if settled.Outcome == journal.Refused || settled.Outcome == "" { // it never left
			answer = inbox.Answer{Status: inbox.Waiting}
		}
		// If this fails, the item's outcome is unknown, and it is still not sent again.
		_ = inbox.Move(context.WithoutCancel(ctx), item.ID, inbox.Sending, answer)
	})
}
