package remote_test

import (
	"bufio"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/remote"
)

const askInfo = "GET / HTTP/1.1\r\nHost: safegh.invalid\r\n\r\n"

func linkOf(m *scenario.Machine, name string) remote.Link {
	key, err := remote.ParseKey(m.AddClient(name))
	scenario.Check(m.T, err)
	return remote.Link{Address: m.Broker.Address, Key: key}
}

func dial(t *testing.T, link remote.Link) net.Conn {
	t.Helper()
	conn, err := link.Dial(t.Context())
	scenario.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// status returns the first line of the answer to request, or "" if there is none.
func status(conn net.Conn, request string) string {
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	_, _ = io.WriteString(conn, request) // it may be cut off
	line, _ := bufio.NewReader(conn).ReadString('\n')
	return line
}

func expectEnd(t *testing.T, conn net.Conn) {
	t.Helper()
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the connection stays open")
	}
}

func TestWhatTheAddressAnswers(t *testing.T) {
	m := listening(t)
	key := linkOf(m, "probe").Key
	connect := func(target, credentials string) string {
		return "CONNECT " + target + " HTTP/1.1\r\nProxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(credentials)) + "\r\n\r\n"
	}
	good := "probe:" + key.Secret
	for _, c := range []struct{ name, request, want string }{
		{name: "a good secret", request: connect("safegh.invalid:80", good), want: "200"},
		{name: "GitHub's API", request: connect("api.github.com:443", good), want: "200"},
		{name: "the info with no secret", request: askInfo, want: "407"},
		{name: "an empty secret", request: connect("safegh.invalid:80", "probe:"), want: "407"},
		{name: "another client's secret", request: connect("api.github.com:443", "builder:"+key.Secret), want: "407"},
		{name: "a path for a name", request: connect("api.github.com:443", "../clients/"+good), want: "407"},
		{name: "another host", request: connect("example.test:443", good), want: "403"},
		{name: "a lookalike", request: connect("github.com.example.test:443", good), want: "403"},
		{name: "another port", request: connect("github.com:22", good), want: "403"},
		{name: "the broker itself", request: connect(m.Broker.Address, good), want: "403"},
		{name: "no CONNECT", request: strings.Replace(connect("http://example.test/", good), "CONNECT", "GET", 1), want: "405"},
	} {
		conn, err := tls.Dial("tcp", m.Broker.Address, &tls.Config{InsecureSkipVerify: true})
		scenario.Check(t, err)
		if got := status(conn, c.request); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %s", c.name, got, c.want)
		}
		_ = conn.Close()
	}
	plain, err := net.Dial("tcp", m.Broker.Address)
	scenario.Check(t, err)
	defer plain.Close()
	if got := status(plain, connect("safegh.invalid:80", good)); strings.HasPrefix(got, "HTTP") {
		t.Errorf("without TLS it answered %q", got)
	}
	m.Expect("gh api https://example.test/", 1, "other-host")
}

func TestCurlAloneUsesTheAddressAsItsProxy(t *testing.T) {
	m := listening(t)
	m.Must(`IFS=: read -r _ name secret pin <~/builder.key
		printf 'proxy = "https://%s:%s@%s"\nproxy-pinnedpubkey = "sha256//%s"\nproxy-insecure\nproxytunnel\n' $name $secret $ADDRESS $pin >~/rc
		curl -fsS --config ~/rc http://safegh.invalid/authority.pem >~/ca.pem`)
	m.Broker.Kill()
	scenario.Check(t, m.Broker.Start("--listen", m.Broker.Address, "--allow", "acme"))
	const post = `curl -sS --config ~/rc --cacert ~/ca.pem --fail-with-body -d '{"title":"One"}' https://api.github.com/repos/`
	m.Must(post + "acme/widgets/issues")
	m.Expect(post+"stranger/widgets/issues", 22, "foreign-owner")
	if len(m.Arrived()) != 1 || m.BrokersJournal()[1].Client != "builder" {
		t.Errorf("%v arrived, and the journal has %+v", m.Arrived(), m.BrokersJournal())
	}
}

func TestRevocationEndsConnections(t *testing.T) {
	m := listening(t)
	other := linkOf(m, "other")
	idle, busy, next := dial(t, other), dial(t, other), dial(t, other)
	scenario.ExpectText(t, status(idle, askInfo), "200")
	_, err := io.WriteString(busy, "POST /graphql HTTP/1.1\r\nHost: api.github.com\r\nContent-Length: 100\r\n\r\n{")
	scenario.Check(t, err)
	m.AsBroker("! grep -r " + other.Key.Secret + " ~ && ! safegh serve client add other && ! safegh serve client add ../up")
	scenario.ExpectText(t, m.AsBroker("safegh serve client list"), "builder", "other")

	m.AsBroker("safegh serve client revoke other && ! safegh serve client revoke other && safegh serve client add other")
	if got := status(next, askInfo); strings.Contains(got, "200") {
		t.Errorf("a revoked client got %q", got)
	}
	expectEnd(t, idle)
	expectEnd(t, busy)
	m.Must("gh pr view 7")

	m.AsBroker("safegh serve client revoke builder")
	for _, line := range []string{"gh pr view 7", "gh api user", "safegh api user -f name=x -X PATCH", "safegh inbox"} {
		m.Expect(line, 1, "may have been revoked")
	}
	m.Expect("git fetch", 128, "may have been revoked")
}

func TestLimitsHoldForEachClient(t *testing.T) {
	m := listening(t)
	greedy, modest := linkOf(m, "greedy"), linkOf(m, "modest")
	const post = "POST /graphql HTTP/1.1\r\nHost: api.github.com\r\n"
	scenario.ExpectText(t, status(dial(t, greedy), post+"X: "+strings.Repeat("x", 70<<10)+"\r\n\r\n"), "431")
	scenario.ExpectText(t, status(dial(t, greedy), post+"Content-Length: 3000000000\r\n\r\n"), "413")

	kept, oldest := dial(t, modest), dial(t, greedy)
	for _, conn := range []net.Conn{kept, oldest} { // after a request, each may be idle for a minute
		scenario.ExpectText(t, status(conn, askInfo), "200")
	}
	for range 260 {
		dial(t, greedy)
	}
	expectEnd(t, oldest)
	scenario.ExpectText(t, status(kept, askInfo), "200")

	var silent net.Conn
	for range 520 {
		conn, err := net.Dial("tcp", m.Broker.Address)
		scenario.Check(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		silent = conn
	}
	m.Must("gh pr view 7")
	expectEnd(t, silent)
}

func TestARequestInFlightOutlastsTheSignal(t *testing.T) {
	m := listening(t)
	m.GitHub.Reset()
	m.GitHub.SetLatency(300 * time.Millisecond)
	inFlight := m.Bash("gh api repos/acme/widgets/labels -f name=urgent")
	scenario.Check(t, inFlight.Start())
	for deadline := time.Now().Add(time.Minute); len(m.GitHub.Requests()) == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	scenario.Check(t, m.Broker.Process.Process.Signal(syscall.SIGTERM))
	scenario.Check(t, inFlight.Wait())
	scenario.Check(t, m.Broker.Process.Wait())
	if len(m.Arrived()) != 1 {
		t.Errorf("%v arrived", m.Arrived())
	}
}

func TestTheFirstFormatOpens(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	scenario.Check(t, os.CopyFS(filepath.Join(data, "safegh"), os.DirFS("testdata/v1")))
	listener, err := remote.Listen(t.Context(), "127.0.0.1:0", nil)
	scenario.Check(t, err)
	defer listener.Close()
	link, err := remote.Saved("testdata/v1")
	scenario.Check(t, err)
	link.Address = listener.Addr().String()
	dial(t, link)
	if clients, err := remote.Clients(); err != nil || len(clients) != 1 || clients[0].Name != "builder" {
		t.Errorf("got %v, %v", clients, err)
	}
}
