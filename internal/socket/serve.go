package socket

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	maxHeader = 64 << 10
	maxBody   = 2 << 30 // GitHub takes no larger asset or push
	// Each user has this many, so that one cannot crowd out another.
	maxConnections = 256

	headerTimeout = 10 * time.Second
	idleTimeout   = time.Minute // between requests, or without progress in a body
	drainTimeout  = time.Minute
)

type peerKey struct{}

// UnknownPeer stands for the uid of a client that did not come through [Serve].
const UnknownPeer = -1

// Peer returns the uid of the client that sent req.
func Peer(req *http.Request) int {
	if c, ok := req.Context().Value(peerKey{}).(*client); ok {
		return c.uid
	}
	return UnknownPeer
}

// TooLarge answers a request whose body is past the limit.
// One of unstated length shows that by an [http.MaxBytesError].
func TooLarge(w http.ResponseWriter) {
	http.Error(w, "safegh: the body is larger than the limit of 2 GB", http.StatusRequestEntityTooLarge)
}

// Serve answers on listener until ctx ends, and then finishes the requests in flight.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	clients := &clients{Listener: listener, byUser: map[int][]*client{}}
	server := &http.Server{
		MaxHeaderBytes: maxHeader, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog:    log.New(io.Discard, "", 0),
		ConnState:   clients.track,
		ConnContext: func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, peerKey{}, c) },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.ContentLength > maxBody {
				TooLarge(w)
				return
			}
			if req.ContentLength != 0 {
				control := http.NewResponseController(w)
				_ = control.SetReadDeadline(time.Now().Add(idleTimeout)) // for a body that only the server reads
				req.Body = &patientBody{ReadCloser: http.MaxBytesReader(w, req.Body, maxBody), control: control}
			}
			handler.ServeHTTP(w, req)
		}),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(clients) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		return errors.Join(errors.New("some requests did not finish in time"), server.Close())
	}
	return nil
}

// A patientBody waits for as long as its client makes progress.
type patientBody struct {
	io.ReadCloser
	control *http.ResponseController

	mu    sync.Mutex // a transport that has failed may still be reading when the handler drains the rest
	ended bool
}

func (b *patientBody) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ended {
		return 0, io.EOF
	}
	_ = b.control.SetReadDeadline(time.Now().Add(idleTimeout))
	n, err := b.ReadCloser.Read(p)
	if b.ended = errors.Is(err, io.EOF); b.ended {
		_ = b.control.SetReadDeadline(time.Time{}) // the answer may take longer
	}
	return n, err
}

// A client is one connection.
type client struct {
	net.Conn
	uid  int
	busy bool // guarded by clients.mu
}

func (c *client) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(idleTimeout))
	return c.Conn.Write(p)
}

// clients is a listener that knows each connection's user.
type clients struct {
	net.Listener
	mu     sync.Mutex
	byUser map[int][]*client
}

func (l *clients) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		c := &client{Conn: conn}
		if c.uid, err = uidOf(conn); err == nil && l.admit(c) {
			return c, nil
		}
		_ = conn.Close()
	}
}

func uidOf(conn net.Conn) (uid int, err error) {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return 0, err
	}
	closed := raw.Control(func(fd uintptr) { uid, err = peerOf(int(fd)) })
	return uid, errors.Join(closed, err)
}

// admit makes room, if it must, by closing the user's oldest connection that has no request under way.
func (l *clients) admit(c *client) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byUser[c.uid]
	if len(own) >= maxConnections {
		i := slices.IndexFunc(own, func(other *client) bool { return !other.busy })
		if i < 0 {
			return false
		}
		_ = own[i].Close()
		own = slices.Delete(own, i, i+1)
	}
	l.byUser[c.uid] = append(own, c)
	return true
}

func (l *clients) track(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := conn.(*client)
	c.busy = state == http.StateActive
	if state == http.StateClosed || state == http.StateHijacked {
		l.byUser[c.uid] = slices.DeleteFunc(l.byUser[c.uid], func(other *client) bool { return other == c })
	}
}
