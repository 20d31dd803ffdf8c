package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// This file changes a conversation's state, assignees, milestone, lock and pin.

var aLockable = []string{"Issue", "PullRequest", "Discussion"}

func init() {
	maps.Copy(effects, map[string]effect{
		"updateIssue":                   {"id", anIssue, (*mutation).updateConversation},
		"updatePullRequest":             {"pullRequestId", aPullRequest, (*mutation).updateConversation},
		"closeIssue":                    {"issueId", anIssue, becomes("CLOSED")},
		"reopenIssue":                   {"issueId", anIssue, becomes("OPEN")},
		"closePullRequest":              {"pullRequestId", aPullRequest, becomes("CLOSED")},
		"reopenPullRequest":             {"pullRequestId", aPullRequest, becomes("OPEN")},
		"closeDiscussion":               {"discussionId", aDiscussion, becomes("CLOSED")},
		"reopenDiscussion":              {"discussionId", aDiscussion, becomes("OPEN")},
		"addAssigneesToAssignable":      {"assignableId", aConversation, assigns((*Node).include)},
		"removeAssigneesFromAssignable": {"assignableId", aConversation, assigns((*Node).remove)},
		"replaceActorsForAssignable":    {"assignableId", aConversation, assigns((*Node).replace)},
		"lockLockable":                  {"lockableId", aLockable, locks(true)},
		"unlockLockable":                {"lockableId", aLockable, locks(false)},
		"pinIssue":                      {"issueId", anIssue, sets("isPinned", true)},
		"unpinIssue":                    {"issueId", anIssue, sets("isPinned", false)},
	})
}

var triageRoutes = []route{
	on("PATCH", "/(?:issues|pulls)/#", numbered((*restCall).editConversation)),
	on("POST", "/(?:issues|pulls)/#", numbered((*restCall).editConversation)),
	on("POST", "/issues/#/assignees", numbered((*restCall).addAssignees)),
	on("DELETE", "/issues/#/assignees", numbered((*restCall).removeAssignees)),
	on("PUT", "/issues/#/lock", numbered((*restCall).lock)),
	on("DELETE", "/issues/#/lock", numbered((*restCall).unlock)),
}

// setState opens or closes a conversation. What is merged stays so.
func setState(n *Node, state, reason string) {
	if n.text("state") == "MERGED" {
		return
	}
	switch {
	case state == "OPEN" && n.text("state") != "OPEN":
		n.update(fields{"state": state, "closedAt": nil, "stateReason": "REOPENED"})
	case state == "CLOSED" && n.text("state") != "CLOSED":
		n.update(fields{"state": state, "closedAt": now(), "stateReason": cmp.Or(reason, "COMPLETED")})
	case state == "CLOSED" && reason != "":
		n.fields["stateReason"] = reason
	}
}

func becomes(state string) func(*mutation, *Node) *queryError {
	return func(m *mutation, n *Node) *queryError {
		setState(n, state, cmp.Or(text(m.args["stateReason"]), text(m.args["reason"])))
		return nil
	}
}

func (m *mutation) updateConversation(n *Node) *queryError {
	n.adopt(m.args, "title", "body", "baseRefName")
	detailed, _ := m.args["stateInput"].(fields)
	setState(n, cmp.Or(text(m.args["state"]), text(detailed["value"])), text(detailed["stateReason"]))
	m.triage(n)
	return nil
}

// triage replaces those of a conversation's labels, assignees and milestone that the input gives.
func (m *mutation) triage(n *Node) {
	if m.args["labelIds"] != nil || m.args["labels"] != nil {
		n.replace("labels", m.labels()...)
	}
	if m.args["assigneeIds"] != nil || m.args["assignees"] != nil {
		n.replace("assignees", m.assignees()...)
	}
	if _, given := m.args["milestoneId"]; given {
		n.fields["milestone"] = ofType("Milestone", m.node("milestoneId"))
	}
}

// assignees returns those that the input names, in any of its spellings.
func (m *mutation) assignees() []*Node {
	byID := slices.Concat(m.nodes("assigneeIds"), m.nodes("actorIds"), m.nodesWithin("assignees", "actorId"))
	return append(byID, m.withLogins(items(m.args["actorLogins"]))...)
}

// withLogins returns the accounts that exist. GitHub passes over the others in silence.
func (s *Server) withLogins(logins []any) (accounts []*Node) {
	for _, login := range logins {
		if account := s.accounts[strings.ToLower(text(login))]; account != nil {
			accounts = append(accounts, account)
		}
	}
	return accounts
}

func assigns(change func(n *Node, field string, items ...*Node)) func(*mutation, *Node) *queryError {
	return func(m *mutation, n *Node) *queryError {
		change(n, "assignees", m.assignees()...)
		return nil
	}
}

func locks(locked bool) func(*mutation, *Node) *queryError {
	return func(m *mutation, n *Node) *queryError {
		n.update(fields{"locked": locked, "activeLockReason": m.args["lockReason"]})
		return nil
	}
}

func (r *restCall) editConversation(n *Node) response {
	n.adopt(r.input, "title", "body")
	r.clearIfNull(n, "body")
	setState(n, strings.ToUpper(text(r.input["state"])), strings.ToUpper(text(r.input["state_reason"])))
	if strings.HasSuffix(r.path, "/pulls/"+r.param[0]) {
		n.fields["baseRefName"] = cmp.Or(text(r.input["base"]), n.text("baseRefName"))
	} else {
		r.triage(n)
	}
	return r.show(n)
}

// triage replaces those of a conversation's labels, assignees and milestone that the body gives.
func (r *restCall) triage(n *Node) {
	if r.input["labels"] != nil {
		n.replace("labels", r.labels()...)
	}
	for _, field := range []string{"assignee", "assignees"} {
		if logins, given := r.input[field]; given {
			n.replace("assignees", r.withLogins(items(logins))...)
		}
	}
	if number, given := r.input["milestone"]; given {
		n.fields["milestone"] = r.repo.find("milestones", "number", text(number))
	}
}

func (r *restCall) addAssignees(n *Node) response {
	n.include("assignees", r.withLogins(r.listIn("assignees"))...)
	return r.created(n)
}

func (r *restCall) removeAssignees(n *Node) response {
	n.remove("assignees", r.withLogins(r.listIn("assignees"))...)
	return r.show(n)
}

// lockReasons maps REST's reasons for a lock to GraphQL's.
var lockReasons = map[string]any{
	"off-topic": "OFF_TOPIC", "too heated": "TOO_HEATED", "resolved": "RESOLVED", "spam": "SPAM",
}

func (r *restCall) lock(n *Node) response {
	reason := text(r.input["lock_reason"])
	if reason != "" && lockReasons[reason] == nil {
		return failure(http.StatusUnprocessableEntity, "Validation Failed")
	}
	n.update(fields{"locked": true, "activeLockReason": lockReasons[reason]})
	return noContent
}

func (r *restCall) unlock(n *Node) response {
	n.update(fields{"locked": false, "activeLockReason": nil})
	return noContent
}
