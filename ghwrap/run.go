package ghwrap

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/cli/go-gh/v2/pkg/config"
	"golang.org/x/term"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/repo"
)

// A socket's path can have about 100 bytes in all.
const maxTempDir = 60

// Run runs gh with args behind the gate, on this process's stdin and stderr, and
// returns how it ended. Signals are passed on to it, and nothing is left behind.
// Arguments that would run another program or print the token are refused.
// A dry run ends gh at its first write, and then the error is [ErrDryRun].
func (g *Gate) Run(args []string, stdout io.Writer) (*os.ProcessState, error) {
	cmd, err := program.Gh(context.Background(), args...)
	if err != nil {
		return nil, err
	}
	if _, err := config.Read(nil); err != nil {
		return nil, fmt.Errorf("gh's configuration cannot be read: %w", err)
	}
	expanded, direct, refusal := screenArguments(args, login.Aliases(), g.opts.AsGh)
	if refusal != nil {
		return nil, g.Refuse(strings.Join(append([]string{"gh"}, commandName(args)...), " "), "", refusal)
	}

	signals := make(chan os.Signal, 8)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE} {
		if !signal.Ignored(sig) { // as under nohup, where gh must ignore it too
			signal.Notify(signals, sig)
		}
	}
	defer signal.Stop(signals)

	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, os.Stderr
	halt := newHalt(expanded)
	if direct {
		cmd.Args = append(cmd.Args[:1], expanded...)
	} else {
		g.Args = expanded
		g.admitNamed(expanded)
		run, err := g.open(halt.request)
		defer run.close()
		defer halt.release()
		if err != nil {
			return nil, err
		}
		cmd.Env = g.environment(cmd.Env, run.dir)
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case sig := <-signals:
			if sig != syscall.SIGPIPE { // that one is about safegh's own output
				_ = cmd.Process.Signal(sig)
			}
		case <-halt.requested:
			_ = cmd.Process.Kill()
			<-ended
			if term.IsTerminal(int(os.Stderr.Fd())) {
				fmt.Fprint(os.Stderr, "\r\x1b[K\x1b[?25h") // gh's spinner is left, and the cursor hidden
			}
			return nil, ErrDryRun
		case err := <-ended:
			if cmd.ProcessState != nil {
				err = nil
			}
			return cmd.ProcessState, err
		}
	}
}

// A run is the private folder of one gh, and the servers on its sockets.
type run struct {
	dir      string
	closers  []io.Closer
	cancel   context.CancelFunc
	inFlight sync.RWMutex // read-locked by each request
}

// open always returns a run to close.
func (g *Gate) open(held func()) (*run, error) {
	ctx, cancel := context.WithCancel(context.Background())
	r := &run{cancel: cancel}
	base, err := filepath.Abs(os.TempDir())
	if err != nil || len(base) > maxTempDir {
		base = "/tmp"
	}
	if r.dir, err = os.MkdirTemp(base, "safegh-"); err != nil {
		return r, fmt.Errorf("gh's private folder cannot be made: %w", err)
	}
	socket := filepath.Join(r.dir, "gate.sock")
	logins, err := writeHosts(ctx, r.dir, slices.Clone(g.sites))
	if err != nil {
		return r, err
	}
	if err := r.serve(ctx, socket, g.proxy(logins, held)); err != nil {
		return r, err
	}
	// This is a socket of its own, since `safegh api` can ask the gate's for any URL.
	if err := r.serve(ctx, filepath.Join(r.dir, tokenSocket), tokenHandler(logins)); err != nil {
		return r, err
	}
	if err := linkHelpers(r.dir, g.opts.DryRun); err != nil {
		return r, err
	}
	return r, writeConfig(r.dir, socket)
}

func (r *run) serve(ctx context.Context, socket string, handler http.Handler) error {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("gh cannot be put behind the gate, because no unix socket can be opened here (a sandbox may forbid it, and the user can exempt safegh): %w", err)
	}
	server := &http.Server{
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			r.inFlight.RLock()
			defer r.inFlight.RUnlock()
			handler.ServeHTTP(w, req)
		}),
	}
	r.closers = append(r.closers, server, listener)
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	return nil
}

// close cuts off what is in flight, and waits until that has been journaled.
func (r *run) close() {
	r.cancel()
	for _, closer := range r.closers {
		_ = closer.Close()
	}
	r.inFlight.Lock()
	defer r.inFlight.Unlock()
	_ = os.RemoveAll(r.dir)
}

// admitNamed gives gh a login for a host that only the command names, where a token in the environment covers it.
func (g *Gate) admitNamed(args []string) {
	for i, arg := range append(slices.Clone(args), os.Getenv("GH_REPO")) {
		host, isHost := strings.CutPrefix(arg, "--hostname=")
		if !isHost && (i == 0 || args[i-1] != "--hostname") {
			name, err := repo.ParsePattern(strings.TrimPrefix(strings.TrimPrefix(arg, "--repo="), "-R"), "")
			if host = name.Host; err != nil || host == "" {
				continue
			}
		}
		g.admit(login.Site(repo.NormalizeHost(host)))
	}
}
