// Package write says what a request to GitHub would do, in the same terms for REST, GraphQL and git.
//
// Begin with [Read]. It only parses: it opens no file and no connection. The tables
// in routes.go and mutation.go say what each of GitHub's writes is.
package write

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/owners"
)

// A Write is what one request would change. It holds no credential of the request's,
// and can be stored as JSON. Unless it is streamed, it can be sent later.
type Write struct {
	Site   login.Site
	API    API
	Method string
	URL    string
	Path   []string    // decoded, below the API's root; nil outside GitHub's API
	Header http.Header // those that say how to read the request and to answer it
	Body   []byte      // all of it, unless it is streamed
	// Streamed is set for an upload or a push, whose Size is -1 if it is not stated.
	Streamed bool
	Size     int64
	// Fingerprint is the same for two writes only if their methods, addresses and whole
	// bodies are. A streamed write has none until [Request.Finish].
	Fingerprint string

	Malformed string // why it cannot be checked, if it cannot
	Actions   []Action
	IDs       []ID
	Texts     []Text
}

// An API is one of the ways to write to GitHub.
type API string

// The APIs.
const (
	REST    API = "rest"
	GraphQL API = "graphql"
	Git     API = "git"
)

// An Action is one mutation, one REST request or one push. Each needs a target of its own.
type Action struct {
	Name  string
	Kinds kinds.Set // at least one, unless the write is malformed
	// Route is the mutation's name, or the generic route. Below is a REST path below its root.
	Route string
	Below []string
	// Inputs holds the mutation's inputs at any depth, or the fields of the REST request's query and body.
	Inputs url.Values
	Deed   Deed
	// Replaces names what it sets on an issue or pull request whatever was there.
	Replaces []Fitting `json:"-"`
	// Foreseen is set only in a [Guess]. It names the mutations that gh may send for it, besides an edit of its texts.
	Foreseen []string `json:"-"`

	Targets []owners.Target
	// Likely holds targets that GitHub itself confines to the same owner, so a failed lookup is no fault.
	Likely  []owners.Target
	Account string // the kind of account write, if it is one
	Admin   string // what makes it an admin action, if anything
	// Forced holds the branches that it deletes or replaces outright, and Pushed those
	// that it changes as a push does.
	Forced      []BranchChange
	Pushed      []BranchChange
	MergeMethod string // if it is a merge, and names one
	// Conversation is set if it does no more than take part in that of an issue or pull request.
	Conversation Conversation
}

// A BranchChange is done to a branch of an action's target.
type BranchChange struct {
	// Name is empty if the target gives the branch: it is one, or its lookup asks for a head or default branch.
	Name string
	How  Change
}

// A Change is what happens to a branch.
type Change string

// The changes.
const (
	Advance Change = "advance" // or whatever a push does, since git does not say whether it rewrites
	Rewrite Change = "rewrite"
	Delete  Change = "delete"
)

// An ID is a node ID, or the number of a comment or review.
type ID struct {
	Input, Value string
	Literal      bool // it is typed into a mutation's text
	LongLived    bool // scripts keep it for months, so it need not have been seen lately
	// List holds the arguments of `api` that list a rare type of node, with {owner} and {repo} for where it lives.
	List []string
	// Path is the REST path that returns a comment or review, and
	// PullRequest the one that the write's own path puts it on, if any.
	Path        string
	PullRequest int
}

// Viewer is the token's own account, as a target.
var Viewer = owners.Target{Kind: owners.Viewer}

// Name words the write for the journal: its mutations, or its method and path.
func (w *Write) Name() string { return strings.Join(w.ActionNames(), ", ") }

// ActionNames returns each name once.
func (w *Write) ActionNames() []string {
	var names []string
	listed := map[string]bool{}
	for _, a := range w.Actions {
		if !listed[a.Name] {
			listed[a.Name] = true
			names = append(names, a.Name)
		}
	}
	return names
}

// Targets returns all that has to be looked up, the likely targets too.
func (w *Write) Targets() []owners.Target {
	var targets []owners.Target
	for _, a := range w.Actions {
		targets = append(targets, a.Targets...)
		targets = append(targets, a.Likely...)
	}
	return targets
}

// CreatesRepository reports whether making a repository is all that the write does.
func (w *Write) CreatesRepository() bool {
	return len(w.Actions) == 1 && w.Actions[0].Account == policy.Repos
}

// ChangesAccount reports whether any action is a kind of account write.
func (w *Write) ChangesAccount() bool {
	return slices.ContainsFunc(w.Actions, func(a Action) bool { return a.Account != "" })
}

// NewRequest returns the request that the write was read from, without its credential.
func (w *Write) NewRequest(ctx context.Context) (*http.Request, error) {
	if w.Streamed || w.Malformed != "" {
		return nil, errors.New("the write's body was not kept")
	}
	req, err := http.NewRequestWithContext(ctx, w.Method, w.URL, bytes.NewReader(w.Body))
	if err != nil {
		return nil, err
	}
	for name, values := range w.Header {
		req.Header[name] = slices.Clone(values)
	}
	return req, nil
}
