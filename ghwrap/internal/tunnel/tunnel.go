// Package tunnel is the HTTPS door: a proxy that ends TLS for GitHub's hosts, so that
// their requests reach the gate, and passes other hosts' bytes through untouched.
//
// It serves clients that cannot use a unix socket. They trust it through [Environment].
package tunnel

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/safegh/safegh/internal/socket"
)

// How long a client may take over a request's header, and a host to accept a connection.
const patience = 30 * time.Second

// A Config says whom a proxy serves, and how.
type Config struct {
	Authority *Authority
	// Admits reports whether a client's name and secret are good. No request is served without them.
	Admits func(name, secret string) bool
	// Route says what becomes of a connection to a host, which has no port.
	Route func(host string) Route
	// Gate gets the requests to the hosts that are opened, with the real host in Host.
	Gate http.Handler
}

// A Route is what a proxy does with a connection.
type Route int

// The routes.
const (
	Refuse Route = iota
	Open         // end TLS, and hand each request to the gate
	Pass         // carry the bytes, by way of this process's own proxy if it has one
)

// A Proxy is a running door.
type Proxy struct {
	config       Config
	outer, inner *http.Server // of CONNECT, and of what comes through it
	opened       *socket.HandedListener
	cancel       context.CancelFunc
}

// Serve starts a proxy on listener. The end of ctx ends the requests in flight.
func Serve(ctx context.Context, listener net.Listener, config Config) *Proxy {
	ctx, cancel := context.WithCancel(ctx)
	p := &Proxy{config: config, cancel: cancel, opened: socket.NewHandedListener(listener.Addr())}
	server := func(handler http.Handler) *http.Server {
		return &http.Server{
			Handler: handler, ReadHeaderTimeout: patience, ErrorLog: log.New(io.Discard, "", 0),
			BaseContext: func(net.Listener) context.Context { return ctx },
			// Or the server itself would answer "OPTIONS *", with no secret.
			DisableGeneralOptionsHandler: true,
		}
	}
	p.outer, p.inner = server(http.HandlerFunc(p.connect)), server(config.Gate)
	// Each ends when it is closed.
	go func() { _ = p.outer.Serve(listener) }()
	go func() { _ = p.inner.Serve(p.opened) }()
	return p
}

// Close cuts off every connection.
func (p *Proxy) Close() error {
	p.cancel()
	return errors.Join(p.outer.Close(), p.inner.Close(), p.opened.Close())
}

func (p *Proxy) connect(w http.ResponseWriter, req *http.Request) {
	host, _, err := net.SplitHostPort(req.Host)
	switch {
	case !p.config.Admits(credentials(req)):
		w.Header().Set("Proxy-Authenticate", `Basic realm="safegh"`)
		http.Error(w, "safegh: this proxy needs its secret", http.StatusProxyAuthRequired)
		return
	case req.Method != http.MethodConnect || err != nil:
		http.Error(w, "safegh: this proxy carries only HTTPS", http.StatusMethodNotAllowed)
		return
	}
	switch p.config.Route(host) {
	case Open:
		p.open(w, host)
	case Pass:
		pass(w, req)
	default:
		http.Error(w, "safegh: "+host+" is not one of GitHub's hosts", http.StatusForbidden)
	}
}

func credentials(req *http.Request) (name, secret string) {
	asServer := http.Request{Header: http.Header{"Authorization": req.Header.Values("Proxy-Authorization")}}
	name, secret, _ = asServer.BasicAuth()
	return name, secret
}

func (p *Proxy) open(w http.ResponseWriter, host string) {
	certificate, err := p.config.Authority.CertificateFor(host)
	if err != nil {
		http.Error(w, "safegh: "+err.Error(), http.StatusBadGateway)
		return
	}
	if client, err := accept(w); err == nil {
		secure := tls.Server(client, &tls.Config{Certificates: []tls.Certificate{*certificate}})
		if !p.opened.Hand(secure) {
			_ = secure.Close()
		}
	}
}

func pass(w http.ResponseWriter, req *http.Request) {
	server, err := dial(req.Context(), req.Host)
	if err != nil {
		http.Error(w, "safegh: "+err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, err := accept(w)
	if err != nil {
		return
	}
	defer client.Close()
	defer context.AfterFunc(req.Context(), func() { _, _ = client.Close(), server.Close() })()

	var both sync.WaitGroup
	both.Go(func() { carry(server, client) })
	carry(client, server)
	both.Wait()
}

// carry copies one direction of a connection, and then passes its end on.
func carry(to, from *socket.ReadAhead) {
	_, err := io.Copy(to.Conn, from.Reader)
	if half, ok := to.Conn.(interface{ CloseWrite() error }); ok && err == nil {
		_ = half.CloseWrite()
		return
	}
	_, _ = to.Close(), from.Close()
}

// accept answers a CONNECT, and takes its connection over.
func accept(w http.ResponseWriter) (*socket.ReadAhead, error) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return socket.WithReadAhead(conn, buffered.Reader), nil
}
