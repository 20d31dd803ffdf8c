package aspect

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
	"github.com/safegh/safegh/owners"
)

var labelRow = row{
	fields: "...on Labelable{labels(first:100){totalCount nodes{name}}}",
	context: onEach("number repository{nameWithOwner label(name:$item){id}}",
		issue, pullRequest, discussion),
	exactness: takeback.Exact,
	value: func(n *node, c record.Change) (string, error) {
		return n.Labels.has(func(label node) bool { return strings.EqualFold(label.Name, c.Item) })
	},
	restore: func(n *node, c record.Change) (Step, error) {
		name, says := "addLabelsToLabelable", "put the label "+quoted(c.Item)+" back"
		if c.Before == "" {
			name, says = "removeLabelsFromLabelable", "remove the label "+quoted(c.Item)
		}
		return mutation(name, input{"labelableId": c.Subject, "labelIds": labelIDs(n)}, says), nil
	},
	obstacle: func(n *node, c record.Change, _ func(string) bool) string {
		if c.Before != "" && len(labelIDs(n)) == 0 {
			return "the label " + quoted(c.Item) + " no longer exists"
		}
		return ""
	},
}

// labelIDs returns the ID of the label that was asked for, if the repository has it.
func labelIDs(n *node) []any {
	if n.Repository == nil || n.Repository.Label == nil {
		return []any{}
	}
	return []any{n.Repository.Label.ID}
}

var removedLabelRow = row{
	reach:     owners.Home,
	fields:    "label(name:$item){id}",
	exactness: takeback.Partial,
	value:     func(n *node, _ record.Change) (string, error) { return onIf(n.Label != nil), nil },
	restore: func(_ *node, c record.Change) (Step, error) {
		const gitHubsGrey = "ededed"
		return mutation("createLabel", input{
			"repositoryId": c.Subject,
			"name":         c.Item,
			"color":        cmp.Or(c.Extra["color"], gitHubsGrey),
			"description":  c.Extra["description"],
		}, "make the label "+quoted(c.Item)+" anew"), nil
	},
}

// Assignees are restored through REST, which takes logins.
var assigneeRow = row{
	fields:    "...on Assignable{assignees(first:100){totalCount nodes{login}}}",
	context:   onEach("number repository{nameWithOwner}", issue, pullRequest),
	exactness: takeback.Exact,
	value: func(n *node, c record.Change) (string, error) {
		return n.Assignees.has(func(user node) bool { return strings.EqualFold(user.Login, c.Item) })
	},
	restore: func(n *node, c record.Change) (Step, error) {
		method, says := http.MethodPost, "assign "+quoted(c.Item)+" again"
		if c.Before == "" {
			method, says = http.MethodDelete, "unassign "+quoted(c.Item)
		}
		path := n.restPath("issues/%d/assignees", n.Number)
		return Step{Method: method, Path: path, Body: input{"assignees": []any{c.Item}}, Says: says}, nil
	},
}

var milestoneRow = row{
	fields:    onEach("milestone{id}", issue, pullRequest),
	exactness: takeback.Exact,
	value: func(n *node, _ record.Change) (string, error) {
		if n.Milestone == nil {
			return "", nil
		}
		return n.Milestone.ID, nil
	},
	restore: func(n *node, c record.Change) (Step, error) {
		if c.Before == "" {
			return updates.step(n, c, input{"milestoneId": nil}, "remove the milestone")
		}
		says := "set the milestone back to " + quoted(cmp.Or(c.Extra["before"], c.Before))
		return updates.step(n, c, input{"milestoneId": c.Before}, says)
	},
}

var reactionRow = row{
	fields:    "...on Reactable{reactionGroups{content viewerHasReacted}}",
	exactness: takeback.Exact,
	value: func(n *node, c record.Change) (string, error) {
		for _, group := range n.ReactionGroups {
			if group.Content == c.Item {
				return onIf(group.ViewerHasReacted), nil
			}
		}
		return "", nil
	},
	restore: func(_ *node, c record.Change) (Step, error) {
		name, says := "addReaction", "put the reaction "+quoted(inWords(c.Item))+" back"
		if c.Before == "" {
			name, says = "removeReaction", "remove the reaction "+quoted(inWords(c.Item))
		}
		return mutation(name, input{"subjectId": c.Subject, "content": c.Item}, says), nil
	},
}

var subIssueRow = row{
	fields:    "...on Issue{subIssues(first:100){totalCount nodes{id}}}",
	exactness: takeback.Exact,
	value: func(n *node, c record.Change) (string, error) {
		return n.SubIssues.has(func(child node) bool { return child.ID == c.Item })
	},
	// Without replaceParent, GitHub refuses a child that someone has given another parent.
	restore: func(_ *node, c record.Change) (Step, error) {
		child := quoted(cmp.Or(c.Extra["url"], c.Item))
		name, says := "addSubIssue", "put the sub-issue "+child+" back"
		if c.Before == "" {
			name, says = "removeSubIssue", "remove the sub-issue "+child
		}
		return mutation(name, input{"issueId": c.Subject, "subIssueId": c.Item}, says), nil
	},
}
