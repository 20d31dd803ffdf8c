package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/safegh/safegh/ghwrap/internal/door"
	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/tunnel"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/gatedrun"
	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
)

// A Standing is the HTTPS door for a command that another process runs, as `safegh-run --gate` does.
type Standing struct {
	// Dir is the folder whose checkout gives the scope.
	Dir   string
	Sites []login.Site
	// Gate returns a new gate. Each request has its own, since a run may last all night.
	Gate func() *gate.Gate
}

// Serve opens the door, and describes it on stdout as a [gatedrun.Opening]. It serves until stdin ends,
// as that does however the process at its other end dies. Nothing is left behind.
func (s Standing) Serve() error {
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	f := &folder{cancel: stop}
	defer f.close()
	env, err := s.open(ctx, f)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(gatedrun.Opening{Folder: f.dir, Env: env})
	}
	if err == nil {
		<-ctx.Done()
	}
	return err
}

// open returns the variables that lead a command to the door.
func (s Standing) open(ctx context.Context, f *folder) (env []string, err error) {
	logins := keepLogins(ctx, s.Sites)
	if f.dir, err = makePrivateDir(); err != nil {
		return nil, fmt.Errorf("the run's private folder cannot be made: %w", err)
	}
	routes := &hostRoutes{sites: s.Sites, alsoOpen: s.webHosts()}
	env, err = f.openProxy(ctx, routes, s.handler(logins))
	if err != nil {
		return nil, agentenv.CannotListen(fmt.Errorf("no port on loopback can be opened here: %w", err))
	}
	if err := addGitAuthorities(ctx, valueIn(env, "GIT_SSL_CAINFO")); err != nil {
		return nil, err
	}
	isGated := func(host string) bool { return routes.of(host) == tunnel.Open }
	env = append(env, keptExceptions(append(routes.domains(), routes.alsoOpen...), isGated)...)
	env = append(env, logins.variables()...)
	env = append(env, gitSettings(ctx, s.allSites(), logins, valueIn(env, "HTTPS_PROXY")), runVariable+"="+f.dir)

	// gh prefers a socket to any proxy. One that leads to a broker has a gate already.
	if login.Socket() != "" && connect.Socket() == "" {
		hosts := os.WriteFile(filepath.Join(f.dir, "hosts.yml"), hostsText(logins.atStart()), 0o600)
		if err := errors.Join(hosts, writeConfig(f.dir, "")); err != nil {
			return nil, err
		}
		env = append(env, "GH_CONFIG_DIR="+f.dir)
	}
	err = f.servePrivately(ctx, wayOutHandler(s.Dir, env))
	return env, errors.Join(err, adoptAllProxy())
}

// allSites has github.com even without a login, since a client may bring a token.
func (s Standing) allSites() []login.Site {
	if slices.Contains(s.Sites, repo.PublicHost) {
		return s.Sites
	}
	return append(slices.Clone(s.Sites), repo.PublicHost)
}

// webHosts returns the hosts beside the API's that take a push, or the token for a download.
func (s Standing) webHosts() []string {
	hosts := []string{"gist.github.com", "www.github.com", "codeload.github.com", rawHost}
	for _, site := range s.allSites() {
		hosts = append(hosts, hostname("https://"+string(site)))
	}
	return hosts
}

// What a whole agent posts to GitHub's hosts that changes nothing there: a login, a call
// to the read-only addresses of the hosted MCP server, and a question to Copilot's models.
const harmlessPosts = "{github.com/login/{device/code,oauth/access_token}," +
	"api.{,*.}githubcopilot.com/mcp/{,x/*/}readonly," +
	"api.{,*.}githubcopilot.com/{chat/completions,responses,v1/messages,embeddings,models/session}}"

func changesNothing(req *http.Request) bool {
	return req.Method == http.MethodPost && route.Match(harmlessPosts, req.URL.Host+req.URL.EscapedPath())
}

// askToLogIn answers as GitHub would. Git LFS sends its credential only after that.
func askToLogIn() *http.Response {
	header := http.Header{}
	header.Set("WWW-Authenticate", `Basic realm="GitHub"`)
	return &http.Response{StatusCode: http.StatusUnauthorized, Header: header, Body: http.NoBody}
}

func (s Standing) handler(logins keptLogins) http.Handler {
	brokered, direct := connect.Socket() != "", login.SocketTransport("")
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var push *gitwire.Push
		send := func(req *http.Request) (*http.Response, error) {
			if brokered && changesNothing(req) { // a broker would refuse it, and would drop the agent's own token
				return direct.RoundTrip(req)
			}
			logins.authorize(req)
			r := write.Read(req, s.Sites)
			if changesNothing(req) {
				r.Write, r.Path = nil, nil
			}
			isGitWrite := r.Write != nil && r.Write.API == write.Git
			if isGitWrite && req.Header.Get("Authorization") == "" {
				return askToLogIn(), nil
			}
			push = r.Push
			resp, _, err := s.Gate().Do(r)
			return resp, err
		}
		refuse := func(refusal *decision.Decision) { door.ForAnyClient.Refuse(w, req, push, refusal) }
		door.ForAnyClient.Forward(w, req, send, refuse)
	})
}
