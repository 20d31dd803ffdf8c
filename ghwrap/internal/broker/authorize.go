package broker

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/route"
)

// TRACE would echo the token.
var methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}

// authorize gives req the token if it goes to a site's API or git, and lets it
// go elsewhere only as a download. Whatever credential the client sent is dropped.
func (b *Broker) authorize(req *http.Request) *decision.Decision {
	for _, name := range []string{"Authorization", "Cookie", "Connection", "Upgrade"} {
		req.Header.Del(name)
	}
	// Some servers take _ for -, and would find a header that the gate has not.
	maps.DeleteFunc(req.Header, func(name string, _ []string) bool { return strings.Contains(name, "_") })
	if !slices.Contains(methods, req.Method) {
		return decision.Refuse(decision.BadRequest, "GitHub's API has no method "+req.Method,
			"Requests with the usual methods are checked as usual.")
	}
	for _, site := range b.sites {
		_, service := write.GitRoute(req, site)
		switch {
		case service != "" && cmp.Or(req.URL.Port(), "443") == "443":
			req.SetBasicAuth("x-access-token", b.tokens[site].Token())
			return nil
		case site.IsAPI(req.URL):
			req.Header.Set("Authorization", schemeFor(req.URL)+" "+b.tokens[site].Token())
			return mintsCredential(req)
		}
	}
	reads := req.Method == http.MethodGet || req.Method == http.MethodHead
	if reads && b.isDownload(req.URL) {
		return nil
	}
	reason := fmt.Sprintf("the broker reaches only the API, git and downloads of %v, and this is a %s to %s",
		b.sites, req.Method, req.URL.Host)
	return decision.Refuse(decision.OtherHost, reason,
		"A program with a connection of its own can reach other hosts, where the user permits it.")
}

func schemeFor(u *url.URL) string {
	if strings.HasSuffix(u.Hostname(), ".githubcopilot.com") {
		return "Bearer"
	}
	return "token"
}

// Requests whose answer is a credential, as "METHOD/path".
const mintingRoutes = "{" +
	"{POST,PUT,PATCH,DELETE}/{app/installations/*/access_tokens,app-manifests/**,installation/token}," +
	"{POST,PUT,PATCH,DELETE}/{applications,authorizations,admin}/**," +
	"POST/{repos/*/*,repositories/*,orgs/*,organizations/*,enterprises/*}/actions/runners/{*token,generate-jitconfig}," +
	"*/copilot_internal/**/token,*/user/codespaces/*/token}"

func mintsCredential(req *http.Request) *decision.Decision {
	segments, _ := route.Split(strings.ToLower(path.Clean(req.URL.Path)))
	name := req.Method + "/" + strings.Join(segments, "/")
	opensCodespace := route.Match("*/user/codespaces/**", name) && write.Parameters(req.URL).Has("internal")
	if !route.Match(mintingRoutes, name) && !opensCodespace {
		return nil
	}
	reason := fmt.Sprintf("%s %s would hand a credential to a client that is meant to hold none", req.Method, req.URL.Path)
	return decision.Refuse(decision.AdminAction, reason,
		"No grant opens this through the broker. The user can send it with gh and their own login.")
}

// inspectAnswer notes where GitHub redirects, and keeps the token out of headers that echo the request.
func (b *Broker) inspectAnswer(resp *http.Response) {
	if location, err := resp.Location(); err == nil && b.isStorage(location.Host) {
		b.redirects.Add(location.Host + location.Path)
	}
	resp.Header.Del("Set-Cookie")
	for name, values := range resp.Header {
		if text := []byte(strings.Join(values, " ")); b.mask(text) {
			resp.Header.Del(name)
		}
	}
}

// mask overwrites each token in text, and reports whether there was one.
func (b *Broker) mask(text []byte) (found bool) {
	for _, kept := range b.tokens {
		token := kept.Token()
		if len(token) < gate.MinTokenLength {
			continue
		}
		for at := bytes.Index(text, []byte(token)); at >= 0; at = bytes.Index(text, []byte(token)) {
			copy(text[at:], strings.Repeat("*", len(token)))
			found = true
		}
	}
	return found
}
