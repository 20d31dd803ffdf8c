package socket

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// MaxHeader and HeaderTimeout bound a request's header.
	MaxHeader     = 64 << 10
	HeaderTimeout = 10 * time.Second

	maxBody = 2 << 30 // GitHub takes no larger asset or push
	// Each client has this many, so that one cannot crowd out another.
	maxConnections = 256

	idleTimeout     = time.Minute // between requests, or without progress in a body
	drainTimeout    = time.Minute
	revocationDelay = time.Second / 2 // for a connection that sends no new request
)

type peerKey struct{}

// unknownPeer stands for the uid of a client that did not come through a unix socket.
const unknownPeer = -1

// An Identity tells one client from another: by its uid on a unix socket, and by its name on a network.
type Identity struct {
	UID  int
	Name string
}

// Is reports whether something that was stored with this uid and name is the client's own.
func (id Identity) Is(uid *int, name string) bool { return uid != nil && id == Identity{*uid, name} }

// A Named connection is one whose client has proved its name.
type Named interface {
	net.Conn
	Name() string
	// Revoked reports whether that proof has ceased to be good.
	Revoked() bool
}

// Peer returns the client that sent req.
func Peer(req *http.Request) Identity {
	if c, ok := req.Context().Value(peerKey{}).(*client); ok {
		return c.id
	}
	return Identity{UID: unknownPeer}
}

// TooLarge answers a request whose body is past the limit.
// One of unstated length shows that by an [http.MaxBytesError].
func TooLarge(w http.ResponseWriter) {
	http.Error(w, "safegh: the body is larger than the limit of 2 GB", http.StatusRequestEntityTooLarge)
}

// Serve answers on listeners until ctx ends, and then finishes the requests in flight.
func Serve(ctx context.Context, handler http.Handler, listeners ...net.Listener) error {
	clients := &clients{byID: map[Identity][]*client{}}
	server := &http.Server{
		MaxHeaderBytes: MaxHeader, ReadHeaderTimeout: HeaderTimeout, IdleTimeout: idleTimeout,
		ErrorLog:    log.New(io.Discard, "", 0),
		ConnState:   clients.track,
		ConnContext: func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, peerKey{}, c) },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Context().Value(peerKey{}).(*client).revoked() {
				w.Header().Set("Connection", "close")
				http.Error(w, "safegh: this client's key has been revoked", http.StatusProxyAuthRequired)
				return
			}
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
	served := make(chan struct{})
	defer close(served)
	go clients.dropRevoked(served)
	failed := make(chan error, len(listeners))
	for _, listener := range listeners {
		go func() { failed <- server.Serve(admitting{listener, clients}) }()
	}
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
