package rules

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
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
					return f.offer(c.viaPullRequest(p, name), liftRule(decision.ProtectedBranch))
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
	case !known && (wordlist.OneOf(u.to, usualBranches) || p.isDefaultBranch(u.to)):
		why = "which counts as protected while its rules cannot be read from GitHub"
	default:
		return nil
	}
	return found(fmt.Sprintf("git push would %s the branch %s, %s", verb, show(u.to), why))
}

// viaPullRequest words the way round. Its push goes where the refused one went, unless the login may not push there.
func (c *call) viaPullRequest(p *push, name repo.Name) decision.Way {
	const way = "Changes reach it through a pull request"
	remote := p.remote
	if facts := c.repository(name); facts != nil && !facts.MayPush {
		remote, _ = c.writableRemote(p)
	}
	switch {
	case remote == "":
		return decision.Way{Says: way + " from a fork, since the login may not push to " + name.String() + "."}
	case !p.inPlace || strings.Contains(remote, shell.Unknown):
		return decision.Way{Says: way + " from another branch."}
	}
	push := printable.Command("git", "push", "-u", remote, "HEAD")
	return decision.Way{Says: way + ": git switch -c NEW-BRANCH && " + push + " && safegh pr create --fill"}
}

func (p *push) isDefaultBranch(branch string) bool {
	remote := "refs/remotes/" + p.remote + "/"
	return p.refs()[remote+"HEAD"] == remote+branch
}
