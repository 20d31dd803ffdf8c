package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/safegh/safegh/internal/login"
)

// requestLimit is the time for one request, to the last byte of its answer. GitHub itself gives up after 10 seconds.
const requestLimit = 30 * time.Second

// A silence is a request whose answer had not come, or not whole, when its time was up.
type silence struct{ after time.Duration }

func (s silence) Error() string {
	return fmt.Sprintf("GitHub did not answer within %s", s.after.Round(time.Second))
}

func (silence) Unwrap() error { return context.DeadlineExceeded }

// A serverFailure is a 5xx answer, by its status code.
type serverFailure int

func (f serverFailure) Error() string { return fmt.Sprintf("GitHub answered HTTP %d", int(f)) }

// isPassing reports whether a later request may well not meet err.
func isPassing(err error) bool { return login.Passing(err) || errors.As(err, new(serverFailure)) }

// withTimeLimit returns a copy of client. Its own Timeout would not do, since
// it replaces the transport's error, which says what became of a write.
func withTimeLimit(client *http.Client) *http.Client {
	limited := *client
	limited.Transport = timeLimit{next: cmp.Or(client.Transport, http.DefaultTransport)}
	return &limited
}

type timeLimit struct{ next http.RoundTripper }

func (l timeLimit) RoundTrip(req *http.Request) (*http.Response, error) {
	start := time.Now()
	ctx, cancel := context.WithTimeoutCause(req.Context(), requestLimit, silence{after: requestLimit})
	defer cancel()
	resp, err := l.exchange(req.WithContext(ctx))
	ranOut := err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
	if !ranOut {
		return resp, err
	}
	// What a gate says of a write is worth more than the silence behind it.
	if unknown, ok := errors.AsType[UnknownOutcome](err); ok {
		return nil, unknown
	}
	if refusal, ok := errors.AsType[*Decision](err); ok {
		return nil, refusal
	}
	return nil, silence{after: time.Since(start)}
}

// exchange reads the whole answer, so that a body that stalls meets the limit too.
func (l timeLimit) exchange(req *http.Request) (*http.Response, error) {
	resp, err := l.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError {
		return nil, serverFailure(resp.StatusCode)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}
