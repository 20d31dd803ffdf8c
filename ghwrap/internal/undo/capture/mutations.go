package capture

import (
	"cmp"
	"encoding/json"

	"github.com/safegh/safegh/ghwrap/internal/undo/aspect"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// mutations says what each does. The first row that matches counts.
var mutations = []struct {
	pattern string
	about   string // the input that names its subject, if its deed does not
	does    func(*step)
}{
	{pattern: "update{Issue,PullRequest}", does: (*step).updateConversation},
	{pattern: "update{Discussion,*Comment,PullRequestReview}", does: (*step).updateText},
	{pattern: "addLabelsToLabelable", about: "labelableId", does: labelsByID(adding)},
	{pattern: "removeLabelsFromLabelable", about: "labelableId", does: labelsByID(removing)},
	{pattern: "clearLabelsFromLabelable", about: "labelableId", does: labelsByID(replacing)},
	{pattern: "addAssigneesToAssignable", about: "assignableId", does: assigneesByID(adding)},
	{pattern: "removeAssigneesFromAssignable", about: "assignableId", does: assigneesByID(removing)},
	{pattern: "replaceActorsForAssignable", about: "assignableId", does: assigneesByID(replacing)},

	{pattern: "closeIssue", about: "issueId", does: closes("stateReason")},
	{pattern: "closePullRequest", about: "pullRequestId", does: closes("")},
	{pattern: "closeDiscussion", about: "discussionId", does: closes("reason")},
	{pattern: "reopenIssue", about: "issueId", does: sets(record.State, open)},
	{pattern: "reopenPullRequest", about: "pullRequestId", does: sets(record.State, open)},
	{pattern: "reopenDiscussion", about: "discussionId", does: sets(record.State, open)},
	{pattern: "convertPullRequestToDraft", about: "pullRequestId", does: sets(record.Draft, record.On)},
	{pattern: "markPullRequestReadyForReview", about: "pullRequestId", does: sets(record.Draft, "")},
	{pattern: "resolveReviewThread", about: "threadId", does: resolves(true)},
	{pattern: "unresolveReviewThread", about: "threadId", does: resolves(false)},
	{pattern: "lockLockable", about: "lockableId", does: locks("lockReason")},
	{pattern: "unlockLockable", about: "lockableId", does: sets(record.Lock, "")},
	{pattern: "pinIssue", about: "issueId", does: sets(record.Pin, record.On)},
	{pattern: "unpinIssue", about: "issueId", does: sets(record.Pin, "")},
	{pattern: "addReaction", about: "subjectId", does: reacts(record.On)},
	{pattern: "removeReaction", about: "subjectId", does: reacts("")},
	{pattern: "addSubIssue", about: "issueId", does: subIssues(true)},
	{pattern: "removeSubIssue", about: "issueId", does: subIssues(false)},
	{pattern: "{update,clear}ProjectV2ItemFieldValue", about: "itemId", does: (*step).setProjectField},
	{pattern: "enablePullRequestAutoMerge", does: (*step).enableAutoMerge},
	{pattern: "disablePullRequestAutoMerge", about: "pullRequestId", does: (*step).disableAutoMerge},

	{pattern: "createRef", about: "repositoryId", does: (*step).createRef},
	{pattern: "{update,delete}Ref", about: "refId", does: (*step).updateRef},
	{pattern: "updateRefs", about: "repositoryId", does: (*step).updateRefs},
	{pattern: "createCommitOnBranch", does: (*step).createCommitOnBranch},
	{pattern: "mergeBranch", about: "repositoryId", does: commitsTo("base")},

	{pattern: "addPullRequestReviewThreadReply", does: (*step).reply},
	{pattern: "add{Comment,DiscussionComment,PullRequestReviewComment,PullRequestReviewThread}", does: (*step).post},
	{pattern: "create{Issue,PullRequest,Discussion}", does: (*step).open},
	{pattern: "{add,submit}PullRequestReview", does: (*step).review},
	{pattern: "mergePullRequest", does: (*step).merge},
	{pattern: "delete{Issue,PullRequestReview,Discussion}Comment", does: (*step).removeComment},
	{pattern: "deleteLabel", does: (*step).removeLabelByID},

	{pattern: "deleteIssue", does: final("deleted an issue", "a deleted issue cannot be brought back")},
	{pattern: "deleteDiscussion", does: final("deleted a discussion", "a deleted discussion cannot be brought back")},
}

func (r *reading) readMutations(got *result) {
	var answer struct{ Data map[string]json.RawMessage }
	if got != nil {
		decode(got.body, &answer)
	}
	calls := callsIn(r.c.Write.Body)
	for i, action := range r.c.Write.Actions {
		s := &step{reading: r, action: action, about: action.Deed.About}
		if len(calls) != len(r.c.Write.Actions) {
			s.noInverse()
			continue
		}
		s.input = calls[i].input
		if got != nil {
			s.answered, s.payload, s.readBackAt = true, answer.Data[calls[i].key], got.readBackAt
		}
		if s.answered && !s.wasCarriedOut(got) {
			continue
		}
		if !s.mutate(action.Name) {
			s.noInverse()
		}
	}
}

// wasCarriedOut tells a mutation that ran from one that failed, or that a directive skipped.
func (s *step) wasCarriedOut(got *result) bool {
	if s.payload == nil {
		return got.readBackAt != ""
	}
	return got.sent || string(s.payload) != "null"
}

// mutate reads the step as a mutation, and reports whether the table has that.
func (s *step) mutate(name string) bool {
	for _, row := range mutations {
		if !route.Match(row.pattern, name) {
			continue
		}
		if id := s.input.text(row.about); id != "" {
			s.about = owners.Subject{Node: id}
		}
		row.does(s)
		return true
	}
	return false
}

func (s *step) updateConversation() {
	s.editTexts()
	in := s.input
	if base := in.text("baseRefName"); base != "" {
		s.set(record.Base, "", base)
	}
	state := in.object("stateInput")
	s.setState(cmp.Or(in.text("state"), state.text("value")), state.text("stateReason"))
	if in["labelIds"] != nil || in["labels"] != nil {
		labelsByID(replacing)(s)
	}
	if in["assigneeIds"] != nil || in["assignees"] != nil {
		assigneesByID(replacing)(s)
	}
	if in.has("milestoneId") {
		s.setMilestoneByID(in.text("milestoneId"))
	}
	s.otherFields("id pullRequestId title body baseRefName state stateInput labelIds labels assigneeIds assignees" +
		" milestoneId")
}

func (s *step) updateText() {
	s.editTexts()
	s.otherFields("id discussionId commentId pullRequestReviewId pullRequestReviewCommentId title body")
}

func (s *step) enableAutoMerge() { s.setAutoMerge(cmp.Or(s.input.text("mergeMethod"), "MERGE")) }

func (s *step) disableAutoMerge() { s.setAutoMerge("") }

func (s *step) setAutoMerge(method string) {
	const selection = "...on PullRequest{headRefOid autoMergeRequest{commitHeadline commitBody}}"
	var pr struct {
		HeadRefOID       string
		AutoMergeRequest map[string]string
	}
	_ = s.ask(owners.Question{About: s.about, Fields: selection}, &pr) // without the head, it is not turned on again
	if c, known := s.earlier(record.AutoMerge, ""); known {
		c.After, c.Extra = method, pr.AutoMergeRequest
		if c.Extra != nil {
			c.Extra[aspect.ArmedHead] = pr.HeadRefOID
		}
		s.add(c)
	}
}
