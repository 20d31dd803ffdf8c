package gate

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// Applies reports whether the policy leaves a rule on for target. An admin grant lifts two of them.
func (c *Case) Applies(rule string, target repo.Name) bool {
	return policy.VerdictWithAdmin(c.Scope.Policy, rule, target) != decision.Allow
}

// adminAction refuses the writes that package write's tables give an admin reason, and the deletion, renaming or
// forced update of a branch whose rules forbid that or cannot be read.
func adminAction(c *Case) (found []Finding) {
	add := func(a write.Action, place owners.Place, does string) {
		if does != "" && c.Applies(decision.AdminAction, place.Name) {
			refusal := decision.Refuse(decision.AdminAction, fmt.Sprintf("%s on %s %s", a.Name, place, does))
			found = append(found, On(place.Name, refusal.Offer(adminGrant(place.Name)))...)
		}
	}
	for _, a := range c.Write.Actions {
		for _, target := range a.Targets {
			if place := c.Facts.Places[target]; place.Name.Owner != "" {
				add(a, place, a.Admin)
			}
		}
		for _, change := range c.changed(a, a.Forced) {
			add(a, change.through, c.forcedPastRules(change))
		}
	}
	return found
}

// forcedPastRules says how a change would delete or rewrite a protected branch, or returns "".
func (c *Case) forcedPastRules(change changedBranch) string {
	verb := "rewrites"
	if change.how == write.Delete {
		verb = "deletes"
	}
	switch forbidden, err := c.forbids(change); {
	case forbidden:
		return fmt.Sprintf("%s the protected branch %s", verb, change.Name)
	case err != nil:
		return fmt.Sprintf("%s the branch %s, whose rules could not be read: %v", verb, change.Name, err)
	}
	return ""
}

// bypassFlag refuses a merge at once of a pull request that is blocked, is behind its base, must go through a merge
// queue, or whose state GitHub has not worked out in time. Enabling auto-merge and joining the queue pass.
func bypassFlag(c *Case) (found []Finding) {
	for _, a := range c.Write.Actions {
		for _, target := range a.Targets {
			place := c.Facts.Places[target]
			if !target.Merge || place.Obstacle == "" || !c.Applies(decision.BypassFlag, place.Name) {
				continue
			}
			reason := fmt.Sprintf("%s %s, and this would merge it at once", place, place.Obstacle)
			ways := append(mergeWays(place, a.MergeMethod, mergeFlags(c.Write)), adminGrant(place.Name))
			found = append(found, On(place.Name, decision.Refuse(decision.BypassFlag, reason).Offer(ways...))...)
		}
	}
	return found
}

// The flags of `pr merge`, with the GraphQL input and the REST field that each one sets.
var mergeInputs = []struct{ flag, input, field string }{
	{flag: "--subject", input: "commitHeadline", field: "commit_title"},
	{flag: "--body", input: "commitBody", field: "commit_message"},
	{flag: "--match-head-commit", input: "expectedHeadOid", field: "sha"},
	{flag: "--author-email", input: "authorEmail"},
}

// mergeFlags returns the flags that say what a lone merge says of its commit.
func mergeFlags(w *write.Write) (flags []string) {
	values := map[string]string{}
	if mutations := mutationsOf(w); len(mutations) == 1 {
		values = mutations[0].Inputs
	} else if w.API == write.REST {
		_ = write.EachValue(w.Body, func(key, value string, _ int) { values[key] = value }) // it may have no body
	}
	for _, in := range mergeInputs {
		if value := cmp.Or(values[in.input], values[in.field]); value != "" {
			flags = append(flags, in.flag, value)
		}
	}
	return flags
}

// mergeWays names the commands that merge a pull request by its branch's rules, and by the same method.
func mergeWays(place owners.Place, method string, commitFlags []string) []decision.Way {
	command := func(verb string, flags ...string) []string {
		return append([]string{"safegh", "pr", verb, strconv.Itoa(place.Number), "-R", place.Name.String()}, flags...)
	}
	method = strings.ToLower(method)
	if method != "squash" && method != "rebase" {
		method = "merge"
	}
	var ways []decision.Way
	if place.Obstacle == owners.Behind {
		ways = append(ways, decision.Run("This brings it up to date", command("update-branch")...))
	}
	merge := append(command("merge", "--auto", "--"+method), commitFlags...)
	auto := decision.Run("This merges it when it is ready", merge...)
	auto.Kind = decision.AutoMerge
	return append(ways, auto)
}

func adminGrant(name repo.Name) decision.Way {
	return decision.ByGrant("The user can allow it", name.String(), "--admin")
}
