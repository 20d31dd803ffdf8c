package socket

import (
	"errors"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// A client is one connection.
type client struct {
	net.Conn
	id   Identity
	busy bool // guarded by clients.mu
}

func (c *client) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(idleTimeout))
	return c.Conn.Write(p)
}

func (c *client) revoked() bool {
	named, ok := c.Conn.(Named)
	return ok && named.Revoked()
}

// clients are the open connections.
type clients struct {
	mu   sync.Mutex
	byID map[Identity][]*client
}

// admitting is a listener that knows each connection's client.
type admitting struct {
	net.Listener
	clients *clients
}

func (l admitting) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		c := &client{Conn: conn}
		if c.id, err = identify(conn); err == nil && l.clients.admit(c) {
			return c, nil
		}
		_ = conn.Close()
	}
}

func identify(conn net.Conn) (id Identity, err error) {
	if named, ok := conn.(Named); ok {
		return Identity{UID: unknownPeer, Name: named.Name()}, nil
	}
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return id, err
	}
	closed := raw.Control(func(fd uintptr) { id.UID, err = peerOf(int(fd)) })
	return id, errors.Join(closed, err)
}

// admit makes room, if it must, by closing the client's oldest connection that has no request under way.
func (l *clients) admit(c *client) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byID[c.id]
	if len(own) >= maxConnections {
		i := slices.IndexFunc(own, func(other *client) bool { return !other.busy })
		if i < 0 {
			return false
		}
		_ = own[i].Close()
		own = slices.Delete(own, i, i+1)
	}
	l.byID[c.id] = append(own, c)
	return true
}

func (l *clients) track(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := conn.(*client)
	c.busy = state == http.StateActive
	if state == http.StateClosed || state == http.StateHijacked {
		l.byID[c.id] = slices.DeleteFunc(l.byID[c.id], func(other *client) bool { return other == c })
	}
}

// dropRevoked closes the connections of revoked clients, in mid-request too, until done is closed.
func (l *clients) dropRevoked(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(revocationDelay):
		}
		for _, c := range l.all() {
			if c.revoked() {
				_ = c.Close()
			}
		}
	}
}

func (l *clients) all() []*client {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(l.byID))...)
}
