package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/printable"
)

// foreignOwner finds a push to a GitHub owner that is neither the checkout's nor allowed, by name alone.
func foreignOwner(c *call) *finding {
	for _, p := range c.pushes() {
		for _, name := range p.repos {
			isOwn := p.noOrigin == nil && p.origin.OwnerOnly().Covers(name)
			if name.Owner == "" || isOwn || c.policy.Allows(name) || p.returnsToFork() {
				continue
			}
			grant := "The user can allow it, at a terminal: " + printable.Command("safegh", "grant", name.String())
			if p.noOrigin != nil {
				return found(fmt.Sprintf("git push would write to %s, which is not allowed, and %v", name, p.noOrigin), grant)
			}
			return found(fmt.Sprintf("git push would write to %s, outside the checkout's owner, %s", name, p.origin.OwnerOnly()),
				fmt.Sprintf("This pushes the branch to %s instead: git push -u origin HEAD", p.origin), grant)
		}
	}
	return nil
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
