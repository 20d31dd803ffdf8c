package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/safegh/safegh/ghwrap/internal/door"
	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/program"
)

// A socket's path can have about 100 bytes in all.
const maxTempDir = 60

// A folder is the private folder of one gh, and the doors that lead from it to the gate.
type folder struct {
	dir string
	env []string // the variables that lead to its proxy and its links

	closers  []io.Closer
	cancel   context.CancelFunc
	inFlight sync.RWMutex // read-locked by each request
	proxied  atomic.Bool  // a request has come through the proxy
	followed atomic.Bool  // one has come on the socket since a program asked gh for the token
}

// openFolder always returns a folder to close.
func (c *Command) openFolder(s Setting, halt *halt) (*folder, error) {
	ctx, cancel := context.WithCancel(context.Background())
	f := &folder{cancel: cancel}
	var err error
	if f.dir, err = makePrivateDir(); err != nil {
		return f, fmt.Errorf("gh's private folder cannot be made: %w", err)
	}
	logins, err := writeHosts(ctx, f.dir, s.Sites)
	if err != nil {
		return f, err
	}
	go s.Meanwhile(ctx, func(site login.Site) string {
		for _, l := range logins() {
			if l.site == site {
				return l.token
			}
		}
		return ""
	})
	routes := &hostRoutes{sites: s.Sites, onlyDownloads: c.group() == "api"}
	toGate := gateHandler(s, logins, halt, routes)

	// A sandbox may refuse unix sockets. An extension may have a client of its own, which knows of none.
	socket := filepath.Join(f.dir, "gate.sock")
	listener, noSocket := net.Listen("unix", socket)
	if noSocket == nil {
		f.serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			f.followed.Store(hasFile(f.dir, tokenShownFile))
			toGate.ServeHTTP(w, req)
		}))
	} else {
		socket = ""
	}
	if noSocket != nil || c.runsOtherPrograms() {
		f.env, err = f.openProxy(ctx, routes, toGate)
	}
	if noSocket != nil && err != nil {
		return f, agentenv.CannotListen(fmt.Errorf("gh cannot be put behind the gate, because neither a unix socket "+
			"nor a port on loopback can be opened here: %w", err))
	}
	return f, errors.Join(f.servePrivately(ctx, tokenHandler(logins)), f.link(c, s.DryRun), writeConfig(f.dir, socket))
}

// link makes the links that the command needs.
func (f *folder) link(c *Command, dryRun bool) error {
	var programs []string
	if hasProxy := len(f.env) > 0; hasProxy || dryRun {
		programs = append(programs, "git")
		f.env = append(f.env, "PATH="+filepath.Join(f.dir, binName)+string(os.PathListSeparator)+program.PathWithoutLinks())
	}
	if len(programs) > 0 && c.runsOtherPrograms() {
		programs = append(programs, "gh")
	}
	if c.usesGitLogin() {
		f.env = append(f.env, replaceGhAsHelper(filepath.Join(f.dir, helperName))...)
	}
	if dryRun {
		if err := os.WriteFile(filepath.Join(f.dir, dryRunFile), nil, 0o600); err != nil {
			return err
		}
	}
	return linkHelpers(f.dir, programs)
}

// dummyWentAstray reports whether a program asked gh for the token, and seems to have used it past the gate.
func (f *folder) dummyWentAstray(succeeded bool) bool {
	wasUsed := f.proxied.Load() || (succeeded && f.followed.Load())
	return hasFile(f.dir, tokenShownFile) && !wasUsed
}

// makePrivateDir uses /tmp if TMPDIR will not do. gh itself mostly needs none, so it may be missing.
func makePrivateDir() (string, error) {
	if base, err := filepath.Abs(os.TempDir()); err == nil && len(base) <= maxTempDir {
		if dir, err := os.MkdirTemp(base, "safegh-"); err == nil {
			return dir, nil
		}
	}
	return os.MkdirTemp("/tmp", "safegh-")
}

// gateHandler carries gh's requests to the gate, with the real token in place of the dummy.
func gateHandler(s Setting, logins func() []siteLogin, halt *halt, routes *hostRoutes) http.Handler {
	send := func(req *http.Request) (*http.Response, error) {
		authorization := req.Header.Get("Authorization")
		for _, l := range logins() {
			if l.token != "" && strings.Contains(authorization, l.dummy()) && l.site.Serves(req.URL.Host) {
				req.Header.Set("Authorization", strings.Replace(authorization, l.dummy(), l.token, 1))
			}
		}
		resp, err := s.Gate.RoundTrip(req)
		if err == nil {
			routes.note(resp)
		}
		heldBack := errors.Is(err, gate.ErrDryRun) || errors.As(err, new(*decision.Decision))
		if s.DryRun && heldBack {
			halt.request()
		}
		return resp, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		// safegh has printed the refusal, so gh's line does not repeat it.
		door.ForGh.Forward(w, req, send, func(*decision.Decision) { door.ForGh.NotSent(w, req, "not sent by safegh") })
	})
}

func (f *folder) serve(ctx context.Context, listener net.Listener, handler http.Handler) {
	server := &http.Server{
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
		Handler:     f.counted(handler),
	}
	f.closers = append(f.closers, server, listener)
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
}

// counted has close wait for handler's requests.
func (f *folder) counted(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		f.inFlight.RLock()
		defer f.inFlight.RUnlock()
		handler.ServeHTTP(w, req)
	})
}

// close cuts off what is in flight, and waits until that has been journaled.
func (f *folder) close() {
	f.cancel()
	for _, closer := range f.closers {
		_ = closer.Close()
	}
	f.inFlight.Lock()
	defer f.inFlight.Unlock()
	_ = os.RemoveAll(f.dir)
}
