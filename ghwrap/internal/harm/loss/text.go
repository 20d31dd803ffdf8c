package loss

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// The things that are nothing but their text. Deleting any other is for the rule irreversible to judge.
var comments = []write.Noun{
	write.Comment, write.ReviewComment, write.Review, write.CommitComment, write.DiscussionComment,
}

// A post is a text as it stands on GitHub.
type post struct {
	URL, Title, Body string
	ViewerDidAuthor  bool
	Author           struct {
		Type  string `json:"__typename"`
		Login string // empty if the account is gone
	}
}

const (
	postFields = "...on Comment{body viewerDidAuthor author{__typename login}}" +
		" ...on Issue{url title} ...on PullRequest{url title} ...on Discussion{url title}" +
		" ...on IssueComment{url} ...on PullRequestReview{url} ...on PullRequestReviewComment{url}" +
		" ...on CommitComment{url} ...on DiscussionComment{url}"
	releaseFields = "...on Release{url title:name body:description author{__typename login}}"
)

// A release does not say whether the viewer wrote it.
var viewerQuestion = owners.Question{Fields: "viewer{login}"}

// touchesText reports whether a deed could lose words. A new title cannot, since the timeline shows the old one.
func touchesText(deed write.Deed) bool {
	if deed.Verb == write.Remove {
		return slices.Contains(comments, deed.Noun)
	}
	return deed.Verb == write.Edit && (deed.Body != nil || emptiesTitle(deed))
}

func emptiesTitle(deed write.Deed) bool { return deed.Title != nil && isBlank(*deed.Title) }

func postQuestion(deed write.Deed) owners.Question {
	if deed.Noun == write.Release {
		return owners.Question{About: deed.About, Fields: releaseFields}
	}
	return owners.Question{About: deed.About, Fields: postFields}
}

func textQuestions(_ *gate.Case, a write.Action) []owners.Question {
	switch {
	case !touchesText(a.Deed):
		return nil
	case a.Deed.Noun == write.Release:
		return []owners.Question{postQuestion(a.Deed), viewerQuestion}
	}
	return []owners.Question{postQuestion(a.Deed)}
}

// lostText objects to an edit that does [damage], and to rewriting or deleting another person's words.
// It covers issues, pull requests, discussions, releases, reviews and comments.
func lostText(c *gate.Case, a write.Action) *decision.Decision {
	deed := a.Deed
	if !touchesText(deed) {
		return nil
	}
	var old post
	if err := c.Facts.Answer(postQuestion(deed), &old); err != nil {
		return unknown(decision.LostText, fmt.Sprintf("the %s that this would %s", deed.Noun, deed.Verb), err)
	}
	refuse := func(does string, advice ...string) *decision.Decision {
		return decision.Refuse(decision.LostText, "this would "+does+" "+old.URL, advice...)
	}
	writer, isAnothers := otherWriter(c, deed.Noun, old)

	if deed.Verb == write.Remove && isAnothers {
		return refuse("delete what "+writer+" wrote in", "A reply answers it and leaves it in place.")
	}
	if emptiesTitle(deed) && !isBlank(old.Title) {
		return refuse("empty the title of")
	}
	if deed.Body == nil {
		return nil
	}
	if isAnothers && !keepsWords(old.Body, *deed.Body) {
		const advice = "Ticking a box in it passes, and so does adding lines to it, or posting a comment."
		return refuse("rewrite what "+writer+" wrote in", advice).Offer(readWay(c, a))
	}
	if does := damage(old.Body, *deed.Body); does != "" {
		return refuse(does, "An edit replaces the whole text, so it has to hold all that is to stay.").Offer(readWay(c, a))
	}
	return nil
}

// otherWriter names who wrote a post, and reports whether that is another person. Of bots, only a reviewer counts.
func otherWriter(c *gate.Case, noun write.Noun, p post) (name string, isAnother bool) {
	name = cmp.Or(p.Author.Login, "a deleted account")
	isBot := p.Author.Type == "Bot" || strings.HasSuffix(name, "[bot]")
	switch noun {
	case write.Review, write.ReviewComment:
		return name, !p.ViewerDidAuthor
	case write.Release:
		var viewer struct{ Login string }
		_ = c.Facts.Answer(viewerQuestion, &viewer) // a viewer who is not known is not the writer
		isPerson := p.Author.Login != "" && !isBot  // only a User can be shown as its author
		return name, isPerson && !strings.EqualFold(name, viewer.Login)
	}
	return name, !p.ViewerDidAuthor && !isBot
}

// readWay returns a command that prints the text which an action would replace.
func readWay(c *gate.Case, a write.Action) decision.Way {
	place := c.PlaceOf(a)
	var args []string
	switch {
	case c.Write.API == write.REST:
		args = []string{write.JoinPath(c.Write.Path), "--jq", ".body"}
	case a.Deed.Noun == write.Issue || a.Deed.Noun == write.PullRequest:
		args = []string{fmt.Sprintf("repos/%s/issues/%d", place.Name.FullName(), place.Number), "--jq", ".body"}
	default:
		const query = "query=query($id:ID!){node(id:$id){...on Comment{body}}}"
		args = []string{"graphql", "-f", query, "-f", "id=" + a.Deed.About.Node, "--jq", ".data.node.body"}
	}
	return decision.Way{Says: "This prints it as it stands", Command: route.API(string(c.Write.Site), args...)}
}
