package checkout

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

// DefaultRepo returns the repository that gh acts on when none is named: the
// one from `gh repo set-default`, else the first of upstream, github, origin
// and the other remotes. Only remotes on one of hosts count.
func (c *Checkout) DefaultRepo(hosts []string) (repo.Name, error) {
	remotes := c.Remotes()
	rank := func(remote string) int {
		return slices.Index([]string{"origin", "github", "upstream"}, strings.ToLower(remote))
	}
	slices.SortFunc(remotes, func(a, b string) int { return cmp.Or(rank(b)-rank(a), strings.Compare(a, b)) })
	var first repo.Name
	for _, remote := range remotes {
		name, ok := c.Repo(remote)
		if !ok || !slices.Contains(hosts, name.Host) {
			continue
		}
		switch resolved := c.Config("remote." + remote + ".gh-resolved"); resolved {
		case "":
			first = cmp.Or(first, name)
		case "base":
			return name, nil
		default:
			return repo.Parse(resolved, name.Host)
		}
	}
	if first.Owner == "" {
		return first, errors.New("none of the checkout's remotes is on a GitHub host that gh knows")
	}
	return first, nil
}

// PullRequest returns how gh would name the current branch's pull request:
// by number if `gh pr checkout` recorded one, else as OWNER:BRANCH or BRANCH.
func (c *Checkout) PullRequest() (string, error) {
	if c.Branch == "" {
		return "", errors.New("HEAD is not on a branch")
	}
	merge := c.Config("branch." + c.Branch + ".merge")
	if number, ok := strings.CutPrefix(strings.TrimSuffix(merge, "/head"), "refs/pull/"); ok {
		if _, err := strconv.Atoi(number); err == nil {
			return number, nil
		}
	}
	branch := c.Branch
	if c.PushesUpstream() && merge != "" {
		branch = strings.TrimPrefix(merge, "refs/heads/")
	}
	if head, ok := c.Repo(c.PushRemote()); ok {
		return head.Owner + ":" + branch, nil
	}
	// The colon keeps a branch named like a number from being read as one.
	return ":" + branch, nil
}

// PushesUpstream reports whether a branch is pushed to the branch that it tracks, and not to one of its own name.
func (c *Checkout) PushesUpstream() bool {
	mode := c.Config("push.default")
	return mode == "upstream" || mode == "tracking"
}

// PushRemote is the remote, a name or a URL, that the current branch is set to push to.
func (c *Checkout) PushRemote() string {
	branch := "branch." + c.Branch
	return cmp.Or(c.Config(branch+".pushremote"), c.Config("remote.pushdefault"), c.Config(branch+".remote"))
}
