package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/stack"
)

// A warning is worth less waiting than a refusal. These limits are for all the branches of a call together.
const (
	mergedTimeout    = time.Second
	maxMergedLookups = 3
)

// A pushedBranch is one on GitHub that a call adds commits to.
type pushedBranch struct {
	repo repo.Name
	name string
}

// pushAfterMerge warns of a push to a branch whose pull request has merged, so that its commits would go nowhere.
func pushAfterMerge(c *call) *finding {
	if c.isHint || len(c.pushes()) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, mergedTimeout)
	defer cancel()
	for _, branch := range c.pushedTopicBranches() {
		// protected-branch has just asked for these, so they tell at no cost whether GitHub can be reached.
		forbids, reachable := c.lookups.Protection(ctx, branch.repo, branch.name)
		if !reachable {
			return nil
		}
		if forbids.Delete { // it is meant to last
			continue
		}
		if pr := c.lookups.MergedPullRequest(ctx, branch.repo, branch.name); pr != nil {
			return mergedAlready(branch, pr)
		}
	}
	return nil
}

// pushedTopicBranches returns the first few branches that the call pushes to, but for long-lived ones.
func (c *call) pushedTopicBranches() (branches []pushedBranch) {
	for _, p := range c.pushes() {
		for _, name := range p.repos {
			for _, u := range p.updates {
				branch := pushedBranch{repo: name, name: u.to}
				isKnown := name.Repo != "" && !strings.Contains(u.to, shell.Unknown)
				if !isKnown || u.delete || stack.LongLived(u.to) || slices.Contains(branches, branch) {
					continue
				}
				if branches = append(branches, branch); len(branches) == maxMergedLookups {
					return branches
				}
			}
		}
	}
	return branches
}

func mergedAlready(branch pushedBranch, pr *stack.PullRequest) *finding {
	base := show(pr.BaseRefName)
	f := found(
		fmt.Sprintf("git push adds to the branch %s, whose pull request %s#%d has already merged",
			show(branch.name), pr.BaseRepository.NameWithOwner, pr.Number),
		fmt.Sprintf("These commits reach %s only through a new pull request, best from a new branch off %s.", base, base),
	)
	f.target, f.onlyWarns = branch.repo, true
	return f
}
