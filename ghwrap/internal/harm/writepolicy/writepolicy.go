// Package writepolicy holds the rules that the policy itself spells out: wrong-login, for
// the key login, and write-policy, for the [[writes]] entries.
package writepolicy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

const maxMessage = 500 // characters of an entry's message, which a checkout may have written

// Checks returns the two rules. The last hour's writes are counted in stateDir.
func Checks(stateDir string) []gate.Check {
	claim := func(ctx context.Context, c *gate.Case, _ gate.Source) gate.Claim {
		return writePolicy(ctx, c, c.Scope.Policy.Writes, tally{dir: stateDir})
	}
	return []gate.Check{
		LoginCheck(),
		{Claim: claim, Asks: asksWhoIsMe},
	}
}

// FloorCheck returns the check of write-policy for the floor's entries alone.
func FloorCheck(stateDir string) gate.Check {
	isOthers := func(entry policy.WriteRule) bool { return entry.File() != policy.FloorPath }
	claim := func(ctx context.Context, c *gate.Case, _ gate.Source) gate.Claim {
		entries := slices.DeleteFunc(slices.Clone(c.Scope.Policy.Writes), isOthers)
		if len(entries) == 0 {
			return gate.Claim{}
		}
		return writePolicy(ctx, c, entries, tally{dir: stateDir})
	}
	return gate.Check{Claim: claim, Asks: asksWhoIsMe}
}

// LoginCheck returns the check of wrong-login alone.
func LoginCheck() gate.Check { return gate.Check{Rule: wrongLogin, Asks: asksLogin} }

func asksWhoIsMe(c *gate.Case) []owners.Question {
	isMe := func(target policy.Target) bool { return target.Viewer }
	for _, entry := range c.Scope.Policy.Writes {
		if entry.Kinds.Overlaps(c.Write.Kinds()) && slices.ContainsFunc(entry.Repos, isMe) {
			return []owners.Question{whoAmI}
		}
	}
	return nil
}

// A match is an entry that is about the write.
type match struct {
	policy.WriteRule
	verdict decision.Verdict
	setIn   string // the file that gives it that verdict
	writes  int    // how many of the request's actions it is about
	// These are where its verdict is strictest.
	act  act
	spot spot
}

func (m match) counts() bool { return m.After > 0 }

// writePolicy returns the finding of the strictest entry that applies, and counts a write that goes on.
func writePolicy(ctx context.Context, c *gate.Case, entries []policy.WriteRule, counted tally) gate.Claim {
	now := time.Now()
	me, _ := viewer(c) // which is empty if it was not needed, or is unknown
	acts := actsOf(c)
	matches := matchesOf(c.Scope.Policy, entries, acts, me)

	var (
		earlier   []mark
		uncounted error
	)
	if !c.DryRun {
		// The lock is held until this write has been counted, so that no two commands take the same room.
		var unlock func()
		unlock, uncounted = counted.lock(ctx)
		defer unlock()
	}
	if uncounted == nil && slices.ContainsFunc(matches, match.counts) {
		earlier, uncounted = counted.lastHour(now)
	}

	found := strictest(matches, earlier, uncounted, me, now)
	isRefused := len(found) > 0 && *found[0].OwnVerdict < decision.Warn
	if isRefused || c.DryRun {
		return gate.Claim{Findings: found}
	}
	withdraw, err := counted.add(acts, now)
	if err != nil { // which matters only to an entry that counts
		return gate.Claim{Findings: strictest(matches, earlier, err, me, now)}
	}
	settle := func(record *gate.Record) {
		if record.Outcome != journal.Sent && record.Outcome != journal.Unknown {
			withdraw()
		}
	}
	return gate.Claim{Findings: found, Settle: settle}
}

// matchesOf returns the strictest first, and leaves out what is lifted.
func matchesOf(p *policy.Policy, entries []policy.WriteRule, acts []act, me string) (matches []match) {
	for _, entry := range entries {
		m := match{WriteRule: entry, verdict: decision.Allow}
		for _, a := range acts {
			spots := a.spotsUnder(entry, me)
			if len(spots) > 0 {
				m.writes++
			}
			for _, s := range spots {
				if verdict := p.WriteVerdict(entry, s.Name); verdict < m.verdict {
					m.verdict, m.act, m.spot = verdict, a, s
				}
			}
		}
		if m.verdict != decision.Allow {
			m.setIn = policy.WriteSource(p, entry, m.verdict)
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.verdict, b.verdict) })
	return matches
}

// strictest returns the finding of the first match that has no room for the write.
func strictest(matches []match, earlier []mark, uncounted error, me string, now time.Time) []gate.Finding {
	for _, m := range matches {
		limit := fmt.Sprintf("limits to %d an hour", m.After)
		switch sent := m.timesOf(earlier, me); {
		case !m.counts():
			return m.finding(restrictions[m.verdict])
		case uncounted != nil:
			return m.finding(limit+", and the writes so far cannot be counted", "What went wrong: "+uncounted.Error())
		case int64(m.writes) > m.After:
			return m.finding(limit, "It passes in smaller requests.")
		case int64(len(sent)+m.writes) > m.After:
			lastToExpire := sent[len(sent)+m.writes-int(m.After)-1]
			wait := lastToExpire.Add(time.Hour).Sub(now).Round(time.Second)
			return m.finding(limit, fmt.Sprintf("There is room again in %s.", wait))
		}
	}
	return nil
}

// timesOf returns when each of the writes that the entry is about was sent, oldest first.
func (m match) timesOf(earlier []mark, me string) (times []time.Time) {
	for _, write := range earlier {
		for _, a := range write.Acts {
			if len(a.spotsUnder(m.WriteRule, me)) > 0 {
				times = append(times, write.Time)
			}
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

var restrictions = map[decision.Verdict]string{
	decision.Deny: "forbids",
	decision.Ask:  "leaves to the user",
	decision.Warn: "warns of",
}

func (m match) finding(restriction string, advice ...string) []gate.Finding {
	subject := m.act.name
	if m.spot.Name.Owner != "" {
		subject += " on " + m.spot.String()
	}
	reason := fmt.Sprintf("%s is a kind of write (%s) that the policy %s", subject, m.act.Kinds&m.Kinds, restriction)
	if m.Message != "" {
		reason += ": " + printable.Excerpt(m.Message, maxMessage)
	}
	refusal := decision.Refuse(decision.WritePolicy, reason, append(advice, m.setBy())...)
	refusal = refusal.Offer(grant(m.spot.Name, decision.WritePolicy))
	found := gate.On(m.spot.Name, policy.Attribute(refusal, m.setIn))
	found[0].OwnVerdict = &m.verdict
	return found
}

func (m match) setBy() string {
	if m.File() == policy.FloorPath && m.setIn != policy.FloorPath {
		return m.setIn + " makes this rule stricter than it is in " + policy.FloorPath
	}
	return m.SetBy()
}

// grant lifts a rule for target, or everywhere for a write that has none.
func grant(target repo.Name, rule string) decision.Way {
	const says = "The user can lift this rule for a while"
	if target.Owner == "" {
		return decision.ByGrant(says, "--rule", rule)
	}
	return decision.ByGrant(says, target.String(), "--rule", rule)
}
