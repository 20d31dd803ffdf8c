package write

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/route"
)

// Kinds returns those of all the write's actions.
func (w *Write) Kinds() (all kinds.Set) {
	for _, a := range w.Actions {
		all |= a.Kinds
	}
	return all
}

// A kindRow gives the routes or mutations that match its pattern their kinds.
type kindRow struct {
	pattern string
	always  kinds.Set
	// byFields, if set, adds those that turn on what is sent. A key that is given twice has both values.
	byFields func(url.Values) kinds.Set
}

type kindTable []kindRow

// lookUp calls fields only if the kinds turn on them.
func (t kindTable) lookUp(name string, fields func() url.Values) kinds.Set {
	at := slices.IndexFunc(t, func(row kindRow) bool { return route.Match(row.pattern, name) })
	switch {
	case at < 0:
		return kinds.Other
	case t[at].byFields == nil:
		return t[at].always
	}
	return t[at].always | t[at].byFields(fields())
}

func (c *restCall) kinds(a Action) kinds.Set {
	found := routeKinds.lookUp(c.route, c.everyField)
	if c.is("DELETE/**") && !c.is(detachingRoutes) {
		found = found&^kinds.Other | kinds.Delete
	}
	return found | adminKinds(a)
}

// everyField returns the call's fields, and also the members of its body that are lists, objects or null, as JSON.
func (c *restCall) everyField() url.Values {
	fields := url.Values{}
	for key, values := range c.fields {
		name, _, _ := strings.Cut(key, "[") // a query spells a list labels[]=bug
		fields[name] = append(fields[name], values...)
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(c.body, &members) // what is no object has none
	for name, value := range members {
		if !fields.Has(name) {
			fields.Add(name, string(value))
		}
	}
	return fields
}

func kindsOfMutation(m graphql.Mutation, a Action) kinds.Set {
	found := mutationKinds.lookUp(m.Name, func() url.Values { return everyInput(m) })
	if route.Match(deletingMutations, m.Name) && m.Name != detachingMutations {
		found = found&^kinds.Other | kinds.Delete
	}
	for _, update := range refUpdates(m) {
		found |= refKind(update.how == Delete)
	}
	return cmp.Or(found|adminKinds(a), kinds.Commit) // only a mutation of no refs has none so far
}

func everyInput(m graphql.Mutation) url.Values {
	fields := url.Values{}
	for _, in := range m.Inputs {
		fields.Add(in.Name, in.Value)
	}
	for _, name := range m.EmptyLists {
		fields.Add(name, "[]")
	}
	return fields
}

func kindsOfPush(updates []gitwire.Update) (found kinds.Set) {
	for _, u := range updates {
		found |= refKind(u.Deletes)
	}
	return found
}

func refKind(deletes bool) kinds.Set {
	if deletes {
		return kinds.Delete
	}
	return kinds.Commit
}

func adminKinds(a Action) kinds.Set {
	if a.Admin == "" {
		return 0
	}
	return kinds.Settings
}

// isAny reports whether one of values is one of words, in any letter case.
func isAny(values []string, words ...string) bool {
	return slices.ContainsFunc(values, func(value string) bool {
		return slices.Contains(words, strings.ToLower(strings.TrimSpace(value)))
	})
}

// isFilled reports whether one of the named fields holds anything.
func isFilled(fields url.Values, names ...string) bool {
	for _, name := range names {
		for _, value := range fields[name] {
			if held := strings.Trim(value, "[] \t\r\n"); held != "" && held != "null" {
				return true
			}
		}
	}
	return false
}

func reviewEvent(fields url.Values) (found kinds.Set) {
	if isAny(fields["event"], "approve") {
		found |= kinds.Approve
	}
	if isAny(fields["event"], "comment") {
		found |= kinds.Comment
	}
	return found
}

// reviewUnlessReply is for a comment on a pull request's diff. One that opens a thread is part of a review.
func reviewUnlessReply(fields url.Values) kinds.Set {
	if isFilled(fields, "in_reply_to", "in_reply_to_id", "inReplyTo") {
		return 0
	}
	return kinds.Review
}

// approvesUnlessRejected is for the answer to a request for approval.
func approvesUnlessRejected(fields url.Values) kinds.Set {
	answers := slices.Concat(fields["state"], fields["status"])
	if len(answers) == 1 && isAny(answers, "rejected", "reject", "deny") {
		return 0
	}
	return kinds.Approve
}

// The fields of an issue, a pull request and the like that have a bearing on the kinds, in REST and in GraphQL.
var (
	labelFields = []string{"labels", "labelIds", "labelId"}
	// "value" is the one in stateInput, and "closed" is a project's.
	stateFields  = []string{"state", "value", "closed"}
	closedStates = []string{"closed", "dismissed", "resolved", "true"}
	// These say what is changed or why, and change nothing by themselves.
	idleFields = []string{
		"id", "pullRequestId", "projectId", "clientMutationId", "rationale", "confidence", "suggest",
		"state_reason", "stateReason", "duplicate_issue_id", "duplicateIssueId",
		"dismissed_reason", "dismissed_comment", "resolution", "resolution_comment",
	}
)

// bornWith is for something new, which can come labelled or closed.
func bornWith(fields url.Values) (found kinds.Set) {
	if isFilled(fields, labelFields...) {
		found |= kinds.Label
	}
	if isAny(fields["state"], closedStates...) {
		found |= kinds.Close
	}
	return found
}

// changedFields is for an update that sets whichever fields it is given.
func changedFields(fields url.Values) (found kinds.Set) {
	for name, values := range fields {
		switch {
		case slices.Contains(labelFields, name):
			found |= kinds.Label
		case slices.Contains(stateFields, name) && isAny(values, closedStates...):
			found |= kinds.Close
		case name == "statusId": // a status can be one that closes
			found |= kinds.Edit | kinds.Close
		case !slices.Contains(idleFields, name):
			found |= kinds.Edit
		}
	}
	return cmp.Or(found, kinds.Edit)
}
