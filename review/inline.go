package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Note is a new comment on a line of the diff, or on the lines from StartLine to Line.
type Note struct {
	Path            string
	StartLine, Line int
	Side            string // RIGHT, the default, or LEFT for a deleted line
	Body            string
}

// Place returns path:line.
func (n Note) Place() string { return place(n.Path, n.Line) }

// Check says what is wrong with n before any diff is read, and fills in its defaults.
func (n *Note) Check() error {
	n.Side = cmp.Or(strings.ToUpper(n.Side), right)
	if n.StartLine == n.Line {
		n.StartLine = 0
	}
	switch {
	case n.Path == "" || n.Line < 1 || n.Body == "":
		return errors.New("a comment needs a path, a line and a body")
	case n.StartLine < 0 || n.StartLine > n.Line:
		return errors.New("the start line must come before the line")
	case n.Side != left && n.Side != right:
		return errors.New("the side must be LEFT or RIGHT")
	}
	return nil
}

// ReadNotes reads a batch of comments. A fault is a bad-batch refusal that names its line.
func ReadNotes(text []byte) ([]Row[Note], error) {
	return readRows(text, `{"path": "a.go", "line": 42, "body": "the comment"}`, func(f *fields) Note {
		n := Note{
			Path:      f.text("path"),
			StartLine: f.line("start_line"),
			Line:      f.line("line"),
			Side:      f.text("side"),
			Body:      f.text("body"),
		}
		if err := n.Check(); err != nil {
			f.fail("%w", err)
		}
		return n
	})
}

// An Inlined says what became of the notes.
type Inlined struct {
	Posted, Earlier []Note // by this call, and before it
	URL             string // of the review, if one was posted
}

// Inline checks every note against the diff, and then posts as one review those
// that the viewer has not posted before.
func (c *Client) Inline(ctx context.Context, pr *PullRequest, rows []Row[Note]) (Inlined, error) {
	notes, err := c.checkNotes(ctx, pr, rows)
	if err != nil {
		return Inlined{}, err
	}
	result := pr.sortNotes(notes)
	if len(result.Posted) == 0 {
		return result, nil
	}
	w, err := c.takeTurn(ctx, pr.id)
	if err != nil {
		return Inlined{}, err
	}
	defer w.turn.End()
	err = w.catchUp(ctx, pr.readAt, func() ([]string, error) {
		now, err := c.Load(ctx, pr.ref())
		if err != nil {
			return nil, err
		}
		result = now.sortNotes(notes)
		return noteTexts(result.Posted), pr.checkHead(now.head)
	})
	if err != nil {
		return Inlined{}, err
	}
	if len(result.Posted) == 0 {
		return result, nil
	}
	if result.URL, err = w.postReview(ctx, pr, result.Posted); err != nil {
		return Inlined{}, fmt.Errorf("posting the review: %w", err)
	}
	return result, nil
}

// checkNotes returns the rows' notes, each with the whole path of its file, unless one would be refused.
func (c *Client) checkNotes(ctx context.Context, pr *PullRequest, rows []Row[Note]) ([]Note, error) {
	files, err := c.changedFiles(ctx, pr.ref())
	if err != nil {
		return nil, err
	}
	// The diff is the newest commit's, and the comments will be placed in the one that was loaded.
	now, err := queryPullRequest[struct{ HeadRefOid string }](ctx, c, pr.ref(), map[string]any{})
	if err != nil {
		return nil, err
	}
	if err := pr.checkHead(now.HeadRefOid); err != nil {
		return nil, err
	}
	notes := make([]Note, len(rows))
	texts := make([]string, len(rows)) // of those that are still to be posted
	anyNew := false
	for i, row := range rows {
		notes[i] = row.Value
		if err := notes[i].Check(); err != nil {
			return nil, err
		}
		if err := notes[i].locate(pr, files); err != nil {
			return nil, inRow(row.Line, err)
		}
		if pr.noteURL(notes[i]) == "" {
			texts[i], anyNew = notes[i].Body, true
		}
	}
	if !anyNew {
		return notes, nil
	}
	if pr.pendingReview {
		return nil, pendingReview(pr)
	}
	i, err := c.checkTexts(ctx, pr, texts)
	return notes, inRow(rows[i].Line, err)
}

// checkHead fails if head is not the commit that was loaded.
func (pr *PullRequest) checkHead(head string) error {
	if head == pr.head {
		return nil
	}
	return fmt.Errorf("%s has just moved from %s to %s, where the lines may differ; nothing was written",
		pr, short(pr.head), short(head))
}

// sortNotes parts the notes that are there already from those that are to be posted.
func (pr *PullRequest) sortNotes(notes []Note) Inlined {
	var sorted Inlined
	for _, n := range notes {
		if pr.noteURL(n) != "" {
			sorted.Earlier = append(sorted.Earlier, n)
		} else if !slices.Contains(sorted.Posted, n) {
			sorted.Posted = append(sorted.Posted, n)
		}
	}
	return sorted
}

// noteURL returns the link to the viewer's published comment that says n, or "".
func (pr *PullRequest) noteURL(n Note) string {
	for _, t := range pr.Threads {
		if t.Path == n.Path && t.Line == n.Line && t.First().isOwn(n.Body) {
			return t.First().URL
		}
	}
	return ""
}

// noteTexts spells each note as far as noteURL tells them apart.
func noteTexts(notes []Note) []string {
	texts := make([]string, len(notes))
	for i, n := range notes {
		texts[i] = n.Place() + " " + asStored(n.Body)
	}
	return texts
}

func (w writer) postReview(ctx context.Context, pr *PullRequest, notes []Note) (string, error) {
	// githubv4 names an input's type after its Go type. This one spares a pointer for each field.
	type AddPullRequestReviewInput map[string]any
	threads := make([]map[string]any, len(notes))
	for i, n := range notes {
		threads[i] = map[string]any{"path": n.Path, "line": n.Line, "side": n.Side, "body": n.Body}
		if n.StartLine != 0 {
			threads[i]["startLine"], threads[i]["startSide"] = n.StartLine, n.Side
		}
	}
	var m struct {
		Add struct{ PullRequestReview struct{ URL string } } `graphql:"addPullRequestReview(input: $input)"`
	}
	// The commit keeps the lines meaning what they meant when they were checked.
	input := AddPullRequestReviewInput{
		"pullRequestId": pr.id, "commitOID": pr.head, "event": "COMMENT", "threads": threads,
	}
	unknown, err := w.write(ctx, noteTexts(notes), func() error { return w.graphql.Mutate(ctx, &m, input, nil) })
	if unknown != nil {
		// A review lands whole or not at all, so its first note stands for the rest.
		if now, readErr := w.Load(ctx, pr.ref()); readErr == nil && now.noteURL(notes[0]) != "" {
			unknown.Confirm(now.noteURL(notes[0]))
			return now.noteURL(notes[0]), nil
		}
	}
	if err == nil && m.Add.PullRequestReview.URL == "" {
		err = errors.New("GitHub returned no review")
	}
	return m.Add.PullRequestReview.URL, plain(err)
}
