package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review/internal/prose"
)

// A PullRequest holds every review thread of one pull request, oldest first.
type PullRequest struct {
	Repo    Repo
	Number  int
	Threads []*Thread

	id, head      string
	readAt        time.Time       // when the reading began
	pendingReview bool            // the viewer has a review in draft
	hasCommit     map[string]bool // those that are known to be on GitHub
	index         *index
}

func (pr *PullRequest) String() string { return pr.ref().String() }

func (pr *PullRequest) ref() Ref { return Ref{Repo: pr.Repo, Number: pr.Number} }

// command spells `safegh pr VERB` for this pull request.
func (pr *PullRequest) command(verb string, flags ...string) string {
	words := []string{"safegh", "pr", verb, strconv.Itoa(pr.Number), "-R", pr.Repo.String()}
	return printable.Command(append(words, flags...)...)
}

// A Thread is one conversation on a line or a file.
type Thread struct {
	Path string
	// Line is 0 for a thread on a whole file. In an outdated thread it counts in the commit that was reviewed.
	Line       int
	IsResolved bool
	IsOutdated bool
	Hunk       string // the diff up to Line, if it was asked for
	Comments   []Comment

	id        string
	startLine int
	readAt    time.Time       // when the reading began
	readings  *prose.Readings // of the first comment, for matching
	index     *index          // that holds it, if there is one
}

// A Comment is one message of a thread.
type Comment struct {
	Author    string    `json:"author"` // "ghost" for a deleted account, as on the page
	Body      string    `json:"body"`
	URL       string    `json:"url"`
	CreatedAt time.Time `json:"createdAt"`
	// IsStranger is set if the author is another person, who has no role in the repository.
	IsStranger bool `json:"isStranger"`

	own, pending bool
}

// Byline names the author on one printable line, and marks a stranger.
func (c Comment) Byline() string {
	if c.IsStranger {
		return printable.Line(c.Author) + " (no role in this repository)"
	}
	return printable.Line(c.Author)
}

// Visible returns the comment's Markdown without what the page hides, such as HTML comments and invisible characters.
func (c Comment) Visible() string {
	shown, _ := prose.Shown(c.Body)
	return shown
}

// Hidden names the kinds of text that [Comment.Visible] leaves out, or is "" if it leaves out nothing.
func (c Comment) Hidden() string {
	_, leftOut := prose.Shown(c.Body)
	return leftOut
}

// Place returns path:line, or the path alone.
func (t *Thread) Place() string { return place(t.Path, t.Line) }

func place(path string, line int) string {
	if line == 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}

// First returns the comment that opened the thread.
func (t *Thread) First() Comment {
	if len(t.Comments) == 0 {
		return Comment{}
	}
	return t.Comments[0]
}

// IsUnanswered reports whether someone other than the viewer spoke last. A draft is no answer, since nobody sees it.
func (t *Thread) IsUnanswered() bool {
	for _, c := range slices.Backward(t.Comments) {
		if !c.pending {
			return !c.own
		}
	}
	return false
}

// Gist returns the start of the first comment, on one printable line.
func (t *Thread) Gist(limit int) string { return prose.Gist(t.First().Body, limit) }

// copilot is the reviewer's login in GraphQL. REST adds "[bot]" to a bot's.
const copilot = "copilot-pull-request-reviewer"

func normalLogin(login string) string {
	login = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(login)), "@"), "[bot]")
	if login == "copilot" {
		return copilot
	}
	return login
}

func sameLogin(a, b string) bool { return normalLogin(a) == normalLogin(b) }
