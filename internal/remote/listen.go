package remote

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/socket"
)

// plainTarget is what a client asks for in order to speak as on the broker's socket.
const plainTarget = InfoHost + ":80"

// Hosts says which hosts a broker answers for as an HTTPS proxy.
type Hosts interface {
	// Certificate returns the one to show for host, or why the host is refused.
	Certificate(host string) (*tls.Certificate, error)
}

// A listener hands out only the connections of clients that have shown their secret.
type listener struct {
	*socket.HandedListener
	tcp   net.Listener
	tls   *tls.Config
	hosts Hosts
	lobby lobby
}

// Listen listens on a TCP address. Each connection that it accepts is a [socket.Named].
func Listen(ctx context.Context, address string, hosts Hosts) (net.Listener, error) {
	certificate, err := identity(ctx)
	if err != nil {
		return nil, err
	}
	tcp, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &listener{
		HandedListener: socket.NewHandedListener(tcp.Addr()), tcp: tcp, hosts: hosts,
		tls: &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13},
	}
	go l.receive()
	return l, nil
}

func (l *listener) Close() error { return errors.Join(l.HandedListener.Close(), l.tcp.Close()) }

func (l *listener) receive() {
	for {
		raw, err := l.tcp.Accept()
		switch {
		case err == nil:
			l.lobby.enter(raw)
			go l.admit(raw)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(50 * time.Millisecond) // as when there are too many open files
		}
	}
}

func (l *listener) admit(raw net.Conn) {
	_ = raw.SetDeadline(time.Now().Add(socket.HeaderTimeout))
	conn := l.greet(raw)
	l.lobby.leave(raw)
	if conn == nil {
		_ = raw.Close()
		return
	}
	_ = raw.SetDeadline(time.Time{})
	if !l.Hand(conn) {
		_ = raw.Close()
	}
}

// greet answers a connection's CONNECT, and returns nil unless it is accepted.
func (l *listener) greet(raw net.Conn) *admitted {
	secure := tls.Server(raw, l.tls)
	header := bufio.NewReader(io.LimitReader(secure, socket.MaxHeader))
	req, err := http.ReadRequest(header)
	if err != nil {
		return nil
	}
	asServer := http.Request{Header: http.Header{"Authorization": req.Header.Values("Proxy-Authorization")}}
	name, secret, _ := asServer.BasicAuth()
	switch {
	case !admits(name, secret):
		refuse(secure, http.StatusProxyAuthRequired, "this broker needs a client's name and secret")
		return nil
	case req.Method != http.MethodConnect:
		refuse(secure, http.StatusMethodNotAllowed, "this broker takes only CONNECT")
		return nil
	}
	inner, err := l.innerTLS(req.Host)
	if err != nil {
		refuse(secure, http.StatusForbidden, err.Error())
		return nil
	}
	if _, err := io.WriteString(secure, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return nil
	}
	var conn net.Conn = socket.WithReadAhead(secure, header)
	if inner != nil {
		conn = tls.Server(conn, inner)
	}
	return &admitted{Conn: conn, raw: raw, name: name, secret: secret}
}

// innerTLS returns how to speak on a connection to target, which is nil for plain HTTP.
func (l *listener) innerTLS(target string) (*tls.Config, error) {
	if target == plainTarget {
		return nil, nil
	}
	host, isHTTPS := strings.CutSuffix(target, ":443")
	if !isHTTPS {
		return nil, errors.New("this broker carries nothing to other ports than 443")
	}
	certificate, err := l.hosts.Certificate(host)
	if err != nil {
		return nil, err
	}
	return &tls.Config{Certificates: []tls.Certificate{*certificate}}, nil
}

func refuse(conn io.Writer, status int, why string) {
	header := http.Header{"Content-Type": {"text/plain"}}
	if status == http.StatusProxyAuthRequired {
		header.Set("Proxy-Authenticate", `Basic realm="safegh"`)
	}
	respond(conn, status, header, fmt.Sprintln("safegh:", why))
}

// respond writes the last response of a connection.
func respond(conn io.Writer, status int, header http.Header, body string) {
	resp := http.Response{
		StatusCode: status, ProtoMajor: 1, ProtoMinor: 1, Header: header, Close: true,
		Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}
	_ = resp.Write(conn) // the client may be gone
}

// An admitted connection is one of a named client.
type admitted struct {
	net.Conn
	raw          net.Conn
	name, secret string
}

func (c *admitted) Name() string  { return c.name }
func (c *admitted) Revoked() bool { return !admits(c.name, c.secret) }

// Close does without the farewell of TLS, which would wait for a client that does not read.
func (c *admitted) Close() error { return c.raw.Close() }
