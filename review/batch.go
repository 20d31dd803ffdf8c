package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// GitHub advises this much between writes that create content, and allows 80 a minute.
	pace = time.Second
	// A batch sits out a rate limit this long, this often in a row. Past that it stops.
	maxLimitWait  = 2 * time.Minute
	maxLimitWaits = 3
	// The gate keeps what it has looked up for a minute, which is more than this many rows take.
	rowsPerLookUp = 25
)

// ReadReplies reads a batch of replies. A fault is a bad-batch refusal that names its line.
func ReadReplies(text []byte) ([]Row[Reply], error) {
	const form = `{"match": "words from the comment", "path": "a.go", "line": 42, "body": "the reply", "resolve": true}`
	return readRows(text, form, func(f *fields) Reply {
		r := Reply{
			Selector: Selector{Match: f.text("match"), Path: f.text("path"), Line: f.line("line")},
			Body:     f.text("body"),
		}
		r.Resolve, _ = take[bool](f, "resolve", "true or false")
		if link := f.text("url"); link != "" {
			if r.Comment = commentNumber(link); r.Comment == "" {
				f.fail("url is not a link to a review comment")
			}
		}
		if r.Selector == (Selector{}) {
			f.fail("it has no match, path, line or url to pick a thread by")
		} else if r.Body == "" {
			f.fail("it has no body")
		}
		return r
	})
}

// ReplyAll checks every row, and only then carries each out as [Client.Reply]
// does. It calls report for each row that it starts, and stops at the first
// that fails. A resolve that GitHub rejects does not stop it: no rerun would get past that row.
func (c *Client) ReplyAll(ctx context.Context, pr *PullRequest, rows []Row[Reply], report func(Result)) error {
	if len(rows) == 0 {
		return nil
	}
	rows = slices.Clone(rows) // a resolve may be moved to a later row
	threads, err := c.checkRows(ctx, pr, rows)
	if err != nil {
		return err
	}
	var (
		lastPost  time.Time
		leftOpen  []string // lines
		rejection error
	)
	for i, row := range rows {
		if i%rowsPerLookUp == 0 {
			c.expect(ctx, threads[i:min(i+rowsPerLookUp, len(rows))])
		}
		// A rerun finds only open threads, so the last row on a thread is the one that resolves it.
		if later := slices.Index(threads[i+1:], threads[i]); later >= 0 && row.Value.Resolve {
			row.Value.Resolve, rows[i+1+later].Value.Resolve = false, true
		}
		c.tell("row %d of %d", i+1, len(rows))
		result := Result{Thread: threads[i]}
		err := c.outlastLimits(ctx, func() error {
			if threads[i].lacks(row.Value.Body) {
				if err := sleep(ctx, pace-time.Since(lastPost)); err != nil {
					return err
				}
				defer func() { lastPost = time.Now() }()
			}
			return c.finish(ctx, &result, row.Value)
		})
		report(result)
		if errors.As(err, new(rejectedResolve)) {
			leftOpen, rejection = append(leftOpen, strconv.Itoa(row.Line)), err
		} else if err != nil {
			return fmt.Errorf("the batch stopped at line %d, after %d of %d rows, and a rerun finishes it: %w",
				row.Line, i, len(rows), err)
		}
	}
	if rejection != nil {
		return fmt.Errorf("%w; that leaves open the threads of these lines of the batch: %s",
			rejection, strings.Join(leftOpen, ", "))
	}
	return nil
}

// checkRows returns each row's thread.
func (c *Client) checkRows(ctx context.Context, pr *PullRequest, rows []Row[Reply]) ([]*Thread, error) {
	threads, texts := make([]*Thread, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		t, err := pr.pickFor(row.Value)
		if err != nil {
			return nil, inRow(row.Line, err)
		}
		threads[i] = t
		if t.lacks(row.Value.Body) {
			texts[i] = row.Value.Body
			if pr.pendingReview {
				return nil, pendingReview(pr)
			}
		}
	}
	i, err := c.checkTexts(ctx, pr, texts)
	if err == nil {
		i, err = c.screenReplies(ctx, threads, texts)
	}
	return threads, inRow(rows[i].Line, err)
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

func (c *Client) expect(ctx context.Context, threads []*Thread) {
	var ids []string
	for _, t := range filter(threads, func(t *Thread) bool { return !t.IsResolved }) {
		ids = append(ids, t.id)
	}
	// The guard asks GitHub by itself, and not through this client.
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	c.guard.Expect(ctx, c.site, ids)
}

// outlastLimits runs job again after a short rate limit. GitHub turns a request
// away at a limit without carrying it out, so nothing is done twice.
func (c *Client) outlastLimits(ctx context.Context, job func() error) error {
	for waits := 0; ; waits++ {
		err := job()
		wait, limited := limitWait(err)
		if !limited || wait > maxLimitWait || waits == maxLimitWaits {
			return err
		}
		c.tell("waiting %s for GitHub's rate limit", wait.Round(time.Second))
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}
