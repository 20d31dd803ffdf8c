package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
)

// foreignOwner finds a push to a GitHub owner that is neither the checkout's nor allowed.
func foreignOwner(c *call) *finding {
	for _, p := range c.pushes() {
		for _, name := range p.repos {
			isOwn := p.noOrigin == nil && p.origin.OwnerOnly().Covers(name)
			isOpenByName := name.Owner == "" || isOwn || c.policy.Allows(name)
			if isOpenByName || p.returnsToFork() || c.isOpenToViewer(p, name) {
				continue
			}
			return c.foreignPush(p, name).offer(decision.ByGrant("The user can allow it", name.String()))
		}
	}
	return nil
}

// foreignPush offers another remote only for a push that adds commits: there, a delete would lose other work.
func (c *call) foreignPush(p *push, name repo.Name) *finding {
	if p.noOrigin != nil {
		return found(fmt.Sprintf("git push would write to %s, which is not allowed, and %v", name, p.noOrigin))
	}
	f := found(fmt.Sprintf("git push would write to %s, outside the checkout's owner, %s", name, p.origin.OwnerOnly()))
	onlyAdds := !slices.ContainsFunc(p.updates, func(u update) bool { return u.delete || u.rewrite })
	if !onlyAdds || len(p.updates) == 0 || p.remoteWord.Text == "" {
		return f
	}
	if remote, to := c.writableRemote(p); remote != "" {
		f.mendedBy("This pushes to "+to.String()+" instead", p.remoteWord.Replace(printable.Command(remote)))
	}
	return f
}

// isOpenToViewer reports whether name is the login's own fork of the checkout, or its own and opened by "@me".
func (c *call) isOpenToViewer(p *push, name repo.Name) bool {
	return c.isViewers(name) && (c.policy.AllowsViewer(name.Host) || c.isForkOf(name, p.origin))
}

func (c *call) isViewers(name repo.Name) bool {
	if _, asked := c.viewers[name.Host]; !asked {
		c.viewers[name.Host] = c.lookups.Viewer(c.asking(), name.Host)
	}
	return name.Owner != "" && strings.EqualFold(name.Owner, c.viewers[name.Host])
}

// isForkOf goes by the name where GitHub does not say, as for a fork that the same line makes.
func (c *call) isForkOf(fork, origin repo.Name) bool {
	if facts := c.repository(fork); facts != nil {
		return origin.Repo != "" && slices.ContainsFunc(facts.ForkOf, origin.Covers)
	}
	return fork.Host == origin.Host && strings.EqualFold(fork.Repo, origin.Repo)
}

func (c *call) repository(name repo.Name) *Repository {
	if _, asked := c.repositories[name]; !asked {
		c.repositories[name] = c.lookups.Repository(c.asking(), name)
	}
	return c.repositories[name]
}

// writableRemote returns a remote that the login is known to have the right to push to, and that this
// rule leaves open: the checkout's own, or else the login's fork of it.
func (c *call) writableRemote(p *push) (remote string, to repo.Name) {
	for _, candidate := range p.Remotes() {
		names := p.PushRepos(candidate)
		if len(names) != 1 {
			continue
		}
		switch name := names[0]; {
		case name == p.origin && c.mayPush(name):
			return candidate, name
		case remote == "" && c.isViewers(name) && c.isForkOf(name, p.origin):
			remote, to = candidate, name
		}
	}
	return remote, to
}

func (c *call) mayPush(name repo.Name) bool {
	if c.isViewers(name) {
		return true
	}
	facts := c.repository(name)
	return facts != nil && facts.MayPush
}

// startAsking gives the questions about the login and its repositories one deadline together.
func (c *call) startAsking() context.Context {
	ctx, cancel := context.WithTimeout(c.ctx, rulesTimeout)
	context.AfterFunc(ctx, cancel)
	return ctx
}

// returnsToFork reports whether the push only sends a contributor's branch back to where `pr checkout` took it from.
func (p *push) returnsToFork() bool {
	return len(p.updates) > 0 && !slices.ContainsFunc(p.updates, func(u update) bool {
		fork, tracked := p.Config("branch."+u.from+".pushremote"), p.Config("branch."+u.from+".merge")
		sameRemote := fork != "" && slices.Equal(p.PushRepos(fork), p.repos)
		sameBranch := u.to != shell.Unknown && (u.to == u.from || "refs/heads/"+u.to == tracked)
		return !sameRemote || !sameBranch || u.delete || strings.HasPrefix(tracked, "refs/pull/")
	})
}
