package broker

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
)

// A budget counts a broker's writes in the last hour. Each mutation of a request counts.
type budget struct {
	limit int

	mu    sync.Mutex
	spent []time.Time // oldest first
}

// newBudget starts from the journal, so that a restart gives a looping agent nothing.
func newBudget(limit int) *budget {
	b := &budget{limit: limit}
	for _, e := range lastHour(time.Now()) {
		wasSent := e.Outcome != journal.Refused && e.Outcome != journal.Warned
		if e.UID != nil && wasSent {
			b.spent = append(b.spent, slices.Repeat([]time.Time{e.Time}, max(e.Writes, 1))...)
		}
	}
	slices.SortFunc(b.spent, time.Time.Compare)
	return b
}

// lastHour returns at least the entries of the hour before now, however many refusals are among them.
func lastHour(now time.Time) []journal.Entry {
	for limit := 2_000; ; limit *= 4 {
		entries, _ := journal.Recent(limit) // a journal that cannot be used refuses every write anyway
		if len(entries) < limit || now.Sub(entries[limit-1].Time) > 2*time.Hour {
			return entries
		}
	}
}

// take reports whether there is room for n, and else when there will be, if ever.
func (b *budget) take(n int, now time.Time, spend bool) (ok bool, next time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent = slices.DeleteFunc(b.spent, func(t time.Time) bool { return now.Sub(t) >= time.Hour })
	switch over := len(b.spent) + n - b.limit; {
	case n > b.limit:
		return false, time.Time{}
	case over > 0:
		return false, b.spent[over-1].Add(time.Hour)
	case spend:
		b.spent = append(b.spent, slices.Repeat([]time.Time{now}, n)...)
	}
	return true, now
}

// check returns the rule write-budget. It counts a write that it lets through, if spend is set.
func (b *budget) check(spend bool) gate.Check {
	return gate.Check{Rule: func(c *gate.Case) []gate.Finding {
		ok, next := b.take(len(c.Write.Actions), time.Now(), spend && !c.DryRun)
		if ok {
			return nil
		}
		when := "It passes in smaller requests."
		if !next.IsZero() {
			when = fmt.Sprintf("There is room again in %s. Reads still work.", time.Until(next).Round(time.Second))
		}
		reason := fmt.Sprintf("%s would go past the broker's budget of %d writes an hour", c.Write.Name(), b.limit)
		grant := decision.ByGrant("The user can lift this rule for a while", "--rule", decision.WriteBudget)
		return c.Here(decision.Refuse(decision.WriteBudget, reason, when).Offer(grant))
	}}
}
