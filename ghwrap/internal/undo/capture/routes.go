package capture

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

const (
	edits     = "{POST,PATCH}/repo/" // GitHub takes POST for PATCH
	comments  = "{issues/comments,pulls/comments,comments}/*"
	reactable = "repo/{" + comments + ",issues/*,releases/*}/reactions"
)

// routes says what each REST request does. The first row that matches counts.
var routes = []struct {
	pattern string
	does    func(*step)
}{
	{pattern: "POST/" + reactable, does: reacts(record.On)},
	{pattern: "DELETE/" + reactable + "/*", does: (*step).removeReaction},
	{pattern: edits + comments, does: (*step).updateText},
	{pattern: "PUT/repo/pulls/*/reviews/*", does: (*step).updateText},
	{pattern: "DELETE/repo/" + comments, does: (*step).removeComment},
	{pattern: "POST/repo/releases/generate-notes", does: func(*step) {}},
	{pattern: edits + "releases/*", does: (*step).patchRelease},
	{pattern: edits + "milestones/*", does: (*step).patchMilestone},
	{pattern: edits + "{issues,pulls}/*", does: (*step).patchConversation},

	{pattern: "POST/repo/issues/*/labels", does: labelsByName(adding)},
	{pattern: "{PUT,DELETE}/repo/issues/*/labels", does: labelsByName(replacing)},
	{pattern: "DELETE/repo/issues/*/labels/*/**", does: (*step).takeLabelOff},
	{pattern: "POST/repo/issues/*/assignees", does: assigneesByName(adding)},
	{pattern: "DELETE/repo/issues/*/assignees", does: assigneesByName(removing)},
	{pattern: "PUT/repo/issues/*/lock", does: locks("lock_reason")},
	{pattern: "DELETE/repo/issues/*/lock", does: sets(record.Lock, "")},
	{pattern: "POST/repo/issues/*/sub_issues", does: subIssues(true)},
	{pattern: "DELETE/repo/issues/*/sub_issue", does: subIssues(false)},

	{pattern: "POST/repo/git/refs", does: (*step).postRef},
	{pattern: "{POST,PATCH,DELETE}/repo/git/refs/*/**", does: (*step).patchRef},
	{pattern: "{POST,PUT,DELETE}/repo/contents/**", does: commitsTo("branch")},
	{pattern: "POST/repo/merges", does: commitsTo("base")},

	{pattern: "POST/repo/{{issues,pulls}/*/comments,pulls/*/comments/*/replies}", does: (*step).post},
	{pattern: "POST/repo/commits/*/**/comments", does: (*step).post},
	{pattern: "POST/repo/{issues,pulls}", does: (*step).open},
	{pattern: "POST/repo/pulls/*/{reviews,reviews/*/events}", does: (*step).review},
	{pattern: "PUT/repo/pulls/*/{merge,merge-async}", does: (*step).merge},
	{pattern: "DELETE/repo/labels/*/**", does: (*step).removeLabelByName},

	{pattern: "{POST,PATCH}/repo", does: (*step).patchRepository},
	{pattern: "*/**/secrets/*", does: final("changed a secret", "GitHub never shows a secret's earlier value")},
	{pattern: "POST/repo/**/dispatches", does: final("dispatched a workflow", "a dispatched workflow cannot be recalled")},
}

// readRequest reads a REST request, or a push.
func (r *reading) readRequest(got *result) {
	if len(r.c.Write.Actions) == 0 || (got != nil && !got.sent) {
		return
	}
	action := r.c.Write.Actions[0]
	s := &step{reading: r, action: action, input: restFields(r.c.Write), about: restSubject(r.c.Write)}
	if got != nil {
		s.answered, s.payload, s.readBackAt = true, got.body, got.readBackAt
	}
	for _, name := range action.Foreseen {
		guessed := &step{reading: r, action: action, about: s.about}
		guessed.mutate(name)
	}
	for _, row := range routes {
		if route.Match(row.pattern, action.Route) {
			row.does(s)
			return
		}
	}
	s.noInverse()
}

// restFields returns those of the body, and those of the query that the body lacks.
func restFields(w *write.Write) fields {
	var body any
	decode(w.Body, &body)
	given, isObject := body.(map[string]any)
	if !isObject {
		given = fields{}
	}
	if body != nil && !isObject { // only labels can be sent bare
		given["labels"] = body
	}
	for name, values := range w.Actions[0].Inputs {
		if name != "" && !fields(given).has(name) {
			given[name] = values[len(values)-1]
		}
	}
	return given
}

// The things that a path names by a number of their own. The first that matches counts.
var numbered = []struct {
	pattern  string
	at       int // the number's place below the root
	typeName string
}{
	{pattern: "*/repo/issues/comments/*/**", at: 2, typeName: "IssueComment"},
	{pattern: "*/repo/pulls/comments/*/**", at: 2, typeName: "PullRequestReviewComment"},
	{pattern: "*/repo/comments/*/**", at: 1, typeName: "CommitComment"},
	{pattern: "*/repo/releases/*/**", at: 1, typeName: "Release"},
}

func restSubject(w *write.Write) owners.Subject {
	a := w.Actions[0]
	if a.Deed.Verb != "" {
		return a.Deed.About
	}
	for _, row := range numbered {
		if route.Match(row.pattern, a.Route) {
			return owners.Subject{Node: write.LegacyID(row.typeName, a.Below[row.at])}
		}
	}
	if !route.Match("*/repo/**", a.Route) || len(a.Targets) == 0 {
		return owners.Subject{}
	}
	if a.Targets[0].Kind == owners.RepositoryID {
		return owners.Subject{Node: write.LegacyID("Repository", a.Targets[0].Key), Number: numberInPath(a)}
	}
	return owners.Subject{Repository: a.Targets[0].Key, Number: numberInPath(a)}
}

// numberInPath returns that of the issue or pull request which a REST path names, or 0.
func numberInPath(a write.Action) int {
	if !route.Match("*/repo/{issues,pulls}/*/**", a.Route) {
		return 0
	}
	return repo.ParseNumber(a.Below[1])
}

// pathFrom returns the rest of the path below the root, which is a name that may hold slashes.
func (s *step) pathFrom(segment int) string { return strings.Join(s.action.Below[segment:], "/") }

func (s *step) patchConversation() {
	s.editTexts()
	in := s.input
	s.setState(in.text("state"), in.text("state_reason"))
	if s.action.Deed.Noun == write.PullRequest {
		if base := in.text("base"); base != "" {
			s.set(record.Base, "", base)
		}
		s.otherFields("title body state base")
		return
	}
	if in.has("labels") {
		labelsByName(replacing)(s)
	}
	if in.has("assignees") || in.has("assignee") {
		assigneesByName(replacing)(s)
	}
	if in.has("milestone") {
		s.setMilestoneByNumber(in.text("milestone"))
	}
	s.otherFields("title body state state_reason labels assignees assignee milestone")
}

func (s *step) patchRelease() {
	s.editTexts()
	var old struct{ TagName string }
	err := s.ask(owners.Question{About: s.about, Fields: "...on Release{tagName}"}, &old)
	if err == nil && s.input.text("tag_name") == old.TagName { // gh repeats it in every edit
		delete(s.input, "tag_name")
	}
	s.otherFields("name body")
}

func (s *step) patchMilestone() {
	var home struct {
		Milestone struct{ ID, URL, Title, Description string }
	}
	selection := fmt.Sprintf("milestone(number:%d){id url title description}", repo.ParseNumber(s.action.Below[1]))
	if err := s.ask(owners.Question{About: s.about, Of: owners.Home, Fields: selection}, &home); err != nil {
		s.unknown(record.Milestone, err)
		return
	}
	old := home.Milestone
	if s.input.has("title") {
		s.add(record.Change{Subject: old.ID, Aspect: record.Title, Before: old.Title, After: s.input.text("title")})
	}
	if s.input.has("description") {
		after := s.input.text("description")
		s.add(record.Change{Subject: old.ID, Aspect: record.Body, Before: old.Description, After: after})
	}
	s.linkTo(old.URL)
	s.otherFields("title description")
}

func (s *step) patchRepository() {
	if s.input.has("visibility") || s.input.has("private") {
		s.cannot("a change of visibility cannot be taken back", "changed the visibility")
	}
	s.otherFields("visibility private")
}
