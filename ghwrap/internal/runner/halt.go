package runner

import (
	"sync"
)

// A halt ends gh at the write that a dry run holds back. Any answer to that
// write would be false: gh would print it as a failure, retry, or carry on.
type halt struct {
	// requested is closed when gh is to be ended. It is nil for an extension,
	// which would outlive gh, and then push with the real git.
	requested chan struct{}
	released  chan struct{}
	once      sync.Once
}

func newHalt(c *Command) *halt {
	h := &halt{released: make(chan struct{})}
	if !c.runsOtherPrograms() {
		h.requested = make(chan struct{})
	}
	return h
}

// request asks for gh to be ended, and waits until it has been.
func (h *halt) request() {
	if h.requested != nil {
		h.once.Do(func() { close(h.requested) })
		<-h.released
	}
}

// release says that gh has ended.
func (h *halt) release() { close(h.released) }
