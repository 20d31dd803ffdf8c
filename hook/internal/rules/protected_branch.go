package rules

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
)

const (
	// usualBranches count as protected when the live rules cannot be read, as does the default branch.
	usualBranches = "main master develop"
	rulesTimeout  = 2 * time.Second // for all the branches of a call together
	maxLookups    = 20
)

// protectedBranch finds a push that a branch's rules forbid. GitHub lets an
// admin's push through with only a notice, and the agent has that admin's login.
func protectedBranch(c *call) *finding {
	if len(c.pushes()) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, rulesTimeout)
	defer cancel()
	type target struct {
		repo.Name
		update
	}
	checked := map[target]bool{}
	for _, p := range c.pushes() {
		for _, name := range p.repos {
			for _, u := range p.updates {
				if strings.Contains(u.to, shell.Unknown) || checked[target{name, u}] {
					continue
				}
				checked[target{name, u}] = true
				forbids, known := Protection{}, false
				if len(checked) <= maxLookups {
					forbids, known = c.lookups.Protection(ctx, name, u.to)
				}
				if f := p.forbidden(u, forbids, known); f != nil {
					f.target = name
					return f
				}
			}
		}
	}
	return nil
}

// forbidden judges one update by what is known of its branch's rules.
func (p *push) forbidden(u update, forbids Protection, known bool) *finding {
	verb, isForbidden := "push to", forbids.Push
	if u.delete {
		verb, isForbidden = "delete", forbids.Delete
	} else if u.rewrite {
		verb, isForbidden = "rewrite", forbids.Rewrite
	}
	var why string
	switch {
	case isForbidden:
		why = "which its rules on GitHub forbid"
	case !known && (oneOf(u.to, usualBranches) || p.isDefaultBranch(u.to)):
		why = "which counts as protected while its rules cannot be read from GitHub"
	default:
		return nil
	}
	const viaPullRequest = "git switch -c NEW-BRANCH && git push -u origin HEAD && safegh pr create --fill"
	return found(fmt.Sprintf("git push would %s the branch %s, %s", verb, show(u.to), why),
		"Changes reach it through a pull request: "+viaPullRequest).offer(liftRule(decision.ProtectedBranch))
}

func (p *push) isDefaultBranch(branch string) bool {
	remote := "refs/remotes/" + p.remote + "/"
	return p.refs()[remote+"HEAD"] == remote+branch
}
