package remote

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"slices"
	"sync"
)

// A readAhead is a connection of which a little was read along with a header.
type readAhead struct {
	net.Conn
	ahead *bytes.Reader
}

func withReadAhead(conn net.Conn, buffer *bufio.Reader) net.Conn {
	ahead, _ := buffer.Peek(buffer.Buffered()) // it has that much
	return readAhead{Conn: conn, ahead: bytes.NewReader(ahead)}
}

func (c readAhead) Read(p []byte) (int, error) {
	if n, err := c.ahead.Read(p); err != io.EOF {
		return n, err
	}
	return c.Conn.Read(p)
}

const maxWaiting = 512

// A lobby bounds the connections that have shown no secret yet.
type lobby struct {
	mu      sync.Mutex
	waiting []net.Conn // oldest first
}

// enter makes room, if it must, at the cost of the address that has the most.
func (l *lobby) enter(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, conn)
	if len(l.waiting) <= maxWaiting {
		return
	}
	counts, most := map[string]int{}, 0
	for _, other := range l.waiting {
		counts[source(other)]++
		most = max(most, counts[source(other)])
	}
	oldest := slices.IndexFunc(l.waiting, func(other net.Conn) bool { return counts[source(other)] == most })
	_ = l.waiting[oldest].Close()
	l.waiting = slices.Delete(l.waiting, oldest, oldest+1)
}

func (l *lobby) leave(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(other net.Conn) bool { return other == conn })
}

func source(conn net.Conn) string { return string(conn.RemoteAddr().(*net.TCPAddr).IP) }
