// Package fakegithub is a local stand-in for GitHub's REST and GraphQL APIs,
// faithful enough for real gh, which reaches it through http_unix_socket.
//
// Begin with [Start]. Every server has its own copy of one small world:
//
//	mona              the viewer; has a gist
//	acme              an organisation, with project 1 and the issue type Bug
//	acme/widgets      ADMIN. Branches main (ruleset), release (classic protection)
//	                  and feature/x. Issues 1 and 2. Pull requests 7 (from feature/x,
//	                  with review threads), 8 (blocked), 9 (behind) and 10 (merge
//	                  queue). Release v1.0.0, with the asset widgets.tar.gz
//	acme/gadgets      ADMIN. Issue 1
//	stranger          a user, with project 1
//	stranger/widgets  READ. Issue 1, and pull request 7 with a review thread
//	stranger/template READ. A template
//	mona/widgets      ADMIN. A fork of stranger/widgets
//	acme/old-widgets  renamed to acme/widgets
//	acme/moved        transferred to stranger/moved, which has issue 1
//
// Permissions are reported but not enforced, so a misdirected write lands and
// shows in [Server.Writes]. The package imports nothing else from the project:
// it is the independent judge of what arrived.
package fakegithub

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// A Server is one fake GitHub. It is safe for concurrent use.
type Server struct {
	http      *http.Server
	transport *http.Transport
	socket    string
	tempDir   string

	mu       sync.Mutex // guards everything below, and every node's fields
	nodes    map[int64]*Node
	accounts map[string]*Node // by lower-case login
	repos    map[string]*Node // by lower-case name, former names included
	tokens   map[string]*token
	viewer   *Node
	writes   []Write
	requests []Request
	faults   []*Fault
	latency  time.Duration
}

// A Request is anything that reached the server, whatever the answer.
type Request struct {
	Host, Method, Path string
	Authorization      string
	Header             http.Header
	Query              string // the GraphQL document, if any
}

// A Write is one mutation that was carried out, or one REST request with a
// method other than GET or HEAD that was not turned away by a missing token, a
// redirect or a fault.
type Write struct {
	Host, Method, Path string
	Mutation           string         // "" for REST
	Repos              []string       // "owner/name" of every repository named, references included
	Owners             []string       // the login behind everything named, references included
	Input              map[string]any // the mutation's input, or the REST body if it is a JSON object
	Body               string         // the request's body: none for an upload, at most 1 MiB for REST
	Size               int64          // the body's full length
}

// Start serves a new world on the unix socket at the given path, or on a
// temporary one if the path is empty.
func Start(socket string) (*Server, error) {
	s := &Server{
		socket:   socket,
		nodes:    map[int64]*Node{},
		accounts: map[string]*Node{},
		repos:    map[string]*Node{},
		tokens:   map[string]*token{},
	}
	s.populate()
	s.issueTokens()

	if socket == "" {
		dir, err := shortTempDir()
		if err != nil {
			return nil, fmt.Errorf("starting the fake GitHub: %w", err)
		}
		s.tempDir, s.socket = dir, filepath.Join(dir, "s")
	}
	listener, err := net.Listen("unix", s.socket)
	if err != nil {
		_ = os.RemoveAll(s.tempDir)
		return nil, fmt.Errorf("starting the fake GitHub: %w", err)
	}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", s.socket)
	}
	s.transport = &http.Transport{DialContext: dial, DialTLSContext: dial}
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// shortTempDir leaves room for a socket, whose path may be only 104 bytes long.
func shortTempDir() (string, error) {
	parent := os.TempDir()
	if len(parent) > 70 {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "fakegithub")
}

// Close stops the server, ends the requests in flight and removes the socket.
func (s *Server) Close() {
	s.transport.CloseIdleConnections()
	_ = s.http.Close()
	_ = os.RemoveAll(cmp.Or(s.tempDir, s.socket))
}

// Socket returns the path to give gh as http_unix_socket.
func (s *Server) Socket() string { return s.socket }

// Transport returns a transport that takes every http and https URL to this server.
func (s *Server) Transport() http.RoundTripper { return s.transport }

// Writes returns the writes so far, oldest first.
func (s *Server) Writes() []Write {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

// Requests returns the requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Reset empties the logs of writes and requests. The world and the faults stay.
func (s *Server) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes, s.requests = nil, nil
}

// SetLatency delays the answer to every later request by d.
func (s *Server) SetLatency(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = d
}

// landOn records that the write named n.
func (w *Write) landOn(n *Node) {
	if n.repo != nil && !belongsToAccount(n.Type) {
		w.Repos = appendNew(w.Repos, n.repo.text("nameWithOwner"))
	}
	if n.owner != nil {
		w.Owners = appendNew(w.Owners, n.owner.text("login"))
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
