package login

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A RateLimitError is GitHub's answer that a limit is used up.
type RateLimitError struct {
	Wait time.Duration // how long GitHub asks to wait
}

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("GitHub's rate limit is used up; it asks for a wait of %s", e.Wait.Round(time.Second))
}

// A serverError is a 5xx answer, by its status code.
type serverError int

func (e serverError) Error() string { return fmt.Sprintf("GitHub answered HTTP %d", int(e)) }

// Passing reports whether err is a failure of GitHub or the network, which a later read may not meet.
func Passing(err error) bool {
	cutShort := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	unanswered := errors.As(err, new(net.Error)) || errors.Is(err, context.DeadlineExceeded)
	return errors.As(err, new(serverError)) || cutShort || unanswered
}

// rejection names the cause when resp turns away the login rather than the request, or is no answer at all.
func rejection(site Site, resp *http.Response) error {
	switch {
	case resp.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%w to %s: GitHub rejected the token (HTTP 401); %s", ErrNone, site, site.howToLogIn())
	case resp.StatusCode >= http.StatusInternalServerError:
		return serverError(resp.StatusCode)
	case !isLimit(resp):
		return nil
	}
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		return &RateLimitError{time.Duration(seconds) * time.Second}
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil && noneRemain(resp) {
		return &RateLimitError{max(time.Until(time.Unix(reset, 0)), time.Second)}
	}
	return &RateLimitError{time.Minute} // what GitHub advises when it names no time
}

func noneRemain(resp *http.Response) bool { return resp.Header.Get("X-RateLimit-Remaining") == "0" }

// isLimit also looks at the start of the body: GraphQL reports a limit with
// status 200, and the headers do not tell that from the last request allowed.
func isLimit(resp *http.Response) bool {
	flagged := resp.Header.Get("Retry-After") != "" || noneRemain(resp)
	forbidden := resp.StatusCode == http.StatusForbidden
	invalid := resp.StatusCode == http.StatusUnprocessableEntity
	switch {
	case resp.StatusCode == http.StatusTooManyRequests, forbidden && flagged:
		return true
	case !forbidden && !invalid && resp.StatusCode != http.StatusOK:
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(resp.Body, 512)) // the caller meets a failure again
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), resp.Body), resp.Body}
	// In somebody's text, the quotes would be escaped.
	byGraphQL := bytes.Contains(start, []byte(`"type":"RATE_LIMIT`))
	byMessage := forbidden && strings.Contains(strings.ToLower(string(start)), "rate limit")
	// The limit on creating content can pass for a fault in the input.
	unprocessable := invalid || bytes.Contains(start, []byte(`"type":"UNPROCESSABLE"`))
	tooQuick := unprocessable && bytes.Contains(start, []byte("was submitted too quickly"))
	return byGraphQL || byMessage || tooQuick
}
