package gate

import (
	"io"
	"sync"
	"time"
)

// A watch gives up on a request once GitHub has made no progress with it for too long.
// A slow upload or answer goes on for as long as it moves.
type watch struct {
	patience time.Duration
	timer    *time.Timer

	mu               sync.Mutex
	stopped, expired bool
}

func startWatch(patience time.Duration, giveUp func()) *watch {
	w := &watch{patience: patience}
	w.timer = time.AfterFunc(patience, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.stopped {
			w.expired = true
			giveUp()
		}
	})
	return w
}

func (w *watch) progress() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.stopped {
		w.timer.Reset(w.patience)
	}
}

func (w *watch) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	w.timer.Stop()
}

func (w *watch) fired() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.expired
}

// upload watches a request's body. Waiting for the caller's next bytes is not GitHub's fault.
func (w *watch) upload(body io.ReadCloser) io.ReadCloser {
	return watchedBody{ReadCloser: body, before: func() { w.timer.Stop() }, after: w.progress}
}

// download watches an answer's body.
func (w *watch) download(body io.ReadCloser) io.ReadCloser {
	return watchedBody{ReadCloser: body, before: w.progress, after: w.progress}
}

type watchedBody struct {
	io.ReadCloser
	before, after func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.before()
	defer b.after()
	return b.ReadCloser.Read(p)
}
