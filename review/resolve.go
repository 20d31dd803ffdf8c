package review

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/shurcooL/githubv4"
)

// A rejectedResolve is GitHub's own no, as to a token that may only reply.
type rejectedResolve struct{ error }

// SetResolved resolves the open thread that s selects, or reopens the resolved
// one. If only threads that are already so fit, the job counts as done.
func (c *Client) SetResolved(ctx context.Context, pr *PullRequest, s Selector, resolved bool) (Result, error) {
	t, err := pr.pickToSet(s, resolved)
	if err != nil {
		return Result{}, err
	}
	result := Result{Thread: t}
	err = c.settle(ctx, &result, resolved)
	return result, err
}

func (pr *PullRequest) pickToSet(s Selector, resolved bool) (*Thread, error) {
	return pr.pick(s, !resolved, func(*Thread) bool { return s != Selector{} })
}

// settle resolves or reopens the result's thread, unless it is already so.
func (c *Client) settle(ctx context.Context, result *Result, resolved bool) error {
	t := result.Thread
	if t.IsResolved == resolved {
		return nil
	}
	w, err := c.takeTurn(ctx, t.id)
	if err != nil {
		return err
	}
	defer w.turn.End()
	err = w.setResolved(ctx, t, resolved)
	result.Changed = err == nil
	return err
}

// stateChange is noted in place of a text, which is never empty. It is harmless twice, so nobody waits for it.
const stateChange = ""

func (w writer) setResolved(ctx context.Context, t *Thread, resolved bool) error {
	var answered bool // the state that GitHub reports
	unknown, err := w.write(ctx, []string{stateChange}, func() (err error) {
		answered, err = w.sendResolved(ctx, t, resolved)
		return err
	})
	// A refusal or a rate limit comes from the transport, and GitHub's own no does not.
	fromTransport := errors.As(err, new(*url.Error)) || errors.As(err, new(*Decision))
	switch {
	case err == nil && answered == resolved:
		t.IsResolved = resolved
		return nil
	case err == nil:
		err = rejectedResolve{errors.New("GitHub left it as it was")}
	case unknown != nil && w.readThread(ctx, t, nil) == nil && t.IsResolved == resolved:
		unknown.Confirm(t.First().URL)
		return nil
	case unknown == nil && !fromTransport:
		err = rejectedResolve{err}
	}
	doing := "reopening"
	if resolved {
		doing = "resolving"
	}
	return fmt.Errorf("%s the thread failed: %w", doing, plain(err))
}

// sendResolved returns whether the thread is resolved afterwards.
func (c *Client) sendResolved(ctx context.Context, t *Thread, resolved bool) (bool, error) {
	type payload struct {
		Thread struct {
			IsResolved bool
			// The link is for the journal.
			Comments struct{ Nodes []struct{ URL string } } `graphql:"comments(first: 1)"`
		}
	}
	if resolved {
		var m struct {
			Payload payload `graphql:"resolveReviewThread(input: $input)"`
		}
		err := c.graphql.Mutate(ctx, &m, githubv4.ResolveReviewThreadInput{ThreadID: t.id}, nil)
		return m.Payload.Thread.IsResolved, err
	}
	var m struct {
		Payload payload `graphql:"unresolveReviewThread(input: $input)"`
	}
	err := c.graphql.Mutate(ctx, &m, githubv4.UnresolveReviewThreadInput{ThreadID: t.id}, nil)
	return m.Payload.Thread.IsResolved, err
}
