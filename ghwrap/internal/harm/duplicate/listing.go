package duplicate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/owners"
)

// The state that a review has after each event.
var reviewStates = map[string]string{
	"APPROVE":         "APPROVED",
	"COMMENT":         "COMMENTED",
	"REQUEST_CHANGES": "CHANGES_REQUESTED",
}

// A listing is one page of what stands at a post's place, oldest first.
type listing struct {
	Inner *listing // if the place is further in
	List  struct {
		Nodes    []item
		PageInfo struct {
			HasPreviousPage bool
			StartCursor     string
		}
	}
	// Responses are a pull request's reviews beside its comments, or the other way round.
	Responses  struct{ Nodes []item }
	HeadRefOid string
}

// An item is anything in a listing. Each kind has the fields that its query asks for.
type item struct {
	ID, URL, Title, Body, State string
	CreatedAt, SubmittedAt      time.Time
	ViewerDidAuthor             bool
	HeadRefName, BaseRefName    string
	Path                        string
	OriginalLine                int
	Commit                      struct{ Oid string }
	ReplyTo                     *item
	// Parts are the comments of a review or a thread, or the replies to a discussion's comment.
	Parts struct{ Nodes []item }
}

// query returns the GraphQL for the page of the post's place that ends at the cursor $before.
func (p post) query() string {
	const (
		said   = "url body createdAt viewerDidAuthor"
		byAge  = ",orderBy:{field:CREATED_AT,direction:ASC}"
		others = "(last:20){nodes{createdAt viewerDidAuthor}}"
	)
	list := func(field, order, fields string) string {
		return fmt.Sprintf("list:%s(last:100,before:$before%s){pageInfo{hasPreviousPage startCursor} nodes{%s}}",
			field, order, fields)
	}
	inRepository := func(fields string) string {
		owner, name := owners.Quote(p.place.Name.Owner), owners.Quote(p.place.Name.Repo)
		return fmt.Sprintf("inner:repository(owner:%s,name:%s){%s}", owner, name, fields)
	}
	inConversation := func(ofIssue, ofPullRequest string) string {
		return inRepository(fmt.Sprintf("inner:issueOrPullRequest(number:%d){...on Issue{%s} ...on PullRequest{%s}}",
			p.place.Number, ofIssue, ofPullRequest))
	}

	var root string
	switch comments := list("comments", "", said); p.noun {
	case write.Issue:
		root = inRepository(list("issues", byAge, said+" title"))
	case write.Discussion:
		root = inRepository(list("discussions", byAge, said+" title"))
	case write.PullRequest:
		root = inRepository(list("pullRequests", byAge, said+" title state headRefName baseRefName"))
	case write.CommitComment:
		root = inRepository(fmt.Sprintf("inner:object(expression:%s){...on Commit{%s}}",
			owners.Quote(p.spot.commit), list("comments", "", said+" path")))
	case write.DiscussionComment:
		root = fmt.Sprintf("inner:node(id:%s){...on Discussion{%s} ...on DiscussionComment{%s}}",
			owners.Quote(p.spot.parent), list("comments", "", said+" parts:replies"+others), list("replies", "", said))
	case write.Review:
		const review = said + " state submittedAt commit{oid} parts:comments(first:100){nodes{body}}"
		root = inConversation("id", list("reviews", "", review)+" headRefOid responses:comments"+others)
	case write.ReviewComment:
		const thread = "id path originalLine parts:comments(last:100){nodes{id replyTo{id url} " + said + "}}"
		root = inConversation("id", list("reviewThreads", "", thread))
	default:
		root = inConversation(comments, comments+" responses:reviews"+others)
	}
	return "query($before:String){" + root + "}"
}

// An original is the earlier post of the same text.
type original struct {
	url string
	// answered is set if things have moved on since, so that the same words say something new.
	answered bool
}

// findIn returns this account's latest post of the same text since a time, or nil.
func (p post) findIn(l listing, since time.Time) *original {
	if p.noun != write.ReviewComment {
		return p.findAmong(l.List.Nodes, l, since)
	}
	var found *original
	for _, t := range l.List.Nodes {
		if p.goesTo(t) {
			found = cmp.Or(p.findAmong(t.Parts.Nodes, l, since), found)
		}
	}
	return found
}

func (p post) findAmong(items []item, l listing, since time.Time) *original {
	for i, it := range slices.Backward(items) {
		isRecent := it.CreatedAt.After(since) || it.SubmittedAt.After(since)
		if it.ViewerDidAuthor && isRecent && p.isSameAs(it) {
			return &original{url: it.URL, answered: p.isAnswered(it, items[i+1:], l)}
		}
	}
	return nil
}

// goesTo reports whether a review comment answers the thread t, or would start one where t is.
func (p post) goesTo(t item) bool {
	if p.thread == (thread{}) {
		return t.Path == p.spot.path && (p.spot.line == "" || p.spot.line == strconv.Itoa(t.OriginalLine))
	}
	isNamed := func(comment *item) bool {
		_, number, _ := strings.Cut(comment.URL, "#discussion_r")
		return comment.ID == p.thread.commentID || (number != "" && number == p.thread.commentNumber)
	}
	return t.ID == p.thread.id || slices.ContainsFunc(t.Parts.Nodes, func(comment item) bool {
		return isNamed(&comment) || (comment.ReplyTo != nil && isNamed(comment.ReplyTo))
	})
}

func (p post) isSameAs(it item) bool {
	if asStored(&it.Title) != p.title || asStored(&it.Body) != p.body {
		return false
	}
	switch p.noun {
	case write.PullRequest:
		return it.HeadRefName == p.spot.head && it.BaseRefName == p.spot.base
	case write.CommitComment:
		return it.Path == p.spot.path
	case write.Review:
		isStrange := func(comment item) bool { return !slices.Contains(p.inline, asStored(&comment.Body)) }
		// A write that submits a draft does not show the draft's comments.
		hasOtherComments := len(p.inline) > 0 && slices.ContainsFunc(it.Parts.Nodes, isStrange)
		return it.State == reviewStates[p.event] && !hasOtherComments
	default:
		return true
	}
}

// isAnswered is given the first post, and what follows it in its list.
//
// Things have moved on once somebody else has spoken after a comment or a review, after a push that follows a
// review, and once a pull request is closed. The same text then passes.
func (p post) isAnswered(first item, later []item, l listing) bool {
	switch p.noun {
	case write.Issue, write.Discussion: // a second one is a double, whatever has been said in the first
		return false
	case write.PullRequest:
		return first.State != "OPEN"
	case write.Review:
		overrules := func(it item) bool { return it.ViewerDidAuthor && it.State != "COMMENTED" && it.State != "PENDING" }
		if first.Commit.Oid != l.HeadRefOid || slices.ContainsFunc(later, overrules) {
			return true
		}
	}
	byAnother := func(it item) bool { return !it.ViewerDidAuthor }
	respondsLater := func(it item) bool { return byAnother(it) && it.CreatedAt.After(first.CreatedAt) }
	hasReply := p.noun == write.DiscussionComment && slices.ContainsFunc(first.Parts.Nodes, byAnother)
	return hasReply || slices.ContainsFunc(later, byAnother) || slices.ContainsFunc(l.Responses.Nodes, respondsLater)
}
