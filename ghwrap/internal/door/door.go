// Package door is what the doors that speak HTTP to a client have in common: it passes
// a request on to the gate, and words whatever stops it so that gh reads no meaning into it.
package door

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/socket"
)

// A Status is the one with which a door answers a REST request that it has not sent. gh reads meaning
// into 401, 403, 404, 409, 422 and 5xx: it adds advice on scopes, takes the write for done, or retries.
type Status int

const (
	// ForGh is that of the wrapper and of a broker's socket, whose users may test for it.
	ForGh Status = http.StatusPreconditionFailed
	// ForAnyClient is that of `safegh-run --gate` and of a broker's address. Octokit would retry a 412 three times.
	ForAnyClient Status = http.StatusBadRequest
)

// A Send is a function that serves as an [http.RoundTripper].
type Send func(*http.Request) (*http.Response, error)

// RoundTrip calls it.
func (s Send) RoundTrip(req *http.Request) (*http.Response, error) { return s(req) }

// Forward passes req to send, and the response back. If there is none, refuse answers a refusal.
// req is the plain HTTP that gh speaks on a socket, where Host names the real server.
func (s Status) Forward(w http.ResponseWriter, req *http.Request, send Send, refuse func(*decision.Decision)) {
	body := req.Body
	req.Body = io.NopCloser(body)
	proxy := &httputil.ReverseProxy{Transport: send, Rewrite: toRealHost, ErrorLog: log.New(io.Discard, "", 0)}
	proxy.ErrorHandler = func(w http.ResponseWriter, req *http.Request, err error) {
		// A client that is cut off in mid-upload sees a broken pipe, and not the answer.
		_, rest := io.Copy(io.Discard, body)
		switch refusal, refused := errors.AsType[*decision.Decision](err); {
		case refused:
			refuse(refusal)
		case errors.As(rest, new(*http.MaxBytesError)):
			socket.TooLarge(w)
		case errors.Is(err, gate.ErrDryRun) || errors.Is(err, gate.ErrMoved):
			s.NotSent(w, req, "safegh: "+err.Error())
		default:
			answer(w, http.StatusBadGateway, map[string]string{"message": "safegh: " + err.Error()})
		}
	}
	proxy.ServeHTTP(w, req)
}

func toRealHost(r *httputil.ProxyRequest) {
	// Some clients name the port of the scheme by which they think they speak.
	host := strings.TrimSuffix(strings.TrimSuffix(r.In.Host, ":80"), ":443")
	host = strings.TrimSuffix(host, ".") // a name with the root's dot is the same host
	r.Out.Host = host
	r.Out.URL = &url.URL{
		Scheme: login.Scheme(host), Host: host,
		Path: r.In.URL.Path, RawPath: r.In.URL.RawPath, RawQuery: r.In.URL.RawQuery,
	}
}

// NotSent answers a request that did not reach GitHub, in the form in which its API reports an error.
func (s Status) NotSent(w http.ResponseWriter, req *http.Request, message string) {
	failure := map[string]string{"message": message}
	if strings.HasSuffix(req.URL.Path, "/graphql") {
		answer(w, http.StatusOK, map[string]any{"errors": []any{failure}})
		return
	}
	answer(w, int(s), failure)
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may be gone
}
