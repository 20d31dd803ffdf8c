package write

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/owners"
)

var lfsPath = sync.OnceValue(func() *regexp.Regexp {
	const calls = `objects/batch|locks|locks/verify|locks/\w+/unlock`
	return regexp.MustCompile(`^/(?P<repo>[\w-]+/\.*[\w-][\w.-]*?)(?:\.git)?/info/lfs/(?P<call>` + calls + `)$`)
})

// lfsRoute reads a request of Git LFS. call is empty for any other.
func (r *Request) lfsRoute() (repository, call string) {
	isWebHost := r.Path == nil && strings.EqualFold(r.HTTP.URL.Hostname(), string(r.Site))
	if !isWebHost || r.HTTP.Method != http.MethodPost {
		return "", ""
	}
	parts := lfsPath().FindStringSubmatch(r.HTTP.URL.EscapedPath())
	if parts == nil {
		return "", ""
	}
	return parts[lfsPath().SubexpIndex("repo")], parts[lfsPath().SubexpIndex("call")]
}

// parseLFS returns nil for a download and for the check of locks, which are posted too.
// The objects of an upload go to another host, on the leave that this request gets.
func (r *Request) parseLFS(repository, call string) (*Write, error) {
	if err := r.readBody(); err != nil || call == "locks/verify" {
		return nil, err
	}
	a := Action{Name: "git lfs lock", Kinds: kinds.Other}
	switch {
	case strings.HasSuffix(call, "/unlock"):
		a.Name = "git lfs unlock"
	case call == "objects/batch":
		if downloads, err := onlyDownloads(r.body); downloads || err != nil {
			return nil, err
		}
		a = Action{Name: "git lfs upload", Kinds: kinds.Commit}
	}
	a.Targets = []owners.Target{{Kind: owners.Repository, Key: strings.TrimSuffix(repository, ".wiki")}}
	return &Write{API: Git, Actions: []Action{a}}, nil
}

func onlyDownloads(batch []byte) (bool, error) {
	var operations []string
	err := EachValue(batch, func(key, value string, _ int) {
		if strings.EqualFold(key, "operation") {
			operations = append(operations, value)
		}
	})
	return slices.Equal(operations, []string{"download"}), err
}
