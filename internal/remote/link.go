package remote

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/safegh/safegh/internal/socket"
)

const (
	linkFile    = "broker-key.json"
	dialTimeout = 8 * time.Second
)

// A Link is a client's way to one broker.
type Link struct {
	Version int    `json:"version"`
	Address string `json:"address"` // HOST:PORT
	Key     Key    `json:"key"`
	// Socket stands for the broker in gh's configuration. The relay listens on it.
	Socket string `json:"socket"`
}

// Saved returns the link that is kept in dir. If there is none, the error is [io/fs.ErrNotExist].
func Saved(dir string) (link Link, err error) {
	err = readJSON(filepath.Join(dir, linkFile), &link)
	return link, err
}

// Behind returns the link in dir for which the socket at path stands, if there is one.
func Behind(dir, path string) (Link, bool) {
	link, err := Saved(dir)
	return link, err == nil && link.Socket == path
}

// Dial returns a connection on which to speak as on the broker's socket.
// The secret is sent only once the other end has proved to be that broker.
func (l Link) Dial(ctx context.Context) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	dialer := tls.Dialer{Config: &tls.Config{
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, // the pin takes the place of authorities and names
		VerifyConnection:   l.verify,
	}}
	conn, err := dialer.DialContext(ctx, "tcp", l.Address)
	if err != nil {
		return nil, err
	}
	deadline, _ := ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	answer := bufio.NewReader(io.LimitReader(conn, socket.MaxHeader))
	if err := l.introduce(conn, answer); err != nil {
		_ = conn.Close()
		return nil, err
	}
	_ = conn.SetDeadline(time.Time{})
	return socket.WithReadAhead(conn, answer), nil
}

func (l Link) verify(state tls.ConnectionState) error {
	if pinOf(state.PeerCertificates[0]) != l.Key.Pin {
		return fmt.Errorf("what answers at %s is not the broker that made this key, so the secret was not sent", l.Address)
	}
	return nil
}

func (l Link) introduce(conn net.Conn, answer *bufio.Reader) error {
	credentials := base64.StdEncoding.EncodeToString([]byte(l.Key.Name + ":" + l.Key.Secret))
	const request = "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\nProxy-Authorization: Basic %s\r\n\r\n"
	if _, err := fmt.Fprintf(conn, request, plainTarget, credentials); err != nil {
		return err
	}
	resp, err := http.ReadResponse(answer, &http.Request{Method: http.MethodConnect}) //nolint:bodyclose // it has none
	switch {
	case err != nil:
		return err
	case resp.StatusCode == http.StatusProxyAuthRequired:
		return fmt.Errorf("the broker does not take the key of %s, which may have been revoked; "+
			"its user makes a new one with: safegh serve client add %[1]s", l.Key.Name)
	case resp.StatusCode != http.StatusOK:
		return errors.New("the broker answered " + resp.Status)
	}
	return nil
}
