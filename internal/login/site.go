package login

import (
	"net/url"
	"path"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/internal/repo"
)

// gh's name for a development server, which it reaches without TLS.
const localHost = "github.localhost"

// A Site is one installation of GitHub: github.com, a ghe.com tenant or an
// Enterprise Server, by its normalised host name.
type Site string

// REST returns the root of the site's REST API, with a final slash.
func (s Site) REST() string { return s.endpoint("/", "/api/v3/") }

// GraphQL returns the address of the site's GraphQL API.
func (s Site) GraphQL() string { return s.endpoint("/graphql", "/api/graphql") }

func (s Site) endpoint(cloudPath, serverPath string) string {
	u := url.URL{Host: "api." + string(s), Path: cloudPath}
	if auth.IsEnterprise(string(s)) {
		u = url.URL{Host: string(s), Path: serverPath}
	}
	if host := s.apiHost(); host != "" {
		u.Host = host
	}
	u.Scheme = Scheme(u.Host)
	return u.String()
}

func (s Site) apiHost() string { return strings.ToLower(setting("hosts", string(s), "api_host")) }

// Scheme returns the scheme by which gh reaches host.
func Scheme(host string) string {
	if repo.NormalizeHost(hostname(host)) == localHost {
		return "http"
	}
	return "https"
}

// Serves reports whether host is one of the site's own, and so may be sent its token.
func (s Site) Serves(host string) bool {
	name := hostname(host)
	isSite := repo.NormalizeHost(name) == string(s) || strings.EqualFold(host, string(s))
	return isSite || name == s.apiHost() || name == s.uploadHost() || s.hasCopilotAt(name)
}

func (s Site) uploadHost() string { return "uploads." + string(s) }

func (s Site) hasCopilotAt(host string) bool {
	return s == repo.PublicHost && strings.HasSuffix(host, ".githubcopilot.com")
}

// IsAPI reports whether u is in one of the site's APIs.
// It is stricter than Serves, for a token that its user must not get.
func (s Site) IsAPI(u *url.URL) bool {
	api, _ := url.Parse(s.REST())
	host := strings.ToLower(strings.TrimSuffix(u.Host, ":443"))
	if host == string(s) {
		// The server may or may not resolve dots and escapes.
		underAPI := strings.HasPrefix(u.EscapedPath(), "/api/") && strings.HasPrefix(path.Clean(u.Path), "/api/")
		return auth.IsEnterprise(host) && underAPI
	}
	isCopilotAPI := strings.HasPrefix(host, "api.") && s.hasCopilotAt(host)
	return host == api.Host || host == s.uploadHost() || isCopilotAPI
}

// SiteOf returns the site that host serves, among GitHub's own and known.
func SiteOf(host string, known []Site) (Site, bool) {
	for _, site := range known {
		if site.Serves(host) {
			return site, true
		}
	}
	name := repo.NormalizeHost(hostname(host))
	return Site(name), !auth.IsEnterprise(name)
}

func hostname(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}
