package programs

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

// A Request is what an HTTP client on the command line would send.
type Request struct {
	Method, URL string
	Implied     bool // the method is POST only because there is data
	Body        string
	queries     []string // GraphQL given as a field

	Data  []shell.Word // everything that goes in the body, as typed
	Files []string     // that go in the body
}

// Split returns the host, if the URL has one, and the path below the API's root.
// prefixed is set if that root is an Enterprise Server's.
func (r Request) Split() (host string, path []string, prefixed bool) {
	address, _, _ := strings.Cut(r.URL, "?")
	if _, rest, absolute := strings.Cut(address, "://"); absolute {
		host, address, _ = strings.Cut(rest, "/")
		host, _, _ = strings.Cut(host[strings.LastIndex(host, "@")+1:], ":")
	}
	path, prefixed = route.Split(address)
	return strings.ToLower(host), path, prefixed
}

// ToGitHub reports whether the URL is on one of GitHub's API hosts.
func (r Request) ToGitHub(isGitHub func(host string) bool) bool {
	host, path, prefixed := r.Split()
	if name, _, _ := strings.Cut(host, "."); !prefixed && name != "api" && name != "uploads" {
		return false
	}
	// An Enterprise Server that gh is not logged in to is told by its name, or by its routes.
	remote := strings.Contains(host, ".") && !strings.HasPrefix(host, "127.")
	hasGitHubRoute := remote && len(path) > 2 && path[0] == "repos"
	return isGitHub(host) || (prefixed && (strings.HasPrefix(host, "github.") || hasGitHubRoute))
}

// Effect says whether the request would change anything, if it went to GitHub.
func (r Request) Effect() Effect {
	_, path, _ := r.Split()
	switch {
	case strings.Contains(r.Method, shell.Unknown):
		return MayWrite
	case route.IsGraphQL(path) && (r.Method != methodGet || len(r.queries) > 0):
		mutations, known := r.Mutations()
		if len(mutations) > 0 {
			return Writes
		} else if !known {
			return MayWrite
		}
		return Reads
	case route.Reads(r.Method, path):
		return Reads
	}
	return Writes
}

// Mutations returns the names of the mutations in a GraphQL request, and whether all of it could be read.
func (r Request) Mutations() (names []string, known bool) {
	bodies := []string{r.Body}
	if r.Body == "" {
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
