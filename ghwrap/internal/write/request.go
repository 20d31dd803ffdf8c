package write

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/route"
)

// The limits past which a write is malformed.
const (
	// MaxBodySize is the most that is read of a body. Uploads and pushes stream.
	MaxBodySize = 48 << 20
	maxTargets  = 1000 // each hundred cost a lookup
	maxBranches = 100  // each costs two lookups
)

var errOverride = errors.New("it asks GitHub to treat it as another method")

// A Request is a live request, as far as it is understood.
type Request struct {
	// HTTP is what to send. Its body is the very bytes that were parsed.
	HTTP    *http.Request
	Site    login.Site
	Path    []string         // decoded, below the API's root; nil outside GitHub's API
	GraphQL *graphql.Request // nil for REST
	Push    *gitwire.Push    // nil unless it is git's
	Write   *Write           // nil for a read

	body   []byte // as far as it has been read
	whole  bool   // body is all of it
	stream *stream
}

// Read takes a copy of req apart. It is on GitHub if it goes to GitHub's own hosts or to one of sites.
// A request that cannot be understood comes back as a malformed write.
func Read(req *http.Request, sites []login.Site) *Request {
	site, onGitHub := login.SiteOf(req.URL.Host, sites)
	r := &Request{HTTP: req.Clone(req.Context()), Site: site}
	// The path is decoded, so %2F is a slash. Without a prefix, the site's own host serves web pages.
	path, prefixed := route.Split(req.URL.Path)
	isWebPage := !prefixed && strings.EqualFold(req.URL.Hostname(), string(site))
	if onGitHub && !isWebPage {
		r.Path = path
	}

	w, err := r.parse(onGitHub)
	if err != nil {
		w = &Write{API: REST, Malformed: err.Error(), Actions: []Action{{Name: r.Name()}}}
	}
	if w != nil {
		r.complete(w)
	}
	return r
}

// parse returns nil for a read.
func (r *Request) parse(onGitHub bool) (*Write, error) {
	method := r.HTTP.Method
	target, service := GitRoute(r.HTTP, r.Site)
	lfsRepository, lfsCall := r.lfsRoute()
	switch {
	case overridesMethod(r.HTTP):
		return nil, errOverride
	case onGitHub && service == gitwire.ReceivePack:
		return r.parsePush(target)
	case onGitHub && service != "": // a fetch
		return nil, nil
	case onGitHub && lfsCall != "":
		return r.parseLFS(lfsRepository, lfsCall)
	case route.IsGraphQL(r.Path):
		return r.parseGraphQL()
	case method == http.MethodGet || method == http.MethodHead:
		return nil, nil
	case slices.Contains(r.Path, "..") || slices.Contains(r.Path, "."):
		return nil, errors.New("its path holds a . or .. segment")
	case route.Reads(method, r.Path):
		return nil, nil
	}
	return r.parseREST()
}

// complete gives w what every write has, and makes it the request's.
func (r *Request) complete(w *Write) {
	w.Site, w.Method, w.URL, w.Path = r.Site, r.HTTP.Method, storable(r.HTTP.URL), r.Path
	w.Body, w.Size = r.body, r.HTTP.ContentLength
	w.Header = http.Header{}
	for _, name := range []string{"Accept", "Content-Type", "Graphql-Features", "X-Github-Api-Version"} {
		if values := r.HTTP.Header.Values(name); len(values) > 0 {
			w.Header[name] = slices.Clone(values)
		}
	}
	if w.Malformed == "" {
		w.Malformed = pastLimits(w)
	}
	r.Write = w
	r.fingerprint()
}

// storable escapes the bytes of a query that are not ASCII, if JSON would mangle them.
func storable(u *url.URL) string {
	address := u.String()
	if utf8.ValidString(address) {
		return address
	}
	var escaped []byte
	for _, b := range []byte(address) {
		if b < utf8.RuneSelf {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}

func pastLimits(w *Write) string {
	branches := 0
	for _, a := range w.Actions {
		branches += len(a.Forced) + len(a.Pushed)
	}
	switch {
	case len(w.Targets()) > maxTargets:
		return fmt.Sprintf("it names more than the limit of %d targets", maxTargets)
	case branches > maxBranches:
		return fmt.Sprintf("it changes more than the limit of %d branches", maxBranches)
	}
	return ""
}

// Name words the request as its method and path.
func (r *Request) Name() string {
	if r.Path == nil {
		return r.HTTP.Method + " " + r.HTTP.URL.Host + r.HTTP.URL.Path
	}
	return r.HTTP.Method + " /" + strings.Join(r.Path, "/")
}

// Names reports whether the request itself spells out id.
func (r *Request) Names(id string) bool {
	if r.GraphQL != nil {
		return r.GraphQL.Names(id)
	}
	inAddress := slices.Contains(r.Path, id) || strings.Contains(r.HTTP.URL.RawQuery, id)
	return inAddress || bytes.Contains(r.body, []byte(id))
}

func overridesMethod(req *http.Request) bool {
	for _, name := range []string{"X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override"} {
		if req.Header.Get(name) != "" {
			return true
		}
	}
	return Parameters(req.URL).Has("_method")
}

// Parameters reads a query string as a server that also splits at semicolons would.
func Parameters(u *url.URL) url.Values {
	values, _ := url.ParseQuery(strings.ReplaceAll(u.RawQuery, ";", "&"))
	return values
}

// readBody reads the whole body, or fails.
func (r *Request) readBody() error {
	err := r.readUpTo(MaxBodySize)
	if err == nil && !r.whole {
		return fmt.Errorf("its body is larger than the limit of %d MB", MaxBodySize>>20)
	}
	return err
}

// readUpTo reads a body that has at most limit bytes, and puts those bytes in its
// place: what the rules saw is what is sent. A larger one is left to stream.
func (r *Request) readUpTo(limit int64) error {
	if r.HTTP.Body == nil {
		r.whole = true
		return nil
	}
	if r.HTTP.ContentLength > limit {
		return nil
	}
	start, err := io.ReadAll(io.LimitReader(r.HTTP.Body, limit+1))
	switch {
	case err != nil:
		return err
	case int64(len(start)) > limit:
		r.HTTP.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.HTTP.Body))
	default:
		r.setBody(start)
	}
	return nil
}

func (r *Request) setBody(body []byte) {
	r.body, r.whole = body, true
	r.HTTP.Body, r.HTTP.ContentLength, r.HTTP.TransferEncoding = http.NoBody, int64(len(body)), nil
	if len(body) > 0 {
		r.HTTP.Body = io.NopCloser(bytes.NewReader(body))
	}
}

// labelAsJSON is for a body that was parsed as JSON. As a form, or in another charset, it could say something else.
func (r *Request) labelAsJSON() {
	if len(r.body) > 0 {
		r.HTTP.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
}
