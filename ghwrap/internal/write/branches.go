package write

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/safegh/safegh/graphql"
)

// branchOf reads a ref's name, with or without refs/ and heads/. A tag or a note is no branch.
func branchOf(ref string) (branch string, ok bool) {
	short, qualified := strings.CutPrefix(ref, "refs/")
	if branch, ok := strings.CutPrefix(short, "heads/"); ok {
		return branch, true
	}
	return ref, !qualified && !strings.HasPrefix(ref, "tags/")
}

// moveRef notes that a changes a ref directly. ref is empty if the target is the ref.
func (a *Action) moveRef(ref string, how Change) {
	branch, ok := branchOf(ref)
	switch {
	case !ok:
	case how == Advance:
		a.Pushed = append(a.Pushed, BranchChange{Name: branch, How: how})
	default:
		a.Forced = append(a.Forced, BranchChange{Name: branch, How: how})
	}
}

// commitTo notes that a adds a commit to each of these branches.
func (a *Action) commitTo(names ...string) {
	for _, name := range names {
		branch, _ := branchOf(name) // only a branch can be meant
		a.Pushed = append(a.Pushed, BranchChange{Name: branch, How: Advance})
	}
}

// findBranches gives a the branches that the call changes, and has its target's lookup ask for what they need.
func (c *restCall) findBranches(a *Action) {
	mergesAtOnce := c.is("*/repo/pulls/*/merge") || (c.is("*/repo/pulls/*/merge-async") && c.isSet("bypass_rules"))
	switch {
	case c.is("*/repo/git/refs/*/**"):
		a.moveRef(strings.Join(c.rest[2:], "/"), c.refChange())
	case c.is("*/repo/branches/*/**/rename"):
		a.Forced = []BranchChange{{Name: strings.Join(c.rest[1:len(c.rest)-1], "/"), How: Delete}}
	case c.is("POST/repo/merges"):
		a.commitTo(c.fields["base"]...)
	case c.is("POST/repo/code-scanning/alerts/*/autofix/commits"):
		a.commitTo(c.fields["target_ref"]...)
	case c.is(commitRoutes):
		a.commitTo(c.fields["branch"]...)
		if !c.surelyNames("branch") {
			a.Targets[0].Default = true
			a.commitTo("")
		}
	case c.is("*/repo/pulls/*/update-branch"):
		a.Targets[0].Head, a.Targets[0].PullRequest = true, c.pullRequest()
		a.commitTo("")
	case mergesAtOnce:
		a.Targets[0].Merge, a.Targets[0].PullRequest = true, c.pullRequest()
		a.MergeMethod = cmp.Or(c.fields["merge_method"]...)
	}
}

func (c *restCall) refChange() Change {
	switch {
	case c.is("DELETE/**"):
		return Delete
	case c.isSet("force"):
		return Rewrite
	}
	return Advance
}

// pullRequest returns the number in the path, or 0, which GitHub does not find.
func (c *restCall) pullRequest() int {
	number, _ := strconv.Atoi(c.rest[1])
	return number
}

// findMutatedBranches gives a the branches that m changes.
func findMutatedBranches(a *Action, m graphql.Mutation) {
	switch m.Name {
	case "deleteRef":
		a.moveRef("", Delete)
	case "updateRef", "updateRefs":
		for _, update := range refUpdates(m) {
			a.moveRef(update.name, update.how)
		}
	case "createCommitOnBranch":
		a.commitTo(valuesOf(m, "branchName")...)
		if m.Value("id") != "" {
			a.commitTo("")
		}
	case "mergeBranch":
		a.commitTo(valuesOf(m, "base")...)
	case "updatePullRequestBranch":
		how := Advance
		if strings.EqualFold(m.Value("updateMethod"), "REBASE") {
			how = Rewrite
		}
		a.Pushed = []BranchChange{{How: how}}
	}
}

type refUpdate struct {
	name string
	how  Change
}

// refUpdates reads each input object that moves a ref to a commit.
func refUpdates(m graphql.Mutation) []refUpdate {
	names, forced := map[int]string{}, map[int]bool{}
	for _, in := range m.Inputs {
		switch in.Name {
		case "name":
			names[in.Item] = in.Value
		case "force":
			forced[in.Item] = forced[in.Item] || in.Value != "false"
		}
	}
	var updates []refUpdate
	for _, in := range m.Inputs {
		if in.Name != "oid" && in.Name != "afterOid" {
			continue
		}
		update := refUpdate{name: names[in.Item], how: Advance}
		if strings.Trim(in.Value, "0") == "" {
			update.how = Delete
		} else if forced[in.Item] {
			update.how = Rewrite
		}
		updates = append(updates, update)
	}
	return updates
}

func valuesOf(m graphql.Mutation, input string) []string {
	var values []string
	for _, in := range m.Inputs {
		if in.Name == input {
			values = append(values, in.Value)
		}
	}
	return values
}
