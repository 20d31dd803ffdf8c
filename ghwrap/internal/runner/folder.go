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

	"github.com/safegh/safegh/ghwrap/internal/door"
	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/decision"
)

// A socket's path can have about 100 bytes in all.
const maxTempDir = 60

// A folder is the private folder of one gh, and the servers on its sockets.
type folder struct {
	dir      string
	closers  []io.Closer
	cancel   context.CancelFunc
	inFlight sync.RWMutex // read-locked by each request
}

// openFolder always returns a folder to close.
func openFolder(s Setting, halt *halt) (*folder, error) {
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
	socket := filepath.Join(f.dir, "gate.sock")
	if err := f.serve(ctx, socket, gateHandler(s, logins, halt)); err != nil {
		return f, err
	}
	// This is a socket of its own, since `safegh api` can ask the gate's for any URL.
	if err := f.serve(ctx, filepath.Join(f.dir, tokenSocket), tokenHandler(logins)); err != nil {
		return f, err
	}
	if err := linkHelpers(f.dir, s.DryRun); err != nil {
		return f, err
	}
	return f, writeConfig(f.dir, socket)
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
func gateHandler(s Setting, logins func() []siteLogin, halt *halt) http.Handler {
	send := func(req *http.Request) (*http.Response, error) {
		authorization := req.Header.Get("Authorization")
		for _, l := range logins() {
			if l.token != "" && strings.Contains(authorization, l.dummy()) && l.site.Serves(req.URL.Host) {
				req.Header.Set("Authorization", strings.Replace(authorization, l.dummy(), l.token, 1))
			}
		}
		resp, err := s.Gate.RoundTrip(req)
		heldBack := errors.Is(err, gate.ErrDryRun) || errors.As(err, new(*decision.Decision))
		if s.DryRun && heldBack {
			halt.request()
		}
		return resp, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		// safegh has printed the refusal in full, so gh's line is brief.
		door.Forward(w, req, send, func(refusal *decision.Decision) {
			door.NotSent(w, req, "not sent: safegh's rule "+refusal.Rule+" applies")
		})
	})
}

func (f *folder) serve(ctx context.Context, socket string, handler http.Handler) error {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("gh cannot be put behind the gate, because no unix socket can be opened here "+
			"(a sandbox may forbid it, and the user can exempt safegh): %w", err)
	}
	server := &http.Server{
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			f.inFlight.RLock()
			defer f.inFlight.RUnlock()
			handler.ServeHTTP(w, req)
		}),
	}
	f.closers = append(f.closers, server, listener)
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	return nil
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
