package socket

import (
	"net"
	"sync"
)

// A HandedListener accepts the connections that it is handed.
type HandedListener struct {
	address net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	once    sync.Once
}

// NewHandedListener returns a listener that gives address as its own.
func NewHandedListener(address net.Addr) *HandedListener {
	return &HandedListener{address: address, conns: make(chan net.Conn), closed: make(chan struct{})}
}

// Hand waits until conn is accepted. If the listener closes first it returns false, and conn stays the caller's.
func (l *HandedListener) Hand(conn net.Conn) bool {
	select {
	case l.conns <- conn:
		return true
	case <-l.closed:
		return false
	}
}

// Accept waits for a call of Hand.
func (l *HandedListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Close ends each call of Accept and Hand.
func (l *HandedListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

// Addr returns the address that the listener was given.
func (l *HandedListener) Addr() net.Addr { return l.address }
