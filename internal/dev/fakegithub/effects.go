package fakegithub

import (
	"cmp"
	"slices"
)

// An effect is how a mutation changes the world. It runs only if the input
// field subject names a node of one of the types. Any other node still counts
// as written to, so that a test cannot pass by sending the wrong kind of ID.
type effect struct {
	subject string
	types   []string
	run     func(m *mutation, subject *Node) *queryError
}

var (
	anIssue        = []string{"Issue"}
	aPullRequest   = []string{"PullRequest"}
	aConversation  = []string{"Issue", "PullRequest"}
	aRepository    = []string{"Repository"}
	aRef           = []string{"Ref"}
	aThread        = []string{"PullRequestReviewThread"}
	anIssueComment = []string{"IssueComment"}
)

var effects = map[string]effect{
	"addComment":                      {"subjectId", aConversation, (*mutation).addComment},
	"updateIssueComment":              {"id", anIssueComment, copies("body")},
	"createIssue":                     {"repositoryId", aRepository, (*mutation).createIssue},
	"createPullRequest":               {"repositoryId", aRepository, (*mutation).createPullRequest},
	"markPullRequestReadyForReview":   {"pullRequestId", aPullRequest, sets("isDraft", false)},
	"convertPullRequestToDraft":       {"pullRequestId", aPullRequest, sets("isDraft", true)},
	"mergePullRequest":                {"pullRequestId", aPullRequest, (*mutation).mergePullRequest},
	"enablePullRequestAutoMerge":      {"pullRequestId", aPullRequest, (*mutation).enableAutoMerge},
	"addPullRequestReview":            {"pullRequestId", aPullRequest, (*mutation).addReview},
	"addPullRequestReviewThreadReply": {"pullRequestReviewThreadId", aThread, (*mutation).addReply},
	"resolveReviewThread":             {"threadId", aThread, resolves(true)},
	"unresolveReviewThread":           {"threadId", aThread, resolves(false)},
	"updatePullRequestBranch":         {"pullRequestId", aPullRequest, (*mutation).updatePullRequestBranch},
	"mergeBranch":                     {"repositoryId", aRepository, (*mutation).mergeBranch},
	"archiveRepository":               {"repositoryId", aRepository, sets("isArchived", true)},
}

func (m *mutation) apply(name string) *queryError {
	switch name {
	case "createRepository", "cloneTemplateRepository":
		return m.createRepository()
	case "createCommitOnBranch":
		m.createCommitOnBranch()
		return nil
	}
	effect := effects[name]
	if subject := m.node(effect.subject); subject != nil && slices.Contains(effect.types, subject.Type) {
		return effect.run(m, subject)
	}
	return nil
}

func sets(field string, value any) func(*mutation, *Node) *queryError {
	return func(_ *mutation, n *Node) *queryError {
		n.fields[field] = value
		return nil
	}
}

func copies(names ...string) func(*mutation, *Node) *queryError {
	return func(m *mutation, n *Node) *queryError {
		n.adopt(m.args, names...)
		return nil
	}
}

func resolves(resolved bool) func(*mutation, *Node) *queryError {
	return func(m *mutation, thread *Node) *queryError {
		if m.token.app {
			return errorf("FORBIDDEN", "Resource not accessible by integration")
		}
		thread.update(fields{"isResolved": resolved, "resolvedBy": nil})
		if resolved {
			thread.fields["resolvedBy"] = m.token.viewer
		}
		return nil
	}
}

func (m *mutation) addComment(subject *Node) *queryError {
	comment := m.comment(subject, m.token.author, text(m.args["body"]))
	m.payload.fields["commentEdge"] = m.value("IssueCommentEdge", fields{"node": comment, "cursor": cursor(comment)})
	return nil
}

func (m *mutation) createIssue(repo *Node) *queryError {
	issue := m.issue(repo, repo.nextNumber(), m.token.author, text(m.args["title"]))
	issue.adopt(m.args, "body")
	issue.fields["issueType"] = ofType("IssueType", m.node("issueTypeId"))
	m.payload.fields["issue"] = issue
	m.triage(issue)
	if parent := ofType("Issue", m.node("parentIssueId")); parent != nil {
		nest(parent, issue, false)
	}
	return nil
}

func (m *mutation) createPullRequest(repo *Node) *queryError {
	pr := m.pullRequest(repo, repo.nextNumber(), m.token.author, text(m.args["title"]), text(m.args["headRefName"]))
	pr.adopt(m.args, "body", "baseRefName")
	pr.fields["isDraft"] = m.args["draft"] == true
	m.payload.fields["pullRequest"] = pr
	return nil
}

func (m *mutation) mergePullRequest(pr *Node) *queryError {
	if !m.merge(pr) {
		return errorf("UNPROCESSABLE", "Pull Request is not mergeable")
	}
	return nil
}

// merge merges whatever is not closed, as an administrator can.
func (c *call) merge(pr *Node) bool {
	if state := pr.text("state"); state == "MERGED" || state == "CLOSED" {
		return false
	}
	pr.update(fields{"state": "MERGED", "mergedAt": now(), "closedAt": now(), "mergedBy": c.token.author})
	return true
}

func (m *mutation) enableAutoMerge(pr *Node) *queryError {
	pr.fields["autoMergeRequest"] = m.create("AutoMergeRequest", pr, fields{
		"pullRequest": pr, "enabledAt": now(), "enabledBy": m.token.author,
		"mergeMethod": cmp.Or(text(m.args["mergeMethod"]), "MERGE"),
	})
	return nil
}

var reviewStates = map[string]string{
	"":                "PENDING",
	"APPROVE":         "APPROVED",
	"COMMENT":         "COMMENTED",
	"REQUEST_CHANGES": "CHANGES_REQUESTED",
	"DISMISS":         "DISMISSED",
}

func (m *mutation) addReview(pr *Node) *queryError {
	if pendingReview(pr, m.token.author) != nil {
		return errorf("UNPROCESSABLE", "User can only have one pending review per pull request")
	}
	for _, item := range items(m.args["threads"]) {
		if draft, _ := item.(fields); !inDiff(pr, draft) {
			return errorf("UNPROCESSABLE", "Pull request review thread line must be part of the diff")
		}
	}
	review := m.review(pr, m.token.author, reviewStates[text(m.args["event"])])
	review.adopt(m.args, "body")
	for _, item := range slices.Concat(items(m.args["threads"]), items(m.args["comments"])) {
		if draft, ok := item.(fields); ok {
			thread := m.thread(pr, text(draft["path"]), cmp.Or(integer(draft["line"]), integer(draft["position"])))
			m.reviewComment(thread, review, text(draft["body"]))
		}
	}
	m.payload.fields["pullRequestReview"] = review
	return nil
}

// addReply puts the reply in the author's pending review if there is one, as GitHub does.
func (m *mutation) addReply(thread *Node) *queryError {
	pr := thread.link("pullRequest")
	if pr == nil {
		return nil
	}
	review := pendingReview(pr, m.token.author)
	if review == nil {
		review = m.review(pr, m.token.author, "COMMENTED")
	}
	m.payload.fields["comment"] = m.reviewComment(thread, review, text(m.args["body"]))
	return nil
}

func (m *mutation) createRepository() *queryError {
	owner := m.token.viewer
	if named := m.node("ownerId"); named != nil && named.owner != nil {
		owner = named.owner
	}
	name := text(m.args["name"])
	if existing, moved := m.findRepo(owner.text("login") + "/" + name); existing != nil && !moved {
		return errorf("UNPROCESSABLE", "Name already exists on this account")
	}
	repo := m.repository(owner, name, "ADMIN")
	repo.adopt(m.args, "description", "visibility")
	repo.fields["isPrivate"] = repo.text("visibility") != "PUBLIC"
	m.payload.fields["repository"] = repo
	m.write.landOn(repo)
	return nil
}
