package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shurcooL/githubv4"

	"github.com/safegh/safegh/internal/decision"
)

// A Reply is an answer to one thread.
type Reply struct {
	Selector
	Body    string // sent verbatim
	Resolve bool
}

// A Result says how far a job on one thread got. It is meaningful beside an error too.
type Result struct {
	Thread  *Thread // nil if none was chosen
	URL     string  // of the reply, once it is confirmed
	Posted  bool    // by this call, and not an earlier one
	Changed bool    // resolved or reopened by this call
}

// Reply answers the open thread that r selects, and only then resolves it if
// asked. Whatever is already done is not done again. A refusal is a
// [Decision], and means that the step was not sent.
func (c *Client) Reply(ctx context.Context, pr *PullRequest, r Reply) (Result, error) {
	t, err := pr.pickFor(r)
	if err != nil {
		return Result{}, err
	}
	result := Result{Thread: t}
	if t.lacks(r.Body) {
		if pr.pendingReview {
			return result, pendingReview(pr)
		}
		if _, err := c.checkTexts(ctx, pr, []string{r.Body}); err != nil {
			return result, err
		}
	}
	err = c.finish(ctx, &result, r)
	return result, err
}

// pickFor takes a resolved thread only if the reply has been made there. If someone
// has answered it, it is posted again, and so the flags must leave no doubt of the thread.
func (pr *PullRequest) pickFor(r Reply) (*Thread, error) {
	isOnlyFit := r.Selector != Selector{} && len(r.among(pr.scope(r.Selector))) == 1
	return pr.pick(r.Selector, false, func(t *Thread) bool {
		isSaidAgain := isOnlyFit && len(t.ownReplies(r.Body)) > 0
		return isSaidAgain || !t.lacks(r.Body)
	})
}

// finish does what is left of r on the result's thread. A reply that the result has a link to is not posted.
func (c *Client) finish(ctx context.Context, result *Result, r Reply) error {
	t := result.Thread
	result.URL = cmp.Or(result.URL, t.replyURL(r.Body))
	toResolve := func() bool { return r.Resolve && !t.IsResolved }
	if result.URL != "" && !toResolve() {
		return nil
	}
	w, err := c.takeTurn(ctx, t.id)
	if err != nil {
		return err
	}
	defer w.turn.End()
	err = w.catchUp(ctx, t.readAt, func() ([]string, error) {
		landed, err := c.readReplyBack(ctx, t, r.Body)
		result.URL = cmp.Or(result.URL, landed)
		if err != nil || result.URL != "" {
			return nil, err
		}
		return []string{asStored(r.Body)}, nil
	})
	if err != nil {
		return err
	}

	if result.URL == "" {
		if result.URL, err = w.post(ctx, t, r.Body); err != nil {
			return fmt.Errorf("posting the reply: %w", err)
		}
		result.Posted = true
	}
	if toResolve() {
		if err := w.setResolved(ctx, t, true); err != nil {
			return fmt.Errorf("the reply is posted, but %w", err)
		}
		result.Changed = true
	}
	return nil
}

func pendingReview(pr *PullRequest) error {
	return decision.Refuse(decision.PendingReview,
		fmt.Sprintf("this account has a pending review on %s, "+
			"and GitHub would put the text in that draft, where nobody else sees it", pr),
		"The same command passes once the user has submitted or discarded the draft: "+pr.ref().url()+"/files")
}

// asStored returns a body as GitHub keeps it: trimmed, and perhaps with other line endings.
func asStored(body string) string { return strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n")) }

// isOwn reports whether the viewer has published the comment, with this body.
func (c Comment) isOwn(body string) bool {
	return c.own && !c.pending && asStored(c.Body) == asStored(body)
}

// replyURL returns the link to the viewer's published reply with this body, or "".
// Once someone else has spoken after it, the same words are a new reply.
func (t *Thread) replyURL(body string) string {
	for i, c := range slices.Backward(t.Comments) {
		if i == 0 || !c.own {
			break
		}
		if c.isOwn(body) {
			return c.URL
		}
	}
	return ""
}

// ownReplies returns the links to all of the viewer's published replies with this body.
func (t *Thread) ownReplies(body string) (links []string) {
	for i, c := range t.Comments {
		if i > 0 && c.isOwn(body) {
			links = append(links, c.URL)
		}
	}
	return links
}

// readReplyBack reads t again, and returns the link to a reply with this body that has landed
// since the last reading, or "". That one counts even if it has been answered, as bots do at once.
func (c *Client) readReplyBack(ctx context.Context, t *Thread, body string) (string, error) {
	known := t.ownReplies(body)
	if err := c.readThread(ctx, t, nil); err != nil {
		return "", err
	}
	for _, link := range t.ownReplies(body) {
		if !slices.Contains(known, link) {
			return link, nil
		}
	}
	return "", nil
}

// lacks reports whether body is a reply that is still to be posted.
func (t *Thread) lacks(body string) bool { return t.replyURL(body) == "" }

// post returns the link to the reply.
func (w writer) post(ctx context.Context, t *Thread, body string) (string, error) {
	var m struct {
		Add struct{ Comment commentNode } `graphql:"addPullRequestReviewThreadReply(input: $input)"`
	}
	input := githubv4.AddPullRequestReviewThreadReplyInput{
		PullRequestReviewThreadID: t.id,
		Body:                      githubv4.String(body),
	}
	unknown, err := w.write(ctx, []string{asStored(body)}, func() error {
		return w.graphql.Mutate(ctx, &m, input, nil)
	})
	if unknown != nil {
		if landed, _ := w.readReplyBack(ctx, t, body); landed != "" { // if the read fails, the outcome stays unknown
			unknown.Confirm(landed)
			return landed, nil
		}
	}
	if err != nil {
		return "", plain(err)
	}
	comment := m.Add.Comment
	switch {
	case comment.URL == "":
		return "", errors.New("GitHub returned no comment")
	case comment.State == githubv4.PullRequestReviewCommentStatePending:
		return "", fmt.Errorf("it went into a review that this account began meanwhile, "+
			"and stays unseen until that is submitted: %s", comment.URL)
	}
	comment.Body, comment.ViewerDidAuthor = body, true
	t.addComments([]commentNode{comment})
	return comment.URL, nil
}
