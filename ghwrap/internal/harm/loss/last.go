package loss

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// On an issue, gh looks for the user's last comment among the first 100 only. It sends these operations for
// --edit-last and --delete-last and for nothing else, so a broker can tell them with no command line.
var lastCommentOperation = regexp.MustCompile(`^mutation Comment(?:Update|Delete)\(\$input:`)

const (
	// GitHub closes a conversation to comments at 2,500, which is this many pages.
	maxPages = 25
	// A longer body is not repeated in a hint.
	maxHintedBody = 200
)

func meansLast(w *write.Write, a write.Action) bool {
	if w.API != write.GraphQL || len(w.Actions) != 1 || a.Deed.Noun != write.Comment {
		return false
	}
	var request struct{ Query string }
	return json.Unmarshal(w.Body, &request) == nil && lastCommentOperation.MatchString(request.Query)
}

type listedComment struct {
	ID, FullDatabaseID string
	ViewerDidAuthor    bool
}

type commentPage struct {
	Comments struct {
		Nodes    []listedComment
		PageInfo struct {
			HasPreviousPage bool
			StartCursor     string
		}
	}
}

// pageQuestion asks for the comments before a cursor, or for the newest if it is empty.
func pageQuestion(a write.Action, cursor string) owners.Question {
	arguments := "last:100"
	if cursor != "" {
		arguments += ",before:" + owners.Quote(cursor)
	}
	page := "{comments(" + arguments + "){nodes{id fullDatabaseId viewerDidAuthor} pageInfo{hasPreviousPage startCursor}}}"
	fields := "...on Issue" + page + " ...on PullRequest" + page
	return owners.Question{About: a.Deed.About, Of: owners.Conversation, Fields: fields}
}

func lastQuestions(c *gate.Case, a write.Action) []owners.Question {
	if !meansLast(c.Write, a) {
		return nil
	}
	return []owners.Question{pageQuestion(a, "")}
}

// findLast reads back from the end of the conversation to the viewer's last comment, which is empty if there is none.
func findLast(a write.Action, answer func(owners.Question, any) error) (listedComment, error) {
	cursor := ""
	for range maxPages {
		var page commentPage
		if err := answer(pageQuestion(a, cursor), &page); err != nil {
			return listedComment{}, err
		}
		for _, comment := range slices.Backward(page.Comments.Nodes) {
			if comment.ViewerDidAuthor {
				return comment, nil
			}
		}
		if !page.Comments.PageInfo.HasPreviousPage {
			return listedComment{}, nil
		}
		cursor = page.Comments.PageInfo.StartCursor
	}
	return listedComment{}, fmt.Errorf("it is not among the last %d pages", maxPages)
}

// learnLast fetches the further pages that findLast needs.
func learnLast(ctx context.Context, c *gate.Case, source gate.Source) {
	fetch := func(q owners.Question, page any) error {
		if _, asked := c.Facts.Answers[q]; !asked {
			source.Ask(ctx, q)
		}
		return c.Facts.Answer(q, page)
	}
	for _, a := range c.Write.Actions {
		if meansLast(c.Write, a) {
			_, _ = findLast(a, fetch) // the rule reads the same answers
		}
	}
}

func notTheLast(c *gate.Case, a write.Action) *decision.Decision {
	if !meansLast(c.Write, a) {
		return nil
	}
	last, err := findLast(a, c.Facts.Answer)
	if err != nil {
		return unknown(decision.LostText, "your last comment", err)
	}
	if last.ID == "" || last.ID == a.Deed.About.Node {
		return nil
	}
	place := c.PlaceOf(a)
	reason := fmt.Sprintf("gh reads only the first 100 comments, so this would %s one that is not your last", a.Deed.Verb)
	path := fmt.Sprintf("repos/%s/issues/comments/%s", place.Name.FullName(), last.FullDatabaseID)
	return decision.Refuse(decision.LostText, reason).Offer(lastWay(string(c.Write.Site), path, a.Deed))
}

// lastWay returns a command that does the deed to the comment at path.
// It reads first, so that the number has been seen.
func lastWay(host, path string, deed write.Deed) decision.Way {
	read := route.API(host, path, "--jq", ".html_url")
	switch body := deed.Body; {
	case body == nil:
		return decision.Way{Says: "This deletes your last", Command: read + " && " + route.API(host, path, "-X", "DELETE")}
	case len(*body) <= maxHintedBody && printable.Line(*body) == *body:
		edit := route.API(host, path, "-X", "PATCH", "-f", "body="+*body, "--silent")
		return decision.Way{Says: "This edits your last", Command: read + " && " + edit}
	}
	const says = "This reads your last, which a PATCH of the same path with -F body=@FILE then edits"
	return decision.Way{Says: says, Command: route.API(host, path)}
}
