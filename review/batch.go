package review

import (
	"context"
	"slices"
	"time"
)

// GitHub advises this much between writes that create content, and allows 80 a minute.
const pace = time.Second

// ReadReplies reads a batch of replies. A fault is a bad-batch refusal that names its line.
func ReadReplies(text []byte) ([]Row[Reply], error) {
	const form = `{"match": "words from the comment", "path": "a.go", "line": 42, "body": "the reply", "resolve": true}`
	return readRows(text, form, func(f *fields) Reply {
		r := Reply{Selector: takeSelector(f), Body: f.text("body")}
		r.Resolve, _ = take[bool](f, "resolve", "true or false")
		if r.Body == "" {
			f.fail("it has no body")
		}
		return r
	})
}

// ReadSelectors reads a batch whose rows only pick threads. A fault is a bad-batch refusal that names its line.
func ReadSelectors(text []byte) ([]Row[Selector], error) {
	return readRows(text, `{"match": "words from the comment", "path": "a.go", "line": 42}`, takeSelector)
}

// describingKeys are the fields of `pr threads --json` that pick nothing. A row may keep them.
var describingKeys = []string{"author", "comments", "diffHunk", "flags", "isOutdated", "isResolved"}

func takeSelector(f *fields) Selector {
	for _, key := range describingKeys {
		delete(f.values, key)
	}
	s := Selector{Match: f.text("match"), Path: f.text("path"), Line: f.line("line")}
	if link := f.text("url"); link != "" {
		if s.Comment = commentNumber(link); s.Comment == "" {
			f.fail("url is not a link to a review comment")
		}
	}
	if s == (Selector{}) {
		f.fail("it has no match, path, line or url to pick a thread by")
	}
	return s
}

// ReplyAll checks every row, and only then carries each out as [Client.Reply]
// does. It calls report for each row that it starts, and stops at the first
// that fails. A resolve that GitHub rejects does not stop it: no rerun would get past that row.
func (c *Client) ReplyAll(ctx context.Context, pr *PullRequest, rows []Row[Reply], report func(Result)) error {
	if len(rows) == 0 {
		return nil
	}
	threads, err := pickRows(rows, pr.pickFor)
	if err != nil {
		return err
	}
	if err := c.checkReplies(ctx, pr, rows, threads); err != nil {
		return err
	}
	var (
		steps    []rowStep
		lastPost time.Time
	)
	for i, row := range resolvingLast(rows, threads) {
		t, reply := threads[i], row.Value
		do := func(result *Result) error {
			if result.URL == "" && t.lacks(reply.Body) {
				if err := sleep(ctx, pace-time.Since(lastPost)); err != nil {
					return err
				}
				defer func() { lastPost = time.Now() }()
			}
			return c.finish(ctx, result, reply)
		}
		result := Result{Thread: t, URL: t.replyURL(reply.Body)}
		steps = append(steps, rowStep{line: row.Line, result: result, mayWrite: !t.IsResolved, do: do})
	}
	return c.runRows(ctx, steps, report)
}

// resolvingLast moves each resolve to the last row on its thread, since a rerun finds only open threads.
func resolvingLast(rows []Row[Reply], threads []*Thread) []Row[Reply] {
	rows = slices.Clone(rows)
	previous := map[*Thread]*Reply{}
	for i, t := range threads {
		reply := &rows[i].Value
		if earlier := previous[t]; earlier != nil && earlier.Resolve {
			earlier.Resolve, reply.Resolve = false, true
		}
		previous[t] = reply
	}
	return rows
}

// SetAllResolved checks every row, and only then carries each out as
// [Client.SetResolved] does. It reports and stops as [Client.ReplyAll] does.
func (c *Client) SetAllResolved(
	ctx context.Context, pr *PullRequest, rows []Row[Selector], resolved bool, report func(Result),
) error {
	threads, err := pickRows(rows, func(s Selector) (*Thread, error) { return pr.pickToSet(s, resolved) })
	if err != nil {
		return err
	}
	do := func(result *Result) error { return c.settle(ctx, result, resolved) }
	var steps []rowStep
	for i, t := range threads {
		steps = append(steps,
			rowStep{line: rows[i].Line, result: Result{Thread: t}, mayWrite: t.IsResolved != resolved, do: do})
	}
	return c.runRows(ctx, steps, report)
}

// pickRows returns each row's thread.
func pickRows[T any](rows []Row[T], pick func(T) (*Thread, error)) ([]*Thread, error) {
	var threads []*Thread
	for _, row := range rows {
		t, err := pick(row.Value)
		if err != nil {
			return nil, inRow(row.Line, err)
		}
		threads = append(threads, t)
	}
	return threads, nil
}

// checkReplies checks the texts that are still to be posted.
func (c *Client) checkReplies(ctx context.Context, pr *PullRequest, rows []Row[Reply], threads []*Thread) error {
	texts := make([]string, len(rows))
	for i, row := range rows {
		if threads[i].lacks(row.Value.Body) {
			texts[i] = row.Value.Body
			if pr.pendingReview {
				return pendingReview(pr)
			}
		}
	}
	i, err := c.checkTexts(ctx, pr, texts)
	if err == nil {
		i, err = c.screenReplies(ctx, threads, texts)
	}
	return inRow(rows[i].Line, err)
}

// A replyScreener is a [Guard] that can also judge a text by where it goes.
type replyScreener interface {
	ScreenReplies(ctx context.Context, site Site, threads, bodies []string) (int, *Decision)
}

// screenReplies returns the first text that the guard would refuse on its thread, and why.
func (c *Client) screenReplies(ctx context.Context, threads []*Thread, texts []string) (int, error) {
	screener, ok := c.guard.(replyScreener)
	if !ok {
		return 0, nil
	}
	var ids []string
	for _, t := range threads {
		ids = append(ids, t.id)
	}
	if i, refusal := screener.ScreenReplies(ctx, c.site, ids, texts); refusal != nil {
		return i, refusal
	}
	return 0, nil
}
