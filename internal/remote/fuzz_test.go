package remote

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"testing"
)

// keyMark stands in an input for a client's name and secret, which differ in each run.
const keyMark = "$KEY"

const servedHost = "served.invalid"

// oneHost answers for [servedHost] alone.
type oneHost struct{ certificate *tls.Certificate }

func (h oneHost) Certificate(host string) (*tls.Certificate, error) {
	if host != servedHost {
		return nil, errors.New("refused")
	}
	return h.certificate, nil
}

var greetings = []struct {
	input    string
	admitted bool
}{
	{input: "CONNECT safegh.invalid:80 HTTP/1.1\r\nProxy-Authorization: Basic $KEY\r\n\r\n", admitted: true},
	{input: "CONNECT served.invalid:443 HTTP/1.1\r\nProxy-Authorization: Basic $KEY\r\n\r\n", admitted: true},
	{input: "CONNECT served.invalid:22 HTTP/1.1\r\nProxy-Authorization: Basic $KEY\r\n\r\n"},
	{input: "CONNECT safegh.invalid:80 HTTP/1.1\r\n\r\n"},
	{input: "CONNECT safegh.invalid:80 HTTP/1.1\r\nProxy-Authorization: Basic YnVpbGRlcjo=\r\n\r\n"},
	{input: "CONNECT safegh.invalid:80 HTTP/1.1\r\nAuthorization: Basic $KEY\r\n\r\n"},
	{input: "CONNECT other.invalid:443 HTTP/1.1\r\nHost: safegh.invalid:80\r\nProxy-Authorization: Basic $KEY\r\n\r\n"},
	{input: "GET http://safegh.invalid:80/ HTTP/1.1\r\nProxy-Authorization: Basic $KEY\r\n\r\n"},
	{input: "OPTIONS * HTTP/1.1\r\nHost: safegh.invalid:80\r\n\r\n"},
}

// A connection is admitted only with a client's secret, under that client's name, and only to a host that is served.
func FuzzGreeting(f *testing.F) {
	f.Setenv("XDG_DATA_HOME", filepath.Join(f.TempDir(), "data"))
	key, err := Add(f.Context(), "builder")
	if err != nil {
		f.Fatal(err)
	}
	certificate, err := identity(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	l := &listener{hosts: oneHost{&certificate}, tls: &tls.Config{Certificates: []tls.Certificate{certificate}}}
	credentials := []byte(base64.StdEncoding.EncodeToString([]byte(key.Name + ":" + key.Secret)))
	withKey := func(input []byte) []byte { return bytes.ReplaceAll(input, []byte(keyMark), credentials) }

	for _, g := range greetings {
		f.Add([]byte(g.input))
		if got := greetWith(l, withKey([]byte(g.input))) != nil; got != g.admitted {
			f.Errorf("%q: admitted is %v", g.input, got)
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		conn := greetWith(l, withKey(input))
		if conn == nil {
			return
		}
		if !bytes.Contains(input, []byte(keyMark)) || conn.Name() != key.Name {
			t.Errorf("admitted as %q without that client's secret", conn.Name())
		}
		req, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(withKey(input))))
		if err != nil {
			t.Fatalf("admitted with no request: %v", err)
		}
		isServed := req.Host == plainTarget || req.Host == servedHost+":443"
		if req.Method != http.MethodConnect || !isServed {
			t.Errorf("admitted for %s %s", req.Method, req.Host)
		}
	})
}

// greetWith has a client send input over a pipe, which it closes once greet has decided.
func greetWith(l *listener, input []byte) *admitted {
	near, far := net.Pipe()
	defer near.Close()
	client := tls.Client(far, &tls.Config{InsecureSkipVerify: true})
	// Either end may hang up at any point.
	go func() { _, _ = io.Copy(io.Discard, client) }()
	go func() { _, _ = client.Write(input); _ = client.CloseWrite() }()
	return l.greet(near)
}
