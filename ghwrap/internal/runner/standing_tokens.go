package runner

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
)

// rawHost takes github.com's token, and hides even a public file from a false one.
const rawHost = "raw.githubusercontent.com"

// The variables in which clients look for a token. The last for the cloud is that of GitHub's MCP server.
var (
	cloudTokenVariables  = []string{"GH_TOKEN", "GITHUB_TOKEN", "GITHUB_PERSONAL_ACCESS_TOKEN"}
	serverTokenVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
)

// A keptLogin is a login whose token may be renewed, while its stand-in stays the same.
type keptLogin struct {
	siteLogin // as the run began
	standIn   string
	kept      *login.Kept
}

type keptLogins []keptLogin

// keepLogins leaves out a site that has no token.
func keepLogins(ctx context.Context, sites []login.Site) (logins keptLogins) {
	for _, site := range sites {
		if kept, err := site.Keep(ctx); err == nil {
			first := siteLogin{site, kept.Token()}
			logins = append(logins, keptLogin{siteLogin: first, standIn: first.dummy(), kept: kept})
		}
	}
	return logins
}

func (logins keptLogins) atStart() (first []siteLogin) {
	for _, l := range logins {
		first = append(first, l.siteLogin)
	}
	return first
}

// variables returns those that hand out the stand-ins. One that holds some other token is left as it is.
func (logins keptLogins) variables() (env []string) {
	for _, l := range logins {
		names := cloudTokenVariables
		if auth.IsEnterprise(string(l.site)) {
			names = serverTokenVariables
		}
		for _, name := range names {
			isFree := os.Getenv(name) == "" || os.Getenv(name) == l.token
			if isFree && valueIn(env, name) == "" {
				env = append(env, name+"="+l.standIn)
			}
		}
	}
	return env
}

// authorize puts the real token in place of a stand-in. Any other credential stays, and none is added.
func (logins keptLogins) authorize(req *http.Request) {
	if user, password, isBasic := req.BasicAuth(); isBasic {
		if password == "" || password == "x-oauth-basic" { // as in https://TOKEN@github.com
			user, password = "x-access-token", user
		}
		req.SetBasicAuth(user, logins.realFor(req.URL.Host, password))
	} else if scheme, token, ok := strings.Cut(req.Header.Get("Authorization"), " "); ok {
		req.Header.Set("Authorization", scheme+" "+logins.realFor(req.URL.Host, strings.TrimSpace(token)))
	}
}

// realFor returns the token for host if given is a stand-in, and else given.
// Any stand-in will do, since sites share the variables.
func (logins keptLogins) realFor(host, given string) string {
	if !slices.ContainsFunc(logins, func(l keptLogin) bool { return l.standIn == given }) {
		return given
	}
	for _, l := range logins {
		isRaw := l.site == repo.PublicHost && strings.EqualFold(host, rawHost)
		if isRaw || l.site.Serves(host) {
			return l.kept.Token()
		}
	}
	return given
}
