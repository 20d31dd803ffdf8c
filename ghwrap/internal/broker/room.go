package broker

import (
	"context"
	"io"
	"net/http"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/socket"
)

// A body up to this size never waits for room.
const smallBody = 256 << 10

// A room bounds the memory that one user's large bodies take in a broker. Requests and
// answers have one each, so that nobody who holds a part waits for more of the same.
type room struct {
	requests, answers *semaphore.Weighted
}

// rooms keeps users apart, so that one who is stuck holds up no other.
type rooms struct{ byUser sync.Map }

func (r *rooms) of(peer socket.Identity) room {
	found, ok := r.byUser.Load(peer)
	if !ok {
		found, _ = r.byUser.LoadOrStore(peer, room{
			requests: semaphore.NewWeighted(write.MaxBodySize),
			answers:  semaphore.NewWeighted(4 * gate.MaxAnswerSize),
		})
	}
	return found.(room)
}

// Parsing a body takes many times its size, and never waits for a client.
var parsers = semaphore.NewWeighted(2)

// A meteredBody takes room for what is read of it until it is told that the rest streams.
type meteredBody struct {
	io.ReadCloser
	ctx     context.Context // the room is given back when this ends
	room    *semaphore.Weighted
	most    int64 // that will be kept in memory
	parsed  bool  // once it has been read whole
	read    int64
	held    bool
	parsing bool
	streams bool
}

func (b *meteredBody) Read(p []byte) (int, error) {
	if b.streams {
		return b.ReadCloser.Read(p)
	}
	if !b.held && b.read > smallBody {
		if err := b.room.Acquire(b.ctx, b.most); err != nil {
			return 0, err
		}
		b.held = true
	}
	n, err := b.ReadCloser.Read(p)
	b.read += int64(n)
	if err == io.EOF && b.parsed && !b.parsing && b.read > smallBody/16 {
		b.parsing = parsers.Acquire(b.ctx, 1) == nil
	}
	return n, err
}

// stream keeps only the room that has been used.
func (b *meteredBody) stream() {
	b.streams = true
	if b.parsing {
		parsers.Release(1)
	}
	if used := min(b.read, b.most); b.held {
		b.room.Release(b.most - used)
		context.AfterFunc(b.ctx, func() { b.room.Release(used) })
	}
}

// meterRequest has the reading of req's body take room.
func (r room) meterRequest(req *http.Request) *meteredBody {
	body := &meteredBody{ReadCloser: req.Body, ctx: req.Context(), room: r.requests, most: write.MaxBodySize, parsed: true}
	if req.ContentLength > 0 {
		body.most = min(req.ContentLength, write.MaxBodySize)
	}
	req.Body = body
	return body
}

// meterAnswer does the same for a response, until ctx ends.
func (r room) meterAnswer(ctx context.Context, resp *http.Response) *meteredBody {
	body := &meteredBody{ReadCloser: resp.Body, ctx: ctx, room: r.answers, most: gate.MaxAnswerSize}
	resp.Body = body
	return body
}
