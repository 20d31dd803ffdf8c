package fakegithub_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const (
	api        = "https://api.github.com"
	graphQLURL = api + "/graphql"
)

type vars = map[string]any

// A client talks to its own server, and does not follow redirects.
type client struct {
	*fakegithub.Server
	t          *testing.T
	token, url string
}

func start(t *testing.T) *client {
	t.Helper()
	s, err := fakegithub.Start("")
	check(t, err)
	t.Cleanup(s.Close)
	return &client{Server: s, t: t, token: fakegithub.Token, url: graphQLURL}
}

func (c *client) request(method, url string, body io.Reader) *http.Request {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, url, body)
	check(c.t, err)
	req.Header.Set("Authorization", "token "+c.token)
	return req
}

func (c *client) send(req *http.Request) (*http.Response, string) {
	c.t.Helper()
	resp, err := c.Transport().RoundTrip(req)
	check(c.t, err)
	body, err := io.ReadAll(resp.Body)
	check(c.t, err)
	check(c.t, resp.Body.Close())
	return resp, string(body)
}

func (c *client) rest(method, url, body string) (*http.Response, string) {
	c.t.Helper()
	return c.send(c.request(method, url, strings.NewReader(body)))
}

func (c *client) query(query string, variables vars) string {
	c.t.Helper()
	body, err := json.Marshal(vars{"query": query, "variables": variables})
	check(c.t, err)
	_, answer := c.send(c.request("POST", c.url, bytes.NewReader(body)))
	return answer
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %s\n  in %s", want, got)
	}
}

func (c *client) wantWrites(want string) {
	c.t.Helper()
	if got := strings.Join(summarise(c.Writes()), "; "); got != want {
		c.t.Errorf("writes are %q, want %q", got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
