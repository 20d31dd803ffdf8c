package tunnel

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"github.com/safegh/safegh/internal/socket"
)

// dial connects to address as this process's own HTTPS requests would: through its proxy, if it has one.
func dial(ctx context.Context, address string) (*socket.ReadAhead, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	via, err := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: address}})
	if err != nil {
		return nil, err
	}
	var dialer proxy.Dialer = proxy.Direct
	switch {
	case via == nil:
	case strings.HasPrefix(via.Scheme, "socks5"):
		if dialer, err = proxy.FromURL(via, proxy.Direct); err != nil {
			return nil, err
		}
	default:
		return connectThrough(ctx, via, address)
	}
	conn, err := dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", address) // both kinds are one
	if err != nil {
		return nil, err
	}
	return &socket.ReadAhead{Conn: conn, Reader: conn}, nil
}

func connectThrough(ctx context.Context, via *url.URL, address string) (*socket.ReadAhead, error) {
	var dialer proxy.ContextDialer = new(net.Dialer)
	port := "80"
	if via.Scheme == "https" {
		dialer, port = new(tls.Dialer), "443"
	}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), port)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if password, _ := via.User.Password(); via.User != nil {
		req.SetBasicAuth(via.User.Username(), password)
		req.Header = http.Header{"Proxy-Authorization": req.Header.Values("Authorization")}
	}
	answer := bufio.NewReader(conn)
	if err := handshake(req, conn, answer); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("the proxy %s: %w", via.Host, err)
	}
	return socket.WithReadAhead(conn, answer), nil
}

func handshake(req *http.Request, conn net.Conn, answer *bufio.Reader) error {
	if err := req.Write(conn); err != nil {
		return err
	}
	resp, err := http.ReadResponse(answer, req) //nolint:bodyclose // what follows the header is the tunnel
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("it answered %s for %s", resp.Status, req.Host)
	}
	return err
}
