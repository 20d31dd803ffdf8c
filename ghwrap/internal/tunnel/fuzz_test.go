package tunnel

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	openedHost = "opened.invalid"
	passedHost = "passed.invalid"
	goodKey    = "bW9uYTpzZWNyZXQx" // mona:secret1, which base64 can spell in only one way
	withKey    = "Proxy-Authorization: Basic " + goodKey + "\r\n"
)

func connectTo(address, header string) string {
	return "CONNECT " + address + " HTTP/1.1\r\nHost: " + address + "\r\n" + header + "\r\n"
}

// A fate is what became of a client's bytes.
type fate struct {
	accepted bool // the proxy answered with a success
	routed   bool // it asked what to do with a host
	served   bool // a request reached the gate
}

var proxyRequests = []struct {
	name, input string
	want        fate
}{
	{name: "an opened host", input: connectTo(openedHost+":443", withKey), want: fate{accepted: true, routed: true, served: true}},
	{name: "a passed host", input: connectTo(passedHost+":443", withKey), want: fate{accepted: true, routed: true}},
	{name: "a refused host", input: connectTo("refused.invalid:443", withKey), want: fate{routed: true}},
	{
		name:  "a refused host with another in Host",
		input: "CONNECT refused.invalid:443 HTTP/1.1\r\nHost: passed.invalid:443\r\n" + withKey + "\r\n",
		want:  fate{routed: true},
	},
	{name: "no secret", input: connectTo(openedHost+":443", "")},
	{name: "a wrong secret", input: connectTo(passedHost+":443", "Proxy-Authorization: Basic bW9uYTpzZWNyZXQy\r\n")},
	{name: "the secret in the wrong header", input: connectTo(openedHost+":443", "Authorization: Basic "+goodKey+"\r\n")},
	{name: "no port", input: connectTo(passedHost, withKey)},
	{name: "plain HTTP", input: "GET http://passed.invalid:80/ HTTP/1.1\r\nHost: passed.invalid:80\r\n" + withKey + "\r\n"},
	{name: "a question about the server", input: "OPTIONS * HTTP/1.1\r\nHost: opened.invalid\r\n\r\n"},
	{name: "a second try", input: connectTo(openedHost+":443", "") + connectTo(passedHost+":443", "")},
	{name: "half a request", input: "CONNECT opened.invalid:443 HTTP/1.1\r\nHost"},
}

func TestProxyRequests(t *testing.T) {
	r := newRig(t)
	for _, tt := range proxyRequests {
		if got := r.send(t, []byte(tt.input)); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

// Nothing is served without the secret, and no connection is made to a host that is refused.
func FuzzProxyRequest(f *testing.F) {
	r := newRig(f)
	for _, tt := range proxyRequests {
		f.Add([]byte(tt.input))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		got := r.send(t, input)
		if got != (fate{}) && !bytes.Contains(input, []byte(goodKey)) {
			t.Errorf("without the secret: %+v", got)
		}
		if got.served && !bytes.Contains(input, []byte(openedHost)) {
			t.Error("the gate got a request for a host that is not opened")
		}
	})
}

// ownProxy makes a mock this process's proxy, so that every connection to a host ends there. It returns
// the place where the mock notes a host that should not have been asked for. Go reads the variables only once.
var ownProxy = sync.OnceValue(func() *atomic.Pointer[string] {
	stray := new(atomic.Pointer[string])
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if host, _, _ := net.SplitHostPort(req.Host); host != passedHost {
			stray.Store(&req.Host)
		}
		w.Header().Set("Connection", "close")
	}))
	_ = errors.Join(os.Setenv("HTTPS_PROXY", mock.URL), os.Unsetenv("NO_PROXY"), os.Unsetenv("no_proxy")) // newRig checks
	noLookups := func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("no name is looked up")
	}
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: noLookups}
	return stray
})

// A rig starts a proxy for each input.
type rig struct {
	authority *Authority
	trust     *tls.Config
	socket    string // a port for each input would use them up
	stray     *atomic.Pointer[string]
}

func newRig(tb testing.TB) *rig {
	r := &rig{stray: ownProxy(), trust: &tls.Config{ServerName: openedHost, RootCAs: x509.NewCertPool()}}
	via, _ := http.ProxyFromEnvironment(httptest.NewRequest(http.MethodGet, "https://"+passedHost, nil))
	if via == nil || via.String() != os.Getenv("HTTPS_PROXY") {
		tb.Fatal("the mock is not this process's proxy, since an earlier test has read the variables")
	}
	dir, err := os.MkdirTemp("", "") // as short as a socket needs
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	if r.authority, err = NewAuthority([]string{openedHost}); err != nil {
		tb.Fatal(err)
	}
	r.socket = filepath.Join(dir, "s")
	r.trust.RootCAs.AppendCertsFromPEM(r.authority.PEM())
	return r
}

func (r *rig) send(t *testing.T, input []byte) fate {
	listener, err := net.Listen("unix", r.socket)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var routed, served atomic.Bool
	proxy := Serve(t.Context(), listener, Config{
		Authority: r.authority,
		Admits:    func(name, secret string) bool { return name == "mona" && secret == "secret1" },
		Route: func(host string) Route {
			routed.Store(true)
			return map[string]Route{openedHost: Open, passedHost: Pass}[host]
		},
		Gate: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { served.Store(true) }),
	})
	defer proxy.Close()
	conn, err := net.DialUnix("unix", nil, listener.Addr().(*net.UnixAddr))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	accepted := r.converse(conn, input)
	if host := r.stray.Swap(nil); host != nil {
		t.Errorf("a connection was made to %q", *host)
	}
	return fate{accepted: accepted, routed: routed.Load(), served: served.Load()}
}

// converse reports whether any answer was a success. If a tunnel opens, it sends a request through.
// It ignores errors, since the proxy may hang up at any point.
func (r *rig) converse(conn *net.UnixConn, input []byte) (accepted bool) {
	const success = " 200 "
	_, _ = conn.Write(input)
	if !isOneHeader(input) {
		_ = conn.CloseWrite() // or the proxy would wait for the rest
		answers, _ := io.ReadAll(conn)
		return bytes.Contains(answers, []byte("HTTP/1.1"+success)) || bytes.Contains(answers, []byte("HTTP/1.0"+success))
	}
	status, _ := bufio.NewReader(conn).ReadString('\n')
	if !strings.Contains(status, success) {
		return false
	}
	secure := tls.Client(conn, r.trust)
	_, _ = io.WriteString(secure, "GET / HTTP/1.0\r\nHost: "+openedHost+"\r\n\r\n")
	_, _ = io.Copy(io.Discard, secure)
	return true
}

func isOneHeader(input []byte) bool {
	reader := bufio.NewReader(bytes.NewReader(input))
	req, err := http.ReadRequest(reader)
	_, atEnd := reader.Peek(1)
	return err == nil && req.ContentLength == 0 && atEnd != nil
}
