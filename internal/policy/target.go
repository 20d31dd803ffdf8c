package policy

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

// viewerWord stands for the account that a write is sent as.
const viewerWord = "@me"

// A Target is what an entry of allow, or a grant, opens to writes.
type Target struct {
	// Name is an owner or a repository. If Viewer is set, it holds only the host.
	repo.Name
	// Number, if set, narrows the target to the conversation of one issue or pull request.
	Number int
	// Viewer makes it the account that a write is sent as, and that account's repositories.
	Viewer bool
}

// ParseTarget reads an entry of allow. One that names no host is on github.com, whatever
// GH_HOST says: no variable may widen it. A link to any page of a repository is that repository.
func ParseTarget(s string) (Target, error) {
	s = strings.TrimSpace(s)
	if host, isViewer := cutViewer(s); isViewer {
		owner, err := repo.ParsePattern(host+"/any/*", "")
		if err != nil {
			return Target{}, fmt.Errorf("%q is not @me or HOST/@me", s)
		}
		return Target{Name: repo.Name{Host: owner.Host}, Viewer: true}, nil
	}
	if strings.HasPrefix(strings.ToLower(s), viewerWord+"/") { // it would be read as a repository of the login "me"
		return Target{}, fmt.Errorf("%q is not a target: @me stands for a whole account, and a repository is OWNER/REPO", s)
	}
	if _, isURL := repo.ParseURL(s); !isURL && strings.Contains(s, "#") {
		name, number, err := repo.ParseNumbered(s, repo.PublicHost)
		return Target{Name: name, Number: number}, err
	}
	name, err := repo.ParsePattern(s, repo.PublicHost)
	return Target{Name: name}, err
}

// cutViewer returns the host of "@me" or "HOST/@me", either of which may end in "/*".
func cutViewer(s string) (host string, isViewer bool) {
	s = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(s), "/*"), "/")
	if s == viewerWord {
		return repo.PublicHost, true
	}
	return strings.CutSuffix(s, "/"+viewerWord)
}

// String returns the target as [ParseTarget] reads it.
func (t Target) String() string {
	switch {
	case t.Viewer && t.Host == repo.PublicHost:
		return viewerWord
	case t.Viewer:
		return t.Host + "/" + viewerWord
	case t.Number != 0:
		return fmt.Sprintf("%s#%d", t.Name, t.Number)
	}
	return t.Name.String()
}

// On returns the same target on another host.
func (t Target) On(host string) Target {
	t.Host = host
	return t
}

// AddTo opens the target in p, as an entry of allow does.
func (t Target) AddTo(p *Policy) { p.allow = append(p.allow, t) }

// includes reports whether t opens all that other does.
func (t Target) includes(other Target) bool {
	if t.Viewer || other.Viewer {
		return t.Viewer == other.Viewer && strings.EqualFold(t.Host, other.Host)
	}
	return t.Covers(other.Name) && (t.Number == 0 || t.Number == other.Number)
}
