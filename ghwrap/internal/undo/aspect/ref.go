package aspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
	"github.com/safegh/safegh/owners"
)

const (
	branchPrefix = "refs/heads/"
	// noCommit stands for an absent ref, on either side of an update.
	noCommit = "0000000000000000000000000000000000000000"
)

var refRow = row{
	reach:  owners.Home,
	fields: "ref(qualifiedName:$item){target{oid}}",
	context: "ref(qualifiedName:$item){associatedPullRequests(states:OPEN,first:100){totalCount nodes{id number}}}" +
		" pullRequests(baseRefName:$branch,states:OPEN,first:100){totalCount nodes{id number}}",
	exactness: takeback.Exact,
	value: func(n *node, _ record.Change) (string, error) {
		if n.Ref == nil || n.Ref.Target == nil {
			return "", nil
		}
		return n.Ref.Target.OID, nil
	},
	restore:  restoreRef,
	obstacle: closesPullRequests,
}

// restoreRef moves the ref only if it is still where the write left it, which GitHub checks itself.
func restoreRef(_ *node, c record.Change) (Step, error) {
	update := input{"name": c.Item, "beforeOid": cmp.Or(c.After, noCommit), "afterOid": cmp.Or(c.Before, noCommit)}
	var says string
	switch {
	case c.Before == "":
		says = "delete " + quoted(c.Item)
	case c.After == "":
		says = fmt.Sprintf("bring %s back at %.7s", quoted(c.Item), c.Before)
		if strings.HasPrefix(c.Item, branchPrefix) {
			says += "; pull requests that its deletion closed stay closed"
		}
	default:
		says = fmt.Sprintf("move %s back to %.7s", quoted(c.Item), c.Before)
		update["force"] = true
	}
	return mutation("updateRefs", input{"repositoryId": c.Subject, "refUpdates": []any{update}}, says), nil
}

// closesPullRequests objects to deleting a branch that others' pull requests come from or go to.
func closesPullRequests(n *node, c record.Change, own func(string) bool) string {
	deletesBranch := c.Before == "" && strings.HasPrefix(c.Item, branchPrefix)
	if !deletesBranch || n.Ref == nil {
		return ""
	}
	from, into := n.Ref.AssociatedPullRequests, n.PullRequests
	for _, pr := range slices.Concat(from.Nodes, into.Nodes) {
		if !own(pr.ID) {
			return fmt.Sprintf("deleting the branch would close pull request #%d", pr.Number)
		}
	}
	if from.isCut() || into.isCut() {
		return "the branch has too many pull requests to be sure that none is someone else's"
	}
	return ""
}
