// Package merging holds the rules broken-stack and failing-checks, which judge merges and the deletion of branches.
package merging

import (
	"fmt"
	"strconv"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// Checks returns the package's checks, in their order.
func Checks() []gate.Check {
	return []gate.Check{
		{Rule: deletedBase, Asks: askOfDeleted, Learn: learnOfDeleted},
		{Rule: mergedBase, Asks: askOfBases, Learn: learnProtection},
		{Rule: failingChecks, Asks: askOfChecks, Learn: learnQueues},
	}
}

// merges returns the actions that merge a pull request, at once or later, unless the policy has the rule off.
func merges(c *gate.Case, rule string) (actions []write.Action) {
	for _, a := range c.Write.Actions {
		isMerge := a.Deed.Verb == write.Merge || a.Deed.Verb == write.AutoMerge
		if isMerge && a.Deed.About != (owners.Subject{}) && isOn(c, rule) {
			actions = append(actions, a)
		}
	}
	return actions
}

// isOn reports whether a rule applies anywhere. A grant for one repository is weighed later.
func isOn(c *gate.Case, rule string) bool { return c.Applies(rule, repo.Name{}) }

// ofPullRequest asks for fields of the pull request that an action merges.
func ofPullRequest(a write.Action, fields string) owners.Question {
	return owners.Question{About: a.Deed.About, Fields: "...on PullRequest{" + fields + "}"}
}

// refuse returns a rule's finding, whose last way on is the user's.
func refuse(rule string, home repo.Name, reason string, ways ...decision.Way) []gate.Finding {
	grant := decision.ByGrant("The user can lift this rule for a while", home.String(), "--rule", rule)
	return gate.On(home, decision.Refuse(rule, reason).Offer(ways...).Offer(grant))
}

// unread returns the finding for a fact that GitHub did not give. A write to what it does not find fails by itself.
func unread(rule string, home repo.Name, what string, err error) []gate.Finding {
	if owners.IsNotFound(err) {
		return nil
	}
	return refuse(rule, home, fmt.Sprintf("%s could not be read: %v", what, err))
}

// onPullRequest spells a safegh pr command that works from any folder.
func onPullRequest(verb string, home repo.Name, number int, flags ...string) string {
	words := []string{"safegh", "pr", verb, strconv.Itoa(number), "-R", home.String()}
	return printable.Command(append(words, flags...)...)
}
