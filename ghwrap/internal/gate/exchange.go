package gate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
)

// How long GitHub may keep a request waiting without any progress. The API itself gives up after 10 seconds.
const (
	writePatience = 45 * time.Second
	readPatience  = 2 * time.Minute
	pushPatience  = 15 * time.Minute // a large pack has to be indexed, and hooks run
)

// MaxAnswerSize is how much of a JSON answer the gate reads before it hands any on. The rest streams unread.
const MaxAnswerSize = 16 << 20

// An exchange is how far one request got.
type exchange struct {
	connected bool // so the request may have arrived
	resp      *http.Response
	report    Report
	answer    []byte // the start of the response's body, if the gate reads it
}

// exchange sends r once, and takes the IDs from its answer before the caller sees a
// byte, because gh uses an ID the moment it has it. After an error, the response is closed.
func (g *Gate) exchange(r *write.Request, patience time.Duration) (got exchange, err error) {
	ctx, cancel := context.WithCancelCause(r.HTTP.Context())
	watch := startWatch(patience, func() { cancel(fmt.Errorf("GitHub did not answer within %s", patience)) })
	defer watch.stop()

	// A transport that reports nothing counts as connected.
	var dialling, connected atomic.Bool
	trace := &httptrace.ClientTrace{
		GetConn: func(string) { dialling.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}
	out := *r
	out.HTTP = r.HTTP.WithContext(httptrace.WithClientTrace(ctx, trace))
	if out.HTTP.Body != nil && out.HTTP.Body != http.NoBody {
		out.HTTP.Body = watch.upload(out.HTTP.Body)
	}

	got.resp, got.report, err = g.config.Upstream.Send(&out) //nolint:bodyclose // it is handed to the caller
	got.connected = connected.Load() || !dialling.Load()
	if err == nil && got.resp != nil && readsAnswer(r, got.resp) {
		got.answer, err = io.ReadAll(io.LimitReader(watch.download(got.resp.Body), MaxAnswerSize))
		if err != nil {
			_ = got.resp.Body.Close()
			err = fmt.Errorf("the connection to %s was lost during the answer: %w", r.HTTP.URL.Host, err)
		}
	}
	if err != nil || got.resp == nil {
		defer cancel(nil)
		if watch.fired() {
			err = cmp.Or(context.Cause(ctx), err)
		}
		return got, err
	}

	if g.config.Redact != nil {
		g.config.Redact(got.answer)
	}
	if got.resp.StatusCode < http.StatusMultipleChoices && r.Push == nil {
		g.config.Store.See(r.Site, idsIn(r, got.answer), time.Now())
	}
	got.resp.Body = &replayed{
		Reader: io.MultiReader(bytes.NewReader(got.answer), got.resp.Body),
		body:   got.resp.Body, release: cancel,
	}
	return got, nil
}

// A replayed body gives what the gate has read, and then the rest.
type replayed struct {
	io.Reader
	body    io.Closer
	release context.CancelCauseFunc
}

func (b *replayed) Close() error {
	defer b.release(nil)
	return b.body.Close()
}
