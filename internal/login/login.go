// Package login reaches GitHub as gh would: with gh's hosts, tokens, proxy
// variables and http_unix_socket.
package login

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
)

// How long gh may take over a token. A keyring that is locked waits for its user without end.
const tokenTimeout = 20 * time.Second

// ErrNone means that gh holds no token for a site.
var ErrNone = errors.New("not logged in")

// Sites returns the sites that gh knows from its configuration and environment.
func Sites() []Site {
	var sites []Site
	for _, host := range auth.KnownHosts() {
		if site := Site(repo.NormalizeHost(host)); !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites
}

// StoredToken returns the site's token if that takes no look in the keyring.
func (s Site) StoredToken() string {
	token, _ := auth.TokenFromEnvOrConfig(string(s))
	return token
}

// Token returns the site's token, asking gh for one that is in the keyring. It takes at most 20 seconds.
func (s Site) Token(ctx context.Context) (string, error) {
	if token := s.StoredToken(); token != "" {
		return token, nil
	}
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	// go-gh would start whatever is first on PATH as gh, which may be safegh.
	cmd, err := program.Gh(ctx, "auth", "token", "--secure-storage", "--hostname", string(s))
	if err != nil {
		return "", err
	}
	cmd.WaitDelay = time.Second / 2 // a keyring's helper can outlive gh, and keep its output open
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrWaitDelay) { // gh itself succeeded
		err = nil
	}
	if token := strings.TrimSpace(string(out)); err == nil && token != "" {
		return token, nil
	}
	if ctx.Err() != nil {
		return "", fmt.Errorf("gh gave no token for %s in time, as when the keyring is locked: %w", s, ctx.Err())
	}
	return "", s.NoLogin()
}

// NoLogin returns [ErrNone], with the way to log in to the site.
func (s Site) NoLogin() error {
	return fmt.Errorf("%w to %s; %s", ErrNone, s, s.howToLogIn())
}

func (s Site) howToLogIn() string {
	return "the user can log in with: gh auth login --hostname " + string(s)
}

// Transport returns a transport that sends requests where gh would. It adds no token.
func Transport() http.RoundTripper { return SocketTransport(Socket()) }

// Socket returns the user's http_unix_socket, or "".
func Socket() string { return setting("http_unix_socket") }

// SocketTransport speaks plain HTTP on a unix socket, as gh does, or uses the network if socket is empty.
// If the socket is that of this user's relay, it goes straight to the broker behind it.
func SocketTransport(socket string) http.RoundTripper {
	return SocketTransportFor(xdg.ConfigDir(), socket)
}

// SocketTransportFor is [SocketTransport] for the user whose configuration is in dir.
func SocketTransportFor(dir, socket string) http.RoundTripper {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConnsPerHost = t.MaxIdleConns // nearly all go to one host
	if socket != "" {
		dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
			if link, ok := remote.Behind(dir, socket); ok {
				return link.Dial(ctx)
			}
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		}
		t.Proxy, t.DialContext, t.DialTLSContext = nil, dial, dial
	}
	return t
}

// Client returns a client that sends authorization to the site's own hosts, through next.
// A rejected token or a rate limit comes back as an error that says so.
func (s Site) Client(authorization string, next http.RoundTripper) *http.Client {
	return &http.Client{Transport: authorized{s, authorization, next}}
}

type authorized struct {
	site          Site
	authorization string
	next          http.RoundTripper
}

func (a authorized) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "safegh")
	// Older Enterprise Servers hide a pull request's merge state without this.
	req.Header.Add("Accept", "application/vnd.github.merge-info-preview+json")
	if a.authorization != "" && a.site.Serves(req.URL.Host) {
		req.Header.Set("Authorization", a.authorization)
	}
	resp, err := a.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if err := rejection(a.site, resp); err != nil {
		_ = resp.Body.Close()
		return nil, err
	}
	return resp, nil
}

func setting(keys ...string) string {
	cfg, err := config.Read(nil)
	if err != nil {
		return ""
	}
	value, _ := cfg.Get(keys)
	return value
}
