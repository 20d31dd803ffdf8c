package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A restCall is a REST request whose repository, if it names one, has been found.
type restCall struct {
	*call
	repo  *Node
	param []string // the route's wildcards
	write Write
}

type route struct {
	method string
	path   *regexp.Regexp
	handle func(*restCall) response
}

// on makes a route. In the pattern, # is a number, * a segment and ** the rest of the path.
func on(method, pattern string, handle func(*restCall) response) route {
	expr := strings.NewReplacer("**", "(.+)", "*", "([^/]+)", "#", `(\d+)`).Replace(pattern)
	return route{method, regexp.MustCompile("^" + expr + "$"), handle}
}

var (
	repoPath    = regexp.MustCompile(`^/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(.*)$`)
	accountPath = regexp.MustCompile(`^/(?:(?:orgs|users|organizations)/([^/]+)|user/(\d+)/)`)
	ownPath     = regexp.MustCompile(`^/(?:user|gists|notifications)(?:/|$)`)
	// The paths that name a repository after something else.
	laterRepo = regexp.MustCompile(
		`^/(?:agents/repos|agents/swe/[^/]+/jobs|user/starred|(?:orgs/[^/]+/)?teams/[^/]+/repos)` +
			`/([^/]+/[^/]+)(?:/tasks)?$`)
	// The body's field that names a second owner, by the path below a repository.
	destinations = map[string]string{"/transfer": "new_owner", "/forks": "organization", "/generate": "owner"}
)

var (
	notFound  = failure(http.StatusNotFound, "Not Found")
	noContent = response{status: http.StatusNoContent}
)

// rest answers everything but GraphQL. It needs the server's lock.
func (c *call) rest() response {
	r := &restCall{call: c, write: c.newWrite()}
	method := c.request.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	routes, path := accountRoutes, c.path
	match := repoPath.FindStringSubmatch(c.path)
	switch {
	case c.service == storage:
		routes = storageRoutes
	case c.service == elsewhere:
		routes = nil
	case match != nil:
		named, moved := c.findRepo(match[1])
		r.repo, routes, path = cmp.Or(named, ofType("Repository", c.byNumber(match[2]))), repoRoutes, match[3]
		if moved {
			return r.redirectToID(method, path)
		}
	}
	if r.repo.flag(playsConsequences) {
		routes = slices.Concat(consequenceRoutes, routes)
	}
	if method != http.MethodGet {
		defer c.settle(r.repo)
		r.attribute(path)
		defer func() { c.writes = append(c.writes, r.write) }()
	}
	if match != nil && r.repo == nil {
		return notFound
	}

	for _, route := range routes {
		if found := route.path.FindStringSubmatch(path); found != nil && route.method == method {
			r.param = found[1:]
			return route.handle(r)
		}
	}
	if method == http.MethodGet {
		return notFound
	}
	return r.acknowledge()
}

func (r *restCall) redirectToID(method, rest string) response {
	status, base := http.StatusTemporaryRedirect, r.site.api
	if method == http.MethodGet {
		status = http.StatusMovedPermanently
	}
	if r.service == uploadAPI {
		base = r.site.uploads
	}
	target := *r.request.URL
	target.Path, target.RawPath = fmt.Sprintf("/repositories/%d%s", r.repo.DatabaseID, rest), ""
	return redirect(status, base+target.RequestURI())
}

// attribute records whom the write's path, query and body name. rest is the path below its repository.
func (r *restCall) attribute(rest string) {
	if match := accountPath.FindStringSubmatch(r.path); match != nil {
		r.landOnAccount(match[1] + match[2])
	} else if ownPath.MatchString(r.path) {
		r.write.landOn(r.viewer)
	}
	repo := r.repo
	if r.path == "/user-attachments/assets" {
		repo = r.byNumber(r.request.URL.Query().Get("repository_id"))
	}
	match := laterRepo.FindStringSubmatch(r.path)
	if match == nil {
		match = repoPath.FindStringSubmatch(r.path)
	}
	if repo == nil && match != nil && match[1] != "" {
		if repo, _ = r.findRepo(match[1]); repo == nil {
			owner, _, _ := strings.Cut(match[1], "/")
			r.write.Repos = append(r.write.Repos, match[1])
			r.landOnAccount(owner)
		}
	}
	if repo != nil {
		r.write.landOn(repo)
	}
	if key, ok := destinations[rest]; ok && r.request.Method == http.MethodPost && text(r.input[key]) != "" {
		r.landOnAccount(text(r.input[key]))
	}
	for _, key := range []string{"sub_issue_id", "issue_id"} {
		if issue := r.byNumber(text(r.input[key])); issue != nil {
			r.write.landOn(issue)
		}
	}
}

func (r *restCall) landOnAccount(name string) {
	if account := cmp.Or(r.accounts[strings.ToLower(name)], r.byNumber(name)); account != nil {
		r.write.landOn(account)
		return
	}
	r.write.Owners = appendNew(r.write.Owners, name)
}

// acknowledge answers a write that has no effect here.
func (r *restCall) acknowledge() response {
	status := http.StatusOK
	switch r.request.Method {
	case http.MethodDelete:
		return noContent
	case http.MethodPost:
		status = http.StatusCreated
	}
	made := r.create("Deployment", r.repo, fields{"resourcePath": strings.TrimPrefix(r.path, "/repos")})
	view := r.view(made)
	view["name"], view["body"] = r.input["name"], r.input["body"]
	return reply(status, view)
}

// show answers with one node, or 404 if it is nil.
func (r *restCall) show(n *Node) response {
	if n == nil {
		return notFound
	}
	return reply(http.StatusOK, r.view(n))
}

func (r *restCall) created(n *Node) response { return reply(http.StatusCreated, r.view(n)) }

// showList answers with the page that the query string asks for.
func (r *restCall) showList(all []*Node) response {
	query := r.request.URL.Query()
	size := min(cmp.Or(max(integer(query.Get("per_page")), 0), 30), maxPage)
	page := max(integer(query.Get("page")), 1)
	views, seen := []fields{}, 0
	for _, n := range all {
		if !r.canSee(n) {
			continue
		}
		if seen/size == page-1 {
			views = append(views, r.view(n))
		}
		seen++
	}
	resp := reply(http.StatusOK, views)
	if seen > page*size {
		query.Set("page", strconv.Itoa(page+1))
		resp.header = http.Header{"Link": {fmt.Sprintf(`<%s%s?%s>; rel="next"`, r.site.api, r.path, query.Encode())}}
	}
	return resp
}

// owned returns the node whose number is the last wildcard, if it has this
// type and is in this repository.
func (r *restCall) owned(typeName string) *Node { return r.ownedAt(len(r.param)-1, typeName) }

// firstOwned is owned for the first wildcard.
func firstOwned(typeName string) func(*restCall) *Node {
	return func(r *restCall) *Node { return r.ownedAt(0, typeName) }
}

func (r *restCall) ownedAt(wildcard int, typeName string) *Node {
	if n := ofType(typeName, r.byNumber(r.param[wildcard])); n != nil && n.repo == r.repo && !n.flag("deleted") {
		return n
	}
	return nil
}

// about hands a handler the node that find gives, and answers 404 if there is none.
func about(find func(*restCall) *Node, handle func(*restCall, *Node) response) func(*restCall) response {
	return func(r *restCall) response {
		if n := find(r); n != nil {
			return handle(r, n)
		}
		return notFound
	}
}

// numbered hands a handler the issue or pull request that the first wildcard names.
func numbered(handle func(*restCall, *Node) response) func(*restCall) response {
	return about(func(r *restCall) *Node { return r.repo.numbered(r.param[0]) }, handle)
}

// listIn returns a list that is a field of the body, or the whole of it.
func (r *restCall) listIn(field string) []any {
	var whole []any
	if json.Unmarshal(r.body, &whole) == nil {
		return whole
	}
	return items(r.input[field])
}

func constant(value any) func(*restCall) response {
	return func(*restCall) response { return reply(http.StatusOK, value) }
}
