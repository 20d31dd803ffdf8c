package remote

import (
	"net"
	"slices"
	"sync"
)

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
