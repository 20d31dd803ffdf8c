package duplicate

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

// A post is a new text and where it goes, in the same terms for REST and GraphQL.
type post struct {
	noun  write.Noun
	place owners.Place // the repository, and the number of the issue or pull request
	spot  spot
	// thread is set for a reply in a review thread.
	thread thread

	title, body string
	event       string   // a review's
	inline      []string // the texts of a review's comments, sorted
}

// A spot narrows a place down. Each noun sets the fields that it has.
type spot struct {
	parent     string // the node ID of a discussion, or of a comment in one
	commit     string
	path       string
	line       string
	position   string
	head, base string
}

// A thread is how a reply names its review thread: by its own ID, or by a comment in it.
type thread struct{ id, commentID, commentNumber string }

// git's shortest usual form of a commit's hash, which all longer ones share.
const shortHash = 7

// postsOf returns what a write would publish, less commands to bots.
func postsOf(c *gate.Case) (posts []post) {
	for _, a := range c.Write.Actions {
		if p, ok := postOf(c, a); ok && !p.isCommand() {
			posts = append(posts, p)
		}
	}
	return posts
}

func postOf(c *gate.Case, a write.Action) (p post, ok bool) {
	if a.Deed.Verb != write.Create {
		return post{}, false
	}
	p = post{noun: a.Deed.Noun, place: placeOf(c, a), title: asStored(a.Deed.Title), body: asStored(a.Deed.Body)}
	if p.place.Name.Repo == "" { // GitHub does not know it, so the write fails by itself
		return post{}, false
	}
	switch p.noun {
	case write.Comment, write.Issue, write.Discussion:
	case write.DiscussionComment:
		p.spot.parent = a.Deed.About.Node
	case write.PullRequest:
		p.spot.head, p.spot.base = branchIn(input(a, "head", "headRefName")), input(a, "base", "baseRefName")
	case write.CommitComment:
		p.spot = spot{path: input(a, "path"), position: input(a, "position"), line: input(a, "line")}
		p.spot.commit = strings.Join(a.Below[1:len(a.Below)-1], "/")
	case write.ReviewComment:
		if p.thread = threadOf(a); p.thread == (thread{}) {
			p.spot = spot{path: input(a, "path"), position: input(a, "position"), line: input(a, "line")}
		}
	case write.Review:
		p.event, p.inline = strings.ToUpper(input(a, "event")), inlineTexts(c.Write, a)
		// With no event it stays a draft, and with no text it can only be submitting one.
		isWordless := p.event == "COMMENT" && p.body == "" && len(p.inline) == 0
		return p, reviewStates[p.event] != "" && !isWordless
	default:
		return post{}, false
	}
	return p, true
}

// placeOf passes over the other targets of an action, such as a new issue's labels and projects.
func placeOf(c *gate.Case, a write.Action) owners.Place {
	if c.Write.API == write.GraphQL {
		return c.Facts.Places[owners.Target{Kind: owners.Node, Key: a.Deed.About.Node}]
	}
	place := c.PlaceOf(a)
	if len(a.Below) > 1 && a.Deed.Noun != write.CommitComment {
		place.Number = repo.ParseNumber(a.Below[1])
	}
	return place
}

func threadOf(a write.Action) thread {
	if strings.HasSuffix(a.Route, "/replies") {
		return thread{commentNumber: a.Below[len(a.Below)-2]}
	}
	return thread{
		id:            input(a, "pullRequestReviewThreadId"),
		commentID:     input(a, "inReplyTo"),
		commentNumber: input(a, "in_reply_to"),
	}
}

// input returns the value that was given under one of an input's names.
func input(a write.Action, names ...string) string {
	for _, name := range names {
		if values := a.Inputs[name]; len(values) > 0 {
			return values[len(values)-1]
		}
	}
	return ""
}

// branchIn takes the owner off "owner:branch".
func branchIn(head string) string { return head[strings.LastIndex(head, ":")+1:] }

func inlineTexts(w *write.Write, a write.Action) (texts []string) {
	if w.API == write.GraphQL {
		for _, body := range a.Inputs["body"] {
			texts = append(texts, asStored(&body))
		}
		if own := slices.Index(texts, asStored(a.Deed.Body)); own >= 0 && a.Deed.Body != nil {
			texts = slices.Delete(texts, own, own+1)
		}
	} else {
		var review struct{ Comments []struct{ Body string } }
		_ = json.Unmarshal(w.Body, &review) // GitHub rejects any other shape
		for _, comment := range review.Comments {
			texts = append(texts, asStored(&comment.Body))
		}
	}
	slices.Sort(texts)
	return texts
}

// asStored returns a text as GitHub keeps it: trimmed, and perhaps with other line endings.
func asStored(text *string) string {
	if text == nil {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(*text, "\r\n", "\n"))
}

func (p post) isCommand() bool {
	hasOnlyBody := p.title == "" && p.spot.head == "" && len(p.inline) == 0
	return hasOnlyBody && isBotCommand(p.body)
}

// A mark is what is stored of a post. Both parts are hashes.
type mark struct {
	// Key stands for the text and its place. A reply's place is its pull request, since
	// only GitHub knows whether a comment's number and a thread's ID name the same thread.
	Key string `json:"key"`
	// Thread and Comment stand for the name by which a reply knows its thread.
	Thread  string `json:"thread,omitempty"`
	Comment string `json:"comment,omitempty"`
}

func (p post) mark() mark {
	s := p.spot
	m := mark{Key: hash(slices.Concat([]string{
		string(p.noun), strings.ToLower(p.place.String()),
		s.parent, strings.ToLower(s.commit[:min(len(s.commit), shortHash)]), s.path, s.line, s.position, s.head, s.base,
		p.title, p.body, p.event,
	}, p.inline)...)}
	switch {
	case p.thread.id != "":
		m.Thread = hash(p.thread.id)
	case p.thread != thread{}:
		m.Comment = hash(p.thread.commentID, p.thread.commentNumber)
	}
	return m
}

// mayEqual reports whether two marks can be of the same post. Only equal marks are sure to be.
func (m mark) mayEqual(other mark) bool {
	inOtherThread := m.Thread != "" && other.Thread != "" && m.Thread != other.Thread
	return m.Key == other.Key && !inOtherThread
}

func hash(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
