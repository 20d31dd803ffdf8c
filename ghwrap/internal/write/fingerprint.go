package write

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"sync"
)

// fingerprint gives the write its fingerprint, or else has it taken while the body streams.
func (r *Request) fingerprint() {
	sum := sha256.New()
	fmt.Fprintf(sum, "%s %s\n", r.Write.Method, r.Write.URL)
	if r.whole || r.HTTP.Body == nil || r.HTTP.Body == http.NoBody {
		sum.Write(r.body)
		r.Write.Fingerprint = hex.EncodeToString(sum.Sum(nil))
		return
	}
	r.Write.Streamed = true
	r.stream = &stream{body: r.HTTP.Body, sum: sum}
	r.HTTP.Body = r.stream
}

// Finish completes a streamed write's fingerprint, once its request has been sent or has failed.
// It reads what is left of the body. If that breaks off, the write keeps no fingerprint.
func (r *Request) Finish() {
	if r.stream != nil {
		r.Write.Fingerprint = r.stream.finish()
	}
}

// A stream is a body that is hashed as it is read.
type stream struct {
	mu   sync.Mutex // a transport that has failed may still be reading
	body io.Reader
	sum  hash.Hash
	err  error // the one that ended it
}

var errFinished = errors.New("the request is over")

func (s *stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return 0, s.err
	}
	var n int
	n, s.err = s.body.Read(p)
	s.sum.Write(p[:n])
	return n, s.err
}

// Close leaves the body to whoever made the request, since finish may still need it.
func (s *stream) Close() error { return nil }

func (s *stream) finish() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	whole := errors.Is(s.err, io.EOF)
	if s.err == nil {
		_, err := io.Copy(s.sum, s.body)
		whole = err == nil
		s.err = errFinished // a late reader must not take this for the body's end
	}
	if !whole {
		return ""
	}
	return hex.EncodeToString(s.sum.Sum(nil))
}
