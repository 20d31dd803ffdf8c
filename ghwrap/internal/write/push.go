package write

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/internal/gitwire"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

const (
	maxNamedRefs = 5 // in a push's name
	listRefs     = "info/refs"
)

// A gist's address can leave out its owner.
var gitPath = sync.OnceValue(func() *regexp.Regexp {
	services := listRefs + "|" + gitwire.UploadPack + "|" + gitwire.ReceivePack
	return regexp.MustCompile(`^(?:/(?P<owner>[\w-]+))?/(?P<name>[\w.-]+?)(?:\.git)?/(?P<service>` + services + `)$`)
})

// GitRoute reads a request of git's smart HTTP. It returns the repository or gist,
// and the last part of the path, which is empty for any other request.
func GitRoute(req *http.Request, site login.Site) (target owners.Target, service string) {
	host := strings.ToLower(req.URL.Hostname())
	onGistHost := site == repo.PublicHost && host == "gist."+repo.PublicHost
	if !onGistHost && !strings.EqualFold(host, string(site)) {
		return target, ""
	}
	parts := gitPath().FindStringSubmatch(req.URL.EscapedPath())
	if parts == nil {
		return target, ""
	}
	part := func(name string) string { return parts[gitPath().SubexpIndex(name)] }
	owner, name, service := part("owner"), part("name"), part("service")
	method := http.MethodPost
	if service == listRefs {
		method = http.MethodGet
	}
	onGistPath := strings.EqualFold(owner, "gist") && auth.IsEnterprise(string(site))
	switch {
	case req.Method != method || strings.Trim(name, ".") == "":
	case onGistHost || onGistPath:
		return owners.Target{Kind: owners.Gist, Key: name}, service
	case owner != "" && !strings.EqualFold(owner, "api"):
		return owners.Target{Kind: owners.Repository, Key: owner + "/" + name}, service
	}
	return target, ""
}

// parsePush reads the commands, and leaves the pack to stream. It returns nil for git's probe before a large push.
func (r *Request) parsePush(target owners.Target) (_ *Write, err error) {
	if r.HTTP.Body == nil || r.HTTP.Header.Get("Content-Encoding") != "" {
		return nil, errors.New("its body is missing or compressed")
	}
	if r.Push, err = gitwire.ReadPush(r.HTTP.Body); err != nil {
		return nil, err
	}
	if len(r.Push.Updates) == 0 {
		r.setBody(r.Push.Raw)
		return nil, nil
	}
	r.HTTP.Body = io.NopCloser(io.MultiReader(bytes.NewReader(r.Push.Raw), r.HTTP.Body))

	a := Action{Name: pushName(r.Push.Updates), Kinds: kindsOfPush(r.Push.Updates)}
	base, isWiki := strings.CutSuffix(target.Key, ".wiki")
	switch {
	case target.Kind == owners.Gist:
		a.Account = policy.Gists
	case isWiki: // it belongs to its repository, and its branches have no rules
		target.Key = base
	default:
		a.Pushed = pushedBranches(r.Push.Updates)
	}
	a.Targets = []owners.Target{target}
	return &Write{API: Git, Actions: []Action{a}}, nil
}

func pushName(updates []gitwire.Update) string {
	name := "git push"
	for _, u := range updates[:min(len(updates), maxNamedRefs)] {
		if u.Deletes {
			name += " :" + u.Ref
		} else {
			name += " " + u.Ref
		}
	}
	return name
}

func pushedBranches(updates []gitwire.Update) []BranchChange {
	var changes []BranchChange
	for _, u := range updates {
		branch, ok := strings.CutPrefix(u.Ref, "refs/heads/")
		switch {
		case ok && u.Deletes:
			changes = append(changes, BranchChange{Name: branch, How: Delete})
		case ok:
			changes = append(changes, BranchChange{Name: branch, How: Advance})
		}
	}
	return changes
}
