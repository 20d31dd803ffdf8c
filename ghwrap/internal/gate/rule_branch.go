package gate

import (
	"errors"
	"fmt"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/owners"
)

// A changedBranch is a [write.BranchChange] whose branch has been found.
type changedBranch struct {
	owners.Branch
	how     write.Change
	through owners.Place // the target that led to it
}

// changed finds the branch of each of an action's changes. A tag is none, and an empty repository has none.
func (c *Case) changed(a write.Action, changes []write.BranchChange) (found []changedBranch) {
	for _, change := range changes {
		for _, target := range a.Targets {
			place := c.Facts.Places[target]
			branch := owners.Branch{Repo: place.Name, Name: change.Name}
			switch {
			case change.Name != "":
			case target.Head:
				branch = place.Head
			case target.Default:
				branch.Name = place.DefaultBranch
			default:
				branch.Name = place.Branch
			}
			if branch.Repo.Repo != "" && branch.Name != "" {
				found = append(found, changedBranch{Branch: branch, how: change.How, through: place})
			}
		}
	}
	return found
}

// forbids reports whether a branch's rules forbid the change. With an error, they may.
func (c *Case) forbids(change changedBranch) (bool, error) {
	rules, read := c.Facts.Rules[change.Branch]
	if !read {
		return false, errors.New("they were not asked for")
	}
	switch change.how {
	case write.Delete:
		return rules.Delete, rules.Err
	case write.Rewrite:
		return rules.Rewrite, rules.Err
	}
	return rules.Push, rules.Err
}

// protectedBranch refuses a whole write if one branch's rules forbid its part, or cannot be read.
func protectedBranch(c *Case) (found []Finding) {
	for _, a := range c.Write.Actions {
		for _, change := range c.changed(a, a.Pushed) {
			if !c.Applies(decision.ProtectedBranch, change.Repo) {
				continue
			}
			if reason := c.pushedPastRules(a, change); reason != "" {
				refusal := decision.Refuse(decision.ProtectedBranch, reason).Offer(branchWays(c.Write, change)...)
				found = append(found, On(change.Repo, refusal)...)
			}
		}
	}
	return found
}

var pushVerbs = map[write.Change]string{write.Advance: "push to", write.Rewrite: "rewrite", write.Delete: "delete"}

// pushedPastRules says how a change would break its branch's rules, or returns "".
func (c *Case) pushedPastRules(a write.Action, change changedBranch) string {
	actor := a.Name
	if c.Write.API == write.Git {
		actor = "git push" // without its list of refs
	}
	switch forbidden, err := c.forbids(change); {
	case forbidden:
		return fmt.Sprintf("%s would %s the branch %s, which its rules on GitHub forbid",
			actor, pushVerbs[change.how], change.Name)
	case err != nil:
		return fmt.Sprintf("%s would change the branch %s, whose rules could not be read: %v", actor, change.Name, err)
	}
	return ""
}

func branchWays(w *write.Write, change changedBranch) []decision.Way {
	unsent := "Nothing was sent."
	if w.API == write.Git {
		unsent = "No ref of this push was sent."
	}
	return []decision.Way{
		{Says: unsent + " Changes reach a protected branch from another branch, through a pull request."},
		decision.ByGrant("The user can lift this rule for a while", change.Repo.String(), "--rule", decision.ProtectedBranch),
	}
}
