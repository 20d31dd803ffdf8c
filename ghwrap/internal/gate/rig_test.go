package gate

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

const (
	// textRulesOff leaves on only the rules on owners, admin actions and merges.
	textRulesOff = "[rules]\nliteral-id='off'\nunseen-id='off'\nbad-body='off'\nprotected-branch='off'\n"
	adminOff     = "admin-action='off'\n"
)

// ownershipGate returns a gate at which only the rules on owners are on.
func ownershipGate(t *testing.T) (*rig, *fakegithub.Server) {
	return gateWith(t, textRulesOff+adminOff)
}

// gateWith returns a gate in a checkout of acme/widgets.
func gateWith(t testing.TB, policyText string) (*rig, *fakegithub.Server) {
	s, err := sandbox.New(t.TempDir())
	check(t, err)
	t.Cleanup(s.Close)
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	dir := filepath.Join(s.Home, ".config", "safegh")
	check(t, os.MkdirAll(dir, 0o700))
	check(t, os.WriteFile(filepath.Join(dir, "policy.toml"), []byte(policyText), 0o600))
	return newRig(s.GitHub.Transport(), func() (owners.Scope, *decision.Decision) {
		p, broken := policy.Load("")
		return owners.Scope{Policy: p, Origin: repo.FromFullName(repo.PublicHost, "acme/widgets")}, broken
	}), s.GitHub
}

// A rig is a gate with the least of a door: it keeps the records, and its way to GitHub can be replaced.
type rig struct {
	*Gate
	upstream http.RoundTripper
	records  []*Record
}

func newRig(upstream http.RoundTripper, scope func() (owners.Scope, *decision.Decision)) *rig {
	g := &rig{upstream: upstream}
	current := transport(func(req *http.Request) (*http.Response, error) { return g.upstream.RoundTrip(req) })
	g.Gate = New(Config{
		Checks: Standard(NoLiteralIDs), Scope: scope, Store: new(StateFolder),
		Upstream: Direct{current}, Lookups: current, Created: new(Recent),
	})
	return g
}

func (g *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, record, err := g.Do(write.Read(req, nil))
	if record != nil {
		g.records = append(g.records, record)
	}
	return resp, err
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// post returns the refusal, or else GitHub's answer.
func post(t *testing.T, g *rig, url string, body io.Reader) (*decision.Decision, string) {
	t.Helper()
	return request(t, g, http.MethodPost, url, body)
}

func request(t *testing.T, g *rig, method, url string, body io.Reader) (*decision.Decision, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, body)
	check(t, err)
	req.Header.Set("Authorization", "token "+fakegithub.FullToken)
	resp, err := g.RoundTrip(req)
	if refusal, ok := errors.AsType[*decision.Decision](err); ok {
		return refusal, ""
	}
	check(t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	check(t, err)
	return nil, string(answer)
}
