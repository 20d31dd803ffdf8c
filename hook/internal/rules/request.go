package rules

import (
	"encoding/json"
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/route"
)

// These are spelled out here so that judging does not link net/http.
const (
	methodGet  = "GET"
	methodHead = "HEAD"
	methodPost = "POST"
	methodPut  = "PUT"
)

// A request is what an HTTP client on the command line would send.
type request struct {
	method, url string
	implied     bool // the method is POST only because there is data
	body        string
	queries     []string // GraphQL given as a field

	data  []shell.Word // everything that goes in the body, as typed
	files []string     // that go in the body
}

// split returns the host, if the URL has one, and the path below the API's root.
// prefixed is set if that root is an Enterprise Server's.
func (r request) split() (host string, path []string, prefixed bool) {
	address, _, _ := strings.Cut(r.url, "?")
	if _, rest, absolute := strings.Cut(address, "://"); absolute {
		host, address, _ = strings.Cut(rest, "/")
		host, _, _ = strings.Cut(host[strings.LastIndex(host, "@")+1:], ":")
	}
	path, prefixed = route.Split(address)
	return strings.ToLower(host), path, prefixed
}

// toGitHub reports whether the URL is on one of GitHub's API hosts.
func (r request) toGitHub(isGitHub func(host string) bool) bool {
	host, path, prefixed := r.split()
	if name, _, _ := strings.Cut(host, "."); !prefixed && name != "api" && name != "uploads" {
		return false
	}
	// An Enterprise Server that gh is not logged in to is told by its name, or by its routes.
	remote := strings.Contains(host, ".") && !strings.HasPrefix(host, "127.")
	hasGitHubRoute := remote && len(path) > 2 && path[0] == "repos"
	return isGitHub(host) || (prefixed && (strings.HasPrefix(host, "github.") || hasGitHubRoute))
}

// effect says whether the request would change anything, if it went to GitHub.
func (r request) effect() effect {
	_, path, _ := r.split()
	switch {
	case strings.Contains(r.method, shell.Unknown):
		return mayWrite
	case route.IsGraphQL(path) && (r.method != methodGet || len(r.queries) > 0):
		mutations, known := r.mutations()
		if len(mutations) > 0 {
			return writes
		} else if !known {
			return mayWrite
		}
		return reads
	case route.Reads(r.method, path):
		return reads
	}
	return writes
}

// mutations returns the names of the mutations in a GraphQL request, and whether all of it could be read.
func (r request) mutations() (names []string, known bool) {
	bodies := []string{r.body}
	if r.body == "" {
		bodies = nil
		for _, query := range r.queries {
			body, _ := json.Marshal(map[string]string{"query": query}) // strings always encode
			bodies = append(bodies, string(body))
		}
	}
	known = len(bodies) > 0
	for _, body := range bodies {
		// Inside a query an unknown part is a name or a value, and "null" parses as either.
		// In place of the query it does not.
		parsed, err := graphql.Parse([]byte(strings.ReplaceAll(body, shell.Unknown, "null")))
		if err != nil {
			known = false
			continue
		}
		for _, m := range parsed.Mutations {
			names = append(names, m.Name)
		}
	}
	return names, known
}
