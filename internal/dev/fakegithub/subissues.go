package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
)

// This file puts issues below one another.

const hasParent = "Issue may not contain duplicate sub-issues and Sub issue may only have one parent"

func init() {
	maps.Copy(effects, map[string]effect{
		"addSubIssue":    {"issueId", anIssue, (*mutation).addSubIssue},
		"removeSubIssue": {"issueId", anIssue, (*mutation).removeSubIssue},
	})
}

var subIssueRoutes = []route{
	on("GET", "/issues/#/parent", numbered(func(r *restCall, n *Node) response { return r.show(n.link("parent")) })),
	on("GET", "/issues/#/sub_issues", numbered(func(r *restCall, n *Node) response {
		return r.showList(n.list("subIssues"))
	})),
	on("POST", "/issues/#/sub_issues", numbered((*restCall).addSubIssue)),
	on("DELETE", "/issues/#/sub_issue", numbered((*restCall).removeSubIssue)),
}

// nest puts child below parent, and reports whether it could: an issue has one parent at most.
func nest(parent, child *Node, replaceParent bool) bool {
	former := child.link("parent")
	if former != nil && !replaceParent {
		return false
	}
	unnest(former, child)
	parent.add("subIssues", child).fields["parent"] = parent
	return true
}

// unnest takes child from below parent, and reports whether it was there.
func unnest(parent, child *Node) bool {
	if parent == nil || child.link("parent") != parent {
		return false
	}
	parent.remove("subIssues", child)
	child.fields["parent"] = nil
	return true
}

func (m *mutation) addSubIssue(parent *Node) *queryError {
	child := ofType("Issue", cmp.Or(m.node("subIssueId"), m.resource(text(m.args["subIssueUrl"]))))
	if child == nil {
		return nil
	}
	if !nest(parent, child, m.args["replaceParent"] == true) {
		return errorf("UNPROCESSABLE", hasParent)
	}
	m.payload.fields["subIssue"] = child
	return nil
}

func (m *mutation) removeSubIssue(parent *Node) *queryError {
	child := ofType("Issue", m.node("subIssueId"))
	unnest(parent, child)
	m.payload.fields["subIssue"] = child
	return nil
}

func (r *restCall) subIssue() *Node {
	return ofType("Issue", r.byNumber(text(r.input["sub_issue_id"])))
}

func (r *restCall) addSubIssue(parent *Node) response {
	switch child := r.subIssue(); {
	case child == nil:
		return notFound
	case !nest(parent, child, r.input["replace_parent"] == true):
		return failure(http.StatusUnprocessableEntity, hasParent)
	}
	return r.created(parent)
}

func (r *restCall) removeSubIssue(parent *Node) response {
	if !unnest(parent, r.subIssue()) {
		return notFound
	}
	return r.show(parent)
}
