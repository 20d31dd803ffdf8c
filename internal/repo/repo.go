// Package repo is the one place that reads the name of a repository or owner.
package repo

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// PublicHost is GitHub's own site.
const PublicHost = "github.com"

// A Name is a repository or, when Repo is empty, an owner.
// Names compare without regard to letter case, as on GitHub.
type Name struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Repo  string `json:"repo,omitempty"`
}

// FromFullName returns the name that GitHub reported as "owner/repo" or "owner".
func FromFullName(host, fullName string) Name {
	owner, repo, _ := strings.Cut(fullName, "/")
	return Name{Host: host, Owner: owner, Repo: repo}
}

// FullName returns "owner/repo", or "owner".
func (n Name) FullName() string {
	if n.Repo == "" {
		return n.Owner
	}
	return n.Owner + "/" + n.Repo
}

// String returns the name as -R and a policy take it. The host is left out for github.com.
func (n Name) String() string {
	if n.Host == PublicHost || n.Host == "" {
		return n.FullName()
	}
	if n.Repo == "" && !strings.Contains(n.Host, ".") { // HOST/OWNER would be read as OWNER/REPO
		return n.Host + "/" + n.Owner + "/*"
	}
	return n.Host + "/" + n.FullName()
}

// OwnerOnly returns the name of n's owner.
func (n Name) OwnerOnly() Name { return Name{Host: n.Host, Owner: n.Owner} }

// Covers reports whether other is n, or belongs to the owner that n names.
func (n Name) Covers(other Name) bool {
	sameOwner := n.Owner != "" && strings.EqualFold(n.Host, other.Host) && strings.EqualFold(n.Owner, other.Owner)
	return sameOwner && (n.Repo == "" || strings.EqualFold(n.Repo, other.Repo))
}

// Parse reads a repository as gh's -R does: OWNER/REPO, HOST/OWNER/REPO or a URL.
func Parse(s, defaultHost string) (Name, error) {
	name, err := ParsePattern(s, defaultHost)
	if err != nil || name.Repo == "" {
		return Name{}, fmt.Errorf("%q is not OWNER/REPO, HOST/OWNER/REPO or a repository's URL", s)
	}
	return name, nil
}

// ParsePattern reads a repository or an owner: what Parse reads, and OWNER,
// OWNER/* and HOST/OWNER.
func ParsePattern(s, defaultHost string) (Name, error) {
	s = strings.TrimSpace(s)
	host := defaultHost
	parts := segments(strings.TrimPrefix(s, "@"))
	if u, ok := ParseURL(s); ok {
		host, parts = u.Hostname(), namedBy(segments(u.Path))
	} else if startsWithHost(parts) {
		host, parts = parts[0], parts[1:]
	}
	if len(parts) == 2 && parts[1] == "*" {
		parts = parts[:1]
	}
	name := FromFullName(NormalizeHost(host), strings.Join(parts, "/"))
	name.Repo = strings.TrimSuffix(name.Repo, ".git")
	emptyLabel := host != "" && slices.Contains(strings.Split(name.Host, "."), "")
	badHost := emptyLabel || !spelled(name.Host, "-._")
	badOwner := name.Owner == "" || !spelled(name.Owner, "-_")
	badRepo := len(parts) > 1 && !isRepoName(name.Repo)
	if badHost || badOwner || badRepo {
		return Name{}, fmt.Errorf("%q is not OWNER, OWNER/*, OWNER/REPO, HOST/OWNER/REPO or a URL", s)
	}
	return name, nil
}

// namedBy returns the owner, and the repository if there is one, that the segments of a URL's path name.
func namedBy(path []string) []string {
	switch {
	case len(path) > 1 && (path[0] == "orgs" || path[0] == "users"):
		return path[1:2]
	case len(path) > 2 && path[0] == "repos": // the API's address for it
		return path[1:3]
	}
	// A link to any page of a repository names that repository.
	return path[:min(len(path), 2)]
}

func startsWithHost(parts []string) bool {
	if len(parts) == 2 {
		return strings.Contains(parts[0], ".") // no login holds a dot
	}
	return len(parts) == 3
}

func isRepoName(s string) bool {
	return spelled(s, "-_.") && !slices.Contains([]string{"", ".", ".."}, s) && !strings.HasSuffix(s, ".git")
}

// FromRemote returns the repository that a git remote's URL names.
func FromRemote(u *url.URL) (Name, bool) {
	if len(segments(u.Path)) != 2 {
		return Name{}, false
	}
	name, err := Parse(u.String(), "")
	return name, err == nil
}

// ParseURL reads a URL as git does, where [user@]host:path means SSH.
// Paths on this machine are not URLs.
func ParseURL(s string) (*url.URL, bool) {
	if !strings.Contains(s, "://") {
		host, path, ok := strings.Cut(s, ":")
		if !ok || strings.Contains(host, "/") {
			return nil, false
		}
		s = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(s)
	if err != nil {
		return nil, false
	}
	namesHost := u.Hostname() != "" && !strings.Contains(u.Hostname(), ":")
	if !namesHost || u.Scheme == "" || u.Scheme == "file" {
		return nil, false
	}
	if u.Scheme == "git+ssh" || u.Scheme == "ssh+git" {
		u.Scheme = "ssh"
	}
	// To git these are part of the host or the path, except on the web.
	if (u.Scheme == "ssh" || u.Scheme == "git") && strings.ContainsAny(s, "?#") {
		return nil, false
	}
	return u, true
}

// NormalizeHost maps a host to the site that it serves: www.github.com and
// api.github.com are github.com.
func NormalizeHost(host string) string {
	// go-gh's function for this would bring a YAML parser into the hook. A test compares the two.
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	for _, site := range [...]string{PublicHost, "github.localhost"} {
		if strings.HasSuffix(host, "."+site) {
			return site
		}
	}
	if labels, isTenant := strings.CutSuffix(host, ".ghe.com"); isTenant {
		return labels[strings.LastIndex(labels, ".")+1:] + ".ghe.com"
	}
	return host
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func spelled(s, punctuation string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		allowed := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(punctuation, r)
		return r > unicode.MaxASCII || !allowed
	})
}
