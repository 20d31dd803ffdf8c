package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

// Where each mutation's payload has what it made.
var madeAt = map[string][]string{
	"addComment":                      {"commentEdge", "node"},
	"addDiscussionComment":            {"comment"},
	"addPullRequestReviewComment":     {"comment"},
	"addPullRequestReviewThreadReply": {"comment"},
	"addPullRequestReview":            {"pullRequestReview"},
	"submitPullRequestReview":         {"pullRequestReview"},
	"createIssue":                     {"issue"},
	"createPullRequest":               {"pullRequest"},
	"createDiscussion":                {"discussion"},
}

// The marks in a link that are followed by the number of a thing.
var linkMarks = map[string]string{
	"#issuecomment-":      "IssueComment",
	"#discussion_r":       "PullRequestReviewComment",
	"#pullrequestreview-": "PullRequestReview",
}

// A candidate is one of the newest things in the place where the step made one.
type candidate struct {
	ID, URL, Title, Body string
	ViewerDidAuthor      bool
}

const (
	newestPosts  = "(last:20){nodes{id url body viewerDidAuthor}}"
	newestOpened = "(last:20,orderBy:{field:CREATED_AT,direction:ASC}){nodes{id url title body viewerDidAuthor}}"
)

// The questions that list the newest things of a kind.
var newestFields = map[write.Noun]owners.Question{
	write.Comment: {
		Fields: "...on Issue{made:comments" + newestPosts + "} ...on PullRequest{made:comments" + newestPosts + "}",
	},
	write.Review:        {Of: owners.Conversation, Fields: "...on PullRequest{made:reviews" + newestPosts + "}"},
	write.ReviewComment: {Fields: "...on PullRequestReviewThread{made:comments" + newestPosts + "}"},
	write.DiscussionComment: {
		Fields: "...on Discussion{made:comments" + newestPosts + "} ...on DiscussionComment{made:replies" + newestPosts + "}",
	},
	write.Issue:       {Of: owners.Home, Fields: "made:issues" + newestOpened},
	write.PullRequest: {Of: owners.Home, Fields: "made:pullRequests" + newestOpened},
	write.Discussion:  {Of: owners.Home, Fields: "made:discussions" + newestOpened},
}

// made returns what the step has made, with no ID if that is not known.
func (s *step) made() (t thing) {
	if !s.answered {
		return t
	}
	t = s.madeInAnswer()
	for mark, typeName := range linkMarks {
		if _, number, _ := strings.Cut(t.URL, mark); t.ID == "" && write.IsNumber(number) {
			t.ID = write.LegacyID(typeName, number)
		}
	}
	if t.ID == "" {
		t = s.madeByListing(t.URL)
	}
	s.linkTo(t.URL)
	return t
}

func (s *step) madeInAnswer() thing {
	var at fields
	decode(s.payload, &at)
	if s.c.Write.API == write.REST {
		return thing{ID: at.text("node_id"), URL: cmp.Or(at.text("html_url"), s.readBackAt)}
	}
	path, listed := madeAt[s.action.Name]
	if !listed {
		return thing{}
	}
	for _, field := range path {
		at = at.object(field)
	}
	return thing{ID: at.text("id"), URL: cmp.Or(at.text("url"), s.readBackAt)}
}

// madeByListing finds what the answer does not name, as gh's for a review does not. It is the one at
// the link, if there is a link, and else the viewer's newest with the same text.
func (s *step) madeByListing(link string) thing {
	deed := s.action.Deed
	q, listable := newestFields[deed.Noun]
	q.About = s.about
	var newest struct{ Made struct{ Nodes []candidate } }
	if !listable || s.ask(q, &newest) != nil {
		return thing{URL: link}
	}
	isSame := func(c candidate) bool {
		if link != "" {
			return c.URL == link
		}
		return c.ViewerDidAuthor && sameText(c.Title, deed.Title) && sameText(c.Body, deed.Body)
	}
	for _, c := range slices.Backward(newest.Made.Nodes) {
		if isSame(c) && !s.isTaken(c.ID) {
			return thing{ID: c.ID, URL: c.URL}
		}
	}
	return thing{URL: link}
}

// isTaken reports whether an earlier mutation of the request accounts for a node.
func (r *reading) isTaken(id string) bool {
	return slices.ContainsFunc(r.changes, func(c record.Change) bool { return c.Subject == id })
}

func sameText(found string, sent *string) bool {
	return strings.TrimSpace(found) == strings.TrimSpace(orEmpty(sent))
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// addNew notes that the step makes a thing.
func (s *step) addNew(a record.Aspect, value string) {
	t := s.made()
	c := record.Change{Subject: t.ID, Aspect: a, After: value}
	if t.ID == "" {
		s.cannot(fmt.Sprintf("GitHub did not say which %s was made, if any", s.action.Deed.Noun), s.describe(c))
		return
	}
	if t.URL != "" {
		c.Extra = map[string]string{"url": t.URL}
	}
	s.add(c)
}

func (s *step) post() { s.addNew(record.Posted, orEmpty(s.action.Deed.Body)) }

func (s *step) open() {
	s.addNew(record.Opened, record.On)
}

func (s *step) review() {
	if s.input.text("event") == "" {
		s.cannot("a pending review is shown to nobody, and stays", "+pending review")
		return
	}
	s.addNew(record.Reviewed, record.On)
}

func (s *step) merge() {
	t, err := s.subject()
	if err != nil && s.c.Write.API == write.REST {
		s.unknown(record.Merged, err)
		return
	}
	s.add(record.Change{Subject: cmp.Or(t.ID, s.about.Node), Aspect: record.Merged, After: record.On})
}

func (s *step) removeComment() {
	if s.action.Deed.Noun == write.CommitComment {
		s.noInverse()
		return
	}
	var conversation thing
	unidentified := s.ask(owners.Question{About: s.about, Of: owners.Conversation, Fields: thingFields}, &conversation)
	var old struct {
		ID, Body string
		ReplyTo  struct{ ID string }
	}
	const selection = "id ...on Comment{body} ...on DiscussionComment{replyTo{id}}"
	err := s.ask(owners.Question{About: s.about, Fields: selection}, &old)
	thread := cmp.Or(s.threadLeftBy(old.ID), old.ReplyTo.ID)
	if err != nil || unidentified != nil {
		s.unknown(record.RemovedComment, unidentified, err)
		return
	}
	s.linkTo(conversation.URL)
	s.add(record.Change{
		Subject: cmp.Or(thread, conversation.ID), Aspect: record.RemovedComment, Item: old.ID, Before: old.Body,
	})
}

// threadLeftBy returns the review thread of a comment that is deleted, or "" if none will be left.
func (s *step) threadLeftBy(comment string) string {
	if s.action.Deed.Noun != write.ReviewComment {
		return ""
	}
	const selection = "...on PullRequest{reviewThreads(last:100){nodes{id comments(last:100){nodes{id}}}}}"
	var pr struct {
		ReviewThreads struct {
			Nodes []struct {
				ID       string
				Comments memberList
			}
		}
	}
	_ = s.ask(owners.Question{About: s.about, Of: owners.Conversation, Fields: selection}, &pr) // the pull request will do
	for _, thread := range pr.ReviewThreads.Nodes {
		if all := thread.Comments.Nodes; len(all) > 1 && slices.Contains(all, member{ID: comment}) {
			return thread.ID
		}
	}
	return ""
}
