package review

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/safegh/safegh/internal/login"
)

// An UnknownOutcome is the error of a write that may have landed all the same,
// as after a 5xx or with no answer. The client then reads the write back.
type UnknownOutcome interface {
	error
	// Confirm records that this write was read back, at url.
	Confirm(url string)
}

// doubted is an UnknownOutcome that the HTTP client did not report as one.
type doubted struct {
	error
	confirm func(url string) // nil if nobody keeps a record
}

func (d doubted) Unwrap() error { return d.error }

func (d doubted) Confirm(url string) {
	if d.confirm != nil {
		d.confirm(url)
	}
}

// unknownOutcome takes the error of one write. It returns nil if there was none, or if the write did not land.
func (c *Client) unknownOutcome(ctx context.Context, err error) UnknownOutcome {
	if unknown, ok := errors.AsType[UnknownOutcome](err); ok {
		return unknown
	}
	if err == nil || errors.As(err, new(*Decision)) {
		return nil
	}
	if ctx.Err() != nil { // go-github then puts the context's error in place of the transport's
		return doubted{error: err}
	}
	return c.doubt(err)
}

// doubtUnlessAnswered judges a write that went through no gate.
func doubtUnlessAnswered(err error) UnknownOutcome {
	if errors.As(err, new(*login.RateLimitError)) {
		return nil
	}
	unanswered := isPassing(err) || errors.As(err, new(*url.Error))
	unreadable := errors.As(err, new(*json.SyntaxError))
	// This is how a time-out inside GitHub arrives with status 200.
	timedOutInside := strings.HasPrefix(err.Error(), "Something went wrong")
	if unanswered || unreadable || timedOutInside {
		return doubted{error: err}
	}
	return nil
}
