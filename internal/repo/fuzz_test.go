package repo_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/repo"
)

var seeds = []string{
	"acme", "@acme/*", "acme/wid.gets.git", "ghes.corp/acme", "ghes/acme/*", "acme/.git", "acme/..", "acme/w.git.git", "./acme",
	"https://user:secret@www.github.com:443/acme/widgets/", "https://github.com/orgs/acme/teams", "https://github.com/acme%2Fwidgets",
	"git@github.com:acme/widgets.git", "t@t.ghe.com:/acme/w", "git+ssh://git@ssh.github.com:443/acme/widgets", "git://github.com/acme/widgets",
	"file://github.com/acme/widgets", "github.com#@elsewhere:acme/widgets", "github.com:acme/widgets#/../../stranger/widgets",
	"ssh://github.com/acme/widgets?/../../stranger/widgets", "helper::github.com/acme/widgets", "dir/github.com:acme/widgets", "//github.com://acme/widgets",
	"ssh://elsewhere:a.github.com:22/acme/widgets",
}

// Hints print a name for the user to grant, so it must read back as itself and no wider.
func FuzzNameReadsBack(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, err := repo.ParsePattern(text, repo.PublicHost)
		if err != nil {
			return
		}
		if again, err := repo.ParsePattern(name.String(), repo.PublicHost); again != name {
			t.Errorf("%q is %#v, but %q is %#v (%v)", text, name, name, again, err)
		}
		lostRepo := name.Repo == "" && strings.HasSuffix(text, ".git") && !strings.Contains(text, ":")
		if name.Repo == "." || name.Repo == ".." || lostRepo {
			t.Errorf("%q is read as %#v", text, name)
		}
	})
}

// A remote that is taken for a repository is one that git fetches from that host and path, by the forms in git-fetch(1).
func FuzzRemoteAsGitReadsIt(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	forms := []*regexp.Regexp{
		regexp.MustCompile(`^(?i:ssh|git|git\+ssh|ssh\+git)://(?:[^/]*@)?([^/:]+)(?::\d*)?/(.*)$`),
		regexp.MustCompile(`^[\w+.-]+://(?:[^/?#]*@)?([^/?#:]+)(?::\d*)?/([^?#]*)`),
		regexp.MustCompile(`^(?:[^/:]*@)?([^/:]+):(.*)$`),
	}
	f.Fuzz(func(t *testing.T, remote string) {
		u, ok := repo.ParseURL(remote)
		if !ok {
			return
		}
		name, ok := repo.FromRemote(u)
		if !ok {
			return
		}
		if strings.HasPrefix(remote, "file://") {
			t.Errorf("%q is on this machine, and is taken for %#v", remote, name)
		}
		for _, form := range forms {
			if parts := form.FindStringSubmatch(remote); parts != nil {
				path, _ := url.PathUnescape(parts[2])
				path = strings.Join(strings.FieldsFunc(path, func(r rune) bool { return r == '/' }), "/")
				if repo.NormalizeHost(parts[1]) != name.Host || strings.TrimSuffix(path, ".git") != name.FullName() {
					t.Errorf("%q is taken for %#v, and git fetches %q from %q", remote, name, parts[2], parts[1])
				}
				return
			}
		}
		t.Errorf("%q is taken for %#v, and is none of git's forms", remote, name)
	})
}
