package undo_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

func oneOf[T any](p *playground, list ...T) T { return list[p.random.IntN(len(list))] }

// someOf returns at least one of the nodes.
func (p *playground) someOf(nodes []*fakeNode) []*fakeNode {
	nodes = slices.Clone(nodes)
	p.random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return nodes[:1+p.random.IntN(len(nodes))]
}

func (p *playground) someValues(nodes []*fakeNode, field string) (values []any) {
	for _, n := range p.someOf(nodes) {
		values = append(values, n.Get(field))
	}
	return values
}

// words returns a text that no other write has, and that needs quoting.
func (p *playground) words() string {
	return fmt.Sprintf("%s %d", oneOf(p, `Cache "hot" widgets`, "Größe → 2", `A back\slash`, "true"), p.random.IntN(1e6))
}

func (p *playground) issueID() string        { return oneOf(p, p.issues...).ID }
func (p *playground) pullID() string         { return oneOf(p, p.pulls...).ID }
func (p *playground) conversationID() string { return oneOf(p, p.conversations...).ID }
func (p *playground) branch() string         { return oneOf(p, p.branches...) }
func (p *playground) commit() string         { return oneOf(p, p.commits...) }

func (p *playground) issuePath(among []*fakeNode) string {
	return fmt.Sprint("/issues/", oneOf(p, among...).Get("number"))
}

func (p *playground) commentPath() string {
	return fmt.Sprint("/issues/comments/", oneOf(p, p.comments...).DatabaseID)
}

// someFields keeps at least one of an edit's fields.
func (p *playground) someFields(all jsonObject, names ...string) jsonObject {
	needed := oneOf(p, names...)
	for _, name := range names {
		if name != needed && p.random.IntN(2) == 0 {
			delete(all, name)
		}
	}
	return all
}

// writes returns each write that can be taken back whole, in each of its spellings, with random arguments.
func (p *playground) writes() []apiCall {
	return slices.Concat(p.edits(), p.triage(), p.switches(), p.reactions(), p.links(), p.refs(), p.posts())
}

func (p *playground) edits() []apiCall {
	milestone := oneOf(p, p.milestones...)
	return []apiCall{
		byREST("PATCH", p.issuePath(p.conversations), p.someFields(jsonObject{
			"title": p.words(), "body": oneOf[any](p, p.words(), nil), "labels": p.someValues(p.labels, "name"),
			"assignees": p.someValues(p.people, "login"), "milestone": oneOf(p, milestone.Get("number"), nil),
		}, "title", "body", "labels", "assignees", "milestone")),
		byREST("PATCH", "/pulls/7", p.someFields(jsonObject{
			"title": p.words(), "base": oneOf(p, "main", "release"), "state": oneOf(p, "open", "closed"),
		}, "title", "base", "state")),
		byMutation("updateIssue", p.someFields(jsonObject{
			"id": p.issueID(), "title": p.words(), "body": p.words(), "labelIds": nodeIDs(p.someOf(p.labels)[1:]),
			"assigneeIds": nodeIDs(p.someOf(p.people)[1:]), "milestoneId": oneOf[any](p, milestone.ID, nil), "state": oneOf(p, "OPEN", "CLOSED"),
		}, "title", "body", "labelIds", "assigneeIds", "milestoneId", "state")),
		byMutation("updatePullRequest", p.someFields(jsonObject{
			"pullRequestId": p.pullID(), "title": p.words(), "baseRefName": oneOf(p, "main", "release"),
			"labelIds": nodeIDs(p.someOf(p.labels)), "milestoneId": oneOf[any](p, milestone.ID, nil),
		}, "title", "baseRefName", "labelIds", "milestoneId")),
	}
}

func (p *playground) triage() []apiCall {
	return []apiCall{
		byREST("POST", p.issuePath(p.conversations)+"/labels", jsonObject{"labels": p.someValues(p.labels, "name")}),
		byREST("PUT", p.issuePath(p.conversations)+"/labels", jsonObject{"labels": p.someValues(p.labels, "name")}),
		byREST("DELETE", p.issuePath(p.conversations)+"/labels", nil),
		byREST("DELETE", p.issuePath(p.conversations)+"/labels/"+url.PathEscape(fmt.Sprint(oneOf(p, p.labels...).Get("name"))), nil),
		byREST("POST", p.issuePath(p.conversations)+"/assignees", jsonObject{"assignees": p.someValues(p.people, "login")}),
		byREST("DELETE", p.issuePath(p.conversations)+"/assignees", jsonObject{"assignees": p.someValues(p.people, "login")}),
		byMutation("addLabelsToLabelable", jsonObject{"labelableId": p.conversationID(), "labelIds": nodeIDs(p.someOf(p.labels))}),
		byMutation("removeLabelsFromLabelable", jsonObject{"labelableId": p.conversationID(), "labelIds": nodeIDs(p.someOf(p.labels))}),
		byMutation("clearLabelsFromLabelable", jsonObject{"labelableId": p.conversationID()}),
		byMutation("addAssigneesToAssignable", jsonObject{"assignableId": p.conversationID(), "assigneeIds": nodeIDs(p.someOf(p.people))}),
		byMutation("removeAssigneesFromAssignable", jsonObject{"assignableId": p.conversationID(), "assigneeIds": nodeIDs(p.someOf(p.people))}),
		byMutation("replaceActorsForAssignable", jsonObject{"assignableId": p.conversationID(), "actorIds": nodeIDs(p.someOf(p.people))}),
	}
}

func (p *playground) switches() []apiCall {
	return []apiCall{
		byREST("PATCH", p.issuePath(p.issues), jsonObject{"state": "closed", "state_reason": oneOf(p, "completed", "not_planned")}),
		byREST("PATCH", p.issuePath(p.conversations), jsonObject{"state": oneOf(p, "open", "closed")}),
		byREST("PUT", p.issuePath(p.conversations)+"/lock", oneOf(p, nil, jsonObject{"lock_reason": "too heated"}, jsonObject{"lock_reason": "off-topic"})),
		byREST("DELETE", p.issuePath(p.conversations)+"/lock", nil),
		byMutation("closeIssue", jsonObject{"issueId": p.issueID(), "stateReason": oneOf[any](p, nil, "COMPLETED", "NOT_PLANNED")}),
		byMutation("reopenIssue", jsonObject{"issueId": p.issueID()}),
		byMutation("closePullRequest", jsonObject{"pullRequestId": p.pullID()}),
		byMutation("reopenPullRequest", jsonObject{"pullRequestId": p.pullID()}),
		byMutation("convertPullRequestToDraft", jsonObject{"pullRequestId": p.pullID()}),
		byMutation("markPullRequestReadyForReview", jsonObject{"pullRequestId": p.pullID()}),
		byMutation("enablePullRequestAutoMerge", jsonObject{"pullRequestId": p.pullID(), "mergeMethod": oneOf[any](p, nil, "SQUASH", "REBASE")}),
		byMutation("disablePullRequestAutoMerge", jsonObject{"pullRequestId": p.pullID()}),
		byMutation("resolveReviewThread", jsonObject{"threadId": oneOf(p, p.threads...).ID}),
		byMutation("unresolveReviewThread", jsonObject{"threadId": oneOf(p, p.threads...).ID}),
		byMutation("lockLockable", jsonObject{"lockableId": p.conversationID(), "lockReason": oneOf[any](p, nil, "SPAM", "RESOLVED")}),
		byMutation("unlockLockable", jsonObject{"lockableId": p.conversationID()}),
		byMutation("pinIssue", jsonObject{"issueId": p.issueID()}),
		byMutation("unpinIssue", jsonObject{"issueId": p.issueID()}),
	}
}

func (p *playground) reactions() []apiCall {
	subjects := slices.Concat(p.conversations, p.comments)
	calls := []apiCall{
		byREST("POST", p.issuePath(p.conversations)+"/reactions", jsonObject{"content": oneOf(p, "+1", "eyes")}),
		byREST("POST", p.commentPath()+"/reactions", jsonObject{"content": oneOf(p, "+1", "eyes")}),
		byMutation("addReaction", jsonObject{"subjectId": oneOf(p, subjects...).ID, "content": oneOf(p, "THUMBS_UP", "EYES")}),
		byMutation("removeReaction", jsonObject{"subjectId": oneOf(p, subjects...).ID, "content": oneOf(p, "THUMBS_UP", "EYES")}),
	}
	subject := oneOf(p, p.conversations...)
	if present := subject.List("reactions"); len(present) > 0 {
		calls = append(calls, byREST("DELETE", fmt.Sprint("/issues/", subject.Get("number"), "/reactions/", oneOf(p, present...).DatabaseID), nil))
	}
	return calls
}

func (p *playground) links() []apiCall {
	field := oneOf(p, p.fields...)
	value := map[any]jsonObject{
		"TEXT": {"text": p.words()}, "NUMBER": {"number": oneOf(p, 0, 2.5, 8)}, "DATE": {"date": oneOf(p, "2031-01-31", "2031-06-01")},
		"SINGLE_SELECT": {"singleSelectOptionId": oneOf(p, "00000001", "00000002")},
	}[field.Get("dataType")]
	return []apiCall{
		byREST("POST", p.issuePath(p.issues)+"/sub_issues", jsonObject{"sub_issue_id": oneOf(p, p.children...).DatabaseID, "replace_parent": oneOf(p, true, false)}),
		byREST("DELETE", p.issuePath(p.issues)+"/sub_issue", jsonObject{"sub_issue_id": oneOf(p, p.children...).DatabaseID}),
		byMutation("addSubIssue", jsonObject{"issueId": p.issueID(), "subIssueId": oneOf(p, p.children...).ID, "replaceParent": oneOf(p, true, false)}),
		byMutation("removeSubIssue", jsonObject{"issueId": p.issueID(), "subIssueId": oneOf(p, p.children...).ID}),
		byMutation("updateProjectV2ItemFieldValue", jsonObject{"projectId": p.project.ID, "itemId": p.item.ID, "fieldId": field.ID, "value": value}),
		byMutation("clearProjectV2ItemFieldValue", jsonObject{"projectId": p.project.ID, "itemId": p.item.ID, "fieldId": oneOf(p, p.fields...).ID}),
	}
}

func (p *playground) refs() []apiCall {
	update := jsonObject{"name": "refs/heads/" + p.branch(), "afterOid": oneOf(p, p.commit(), strings.Repeat("0", 40)), "force": true}
	calls := []apiCall{
		byREST("POST", "/git/refs", jsonObject{"ref": "refs/heads/" + p.branch(), "sha": p.commit()}),
		byREST("DELETE", "/git/refs/heads/"+p.branch(), nil),
		byMutation("createRef", jsonObject{"repositoryId": p.repo.ID, "name": "refs/heads/" + p.branch(), "oid": p.commit()}),
		byMutation("updateRefs", jsonObject{"repositoryId": p.repo.ID, "refUpdates": []any{update}}),
	}
	name := p.branch()
	for _, ref := range p.repo.List("refs") {
		if ref.Get("name") == name {
			calls = append(calls,
				byREST("PATCH", "/git/refs/heads/"+name, jsonObject{"sha": p.commit(), "force": true}),
				byMutation("updateRef", jsonObject{"refId": ref.ID, "oid": p.commit(), "force": true}),
				byMutation("deleteRef", jsonObject{"refId": ref.ID}))
		}
	}
	return calls
}

// posts leave a trace on GitHub, but none in the state.
func (p *playground) posts() []apiCall {
	return []apiCall{
		byREST("POST", p.issuePath(p.conversations)+"/comments", jsonObject{"body": p.words()}),
		byREST("PATCH", p.commentPath(), jsonObject{"body": p.words()}),
		byMutation("addComment", jsonObject{"subjectId": p.conversationID(), "body": p.words()}),
		byMutation("updateIssueComment", jsonObject{"id": oneOf(p, p.comments...).ID, "body": p.words()}),
	}
}
