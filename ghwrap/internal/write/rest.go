package write

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// An upload up to this size is read, so that the rules can see whether it holds a credential.
const smallUpload = 256 << 10

// A restCall is a REST write taken apart.
type restCall struct {
	route string
	root  string          // the part of the path that names the repository or organisation,
	named []owners.Target // and that as a target, if there is one
	rest  []string        // what follows it
	// fields holds the query's and the body's. A repeated key keeps all its values,
	// so whichever GitHub reads has been checked.
	fields url.Values
	body   []byte
	texts  texts
}

func (r *Request) parseREST() (*Write, error) {
	call := splitPath(strings.ToUpper(r.HTTP.Method), r.Path)
	call.texts.confiding = call.is(confidingRoutes)
	call.fields = Parameters(r.HTTP.URL)
	for field, values := range call.fields {
		for _, value := range values {
			call.addText(field, value)
		}
	}
	if err := r.readFields(call); err != nil {
		return nil, err
	}
	if call.fields.Has("_method") {
		return nil, errOverride
	}

	if call.is(contentRoutes) { // a file's name is published with it
		call.texts.add("path", strings.Join(call.rest[1:], "/"), Value)
	}

	action := Action{Name: r.Name(), Account: accountRoutes.lookUp(call.route), Admin: call.adminReason()}
	action.Targets, action.Likely = call.targets(action.Account)
	action.Route, action.Below, action.Inputs, action.Deed = call.route, call.rest, call.fields, call.deed()
	action.Replaces = replacedBy(call.route, call.everyField())
	action.Conversation = call.conversation()
	action.Kinds = call.kinds(action)
	call.findBranches(&action)
	return &Write{API: REST, Actions: []Action{action}, IDs: call.commentNumbers(), Texts: call.texts.list()}, nil
}

func splitPath(method string, path []string) *restCall {
	call := &restCall{rest: path}
	generic := strings.Join(path, "/")
	if i := slices.IndexFunc(roots, func(r root) bool { return r.fits(path) }); i >= 0 {
		r := roots[i]
		key := strings.Join(path[r.length-r.keyLength:r.length], "/")
		call.named = []owners.Target{{Kind: r.kind, Key: key}}
		call.root, call.rest = strings.Join(path[:r.length], "/"), path[r.length:]
		generic = strings.Join(append([]string{r.stands}, call.rest...), "/")
	} else if route.Match("{repo,org}/**", strings.ToLower(generic)) {
		generic = "unknown" // it must not pass for a route that has a root
	}
	call.route = method + "/" + strings.ToLower(generic)
	return call
}

// readFields gives call the fields and texts of the body, unless that is to stream.
func (r *Request) readFields(call *restCall) error {
	if r.Path == nil {
		return nil
	}
	read := r.readBody
	if call.is(bulkRoutes) {
		read = func() error { return r.readUpTo(smallUpload) }
	}
	if err := read(); err != nil || !r.whole {
		return err
	}
	call.body = r.body
	if call.is(uploadRoutes) {
		call.texts.add("file", string(call.body), File)
		return nil
	}

	err := EachValue(call.body, func(key, value string, depth int) {
		if depth == 1 || key == "target_repo" {
			call.fields.Add(key, value)
		}
		call.addText(key, value)
	})
	switch {
	case err == nil:
		r.labelAsJSON()
	case call.is(fieldRoutes):
		return fmt.Errorf("its body is not JSON: %w", err)
	default:
		call.texts.add("text", string(call.body), Value)
	}
	return nil
}

func (c *restCall) is(pattern string) bool { return route.Match(pattern, c.route) }

func (c *restCall) addText(field, value string) {
	switch {
	case field == "content" && c.is(contentRoutes):
		c.texts.addFile(value)
	case field == "body" && c.is(messageRoutes):
		c.texts.add(field, value, Message)
	case field == "name" && c.is(releaseRoutes):
		c.texts.add("title", value, Prose)
	default:
		c.texts.add(field, value, formOf(field))
	}
}

// isSet reports whether field is given as anything but false.
func (c *restCall) isSet(field string) bool {
	return slices.ContainsFunc(c.fields[field], func(value string) bool { return value != "false" })
}

// surelyNames reports whether GitHub is sure to find a name in field. It promises to
// read only the body, and a later null there undoes a name.
func (c *restCall) surelyNames(field string) bool {
	var input map[string]any
	_ = json.Unmarshal(c.body, &input) // what is no object names nothing
	name, _ := input[field].(string)
	return name != ""
}

// adminReason says what makes the call an admin action, or returns "".
func (c *restCall) adminReason() string {
	reason := adminRoutes.lookUp(c.route)
	switch {
	case c.is("{POST,PATCH}/repo") && c.isSet("archived"):
		reason = "archives a repository"
	case c.is("{POST,PATCH}/repo"):
		for _, setting := range adminSettings {
			if c.fields.Has(setting.field) {
				reason = setting.means
			}
		}
	case c.is("PUT/repo/pages") && c.isSet("public"):
		reason = publishesPages
	}
	return reason
}
