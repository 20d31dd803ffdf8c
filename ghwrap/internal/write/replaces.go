package write

import (
	"net/url"
	"slices"

	"github.com/safegh/safegh/internal/route"
)

// A Fitting is something that an issue or pull request is given, and that one write can replace whole.
type Fitting string

// The fittings, as people name them.
const (
	AllLabels    Fitting = "labels"
	AllAssignees Fitting = "assignees"
	ItsMilestone Fitting = "milestone"
)

const conversationEdits = "{updateIssue,updatePullRequest,POST/repo/issues/*,PATCH/repo/issues/*}"

var replacements = []struct {
	fitting Fitting
	always  string   // the routes and mutations that replace it
	fields  []string // those of an edit that do
}{
	{
		fitting: AllLabels, always: "{clearLabelsFromLabelable,PUT/repo/issues/*/labels,DELETE/repo/issues/*/labels}",
		fields: []string{"labels", "labelIds"},
	},
	{
		fitting: AllAssignees, always: "replaceActorsForAssignable",
		fields: []string{"assignee", "assignees", "assigneeIds"},
	},
	{fitting: ItsMilestone, fields: []string{"milestone", "milestoneId"}},
}

func replacedBy(name string, fields url.Values) (found []Fitting) {
	isEdit := route.Match(conversationEdits, name)
	for _, row := range replacements {
		byField := isEdit && slices.ContainsFunc(row.fields, fields.Has)
		byRoute := row.always != "" && route.Match(row.always, name)
		if byField || byRoute {
			found = append(found, row.fitting)
		}
	}
	return found
}
