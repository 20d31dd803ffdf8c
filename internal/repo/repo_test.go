package repo_test

import (
	"testing"

	"github.com/safegh/safegh/internal/repo"
)

func TestParsePattern(t *testing.T) {
	for want, spellings := range map[string][]string{
		"acme": {"acme", " acme/ ", "acme/*", "@acme", "github.com/acme", "github.com/acme/*", "https://github.com/acme",
			"https://github.com/orgs/acme/teams"},
		"acme/wid.gets": {"acme/wid.gets", "acme/wid.gets.git", "GitHub.com/acme/wid.gets/", "https://www.github.com/acme/wid.gets/pull/7?w=1",
			"git@github.com:acme/wid.gets.git", "git+ssh://git@ssh.github.com:443/acme/wid.gets", "https://api.github.com/repos/acme/wid.gets",
			"https://user:secret@github.com/acme/wid.gets"},
		"t.ghe.com/acme/w": {"t.ghe.com/acme/w", "t@t.ghe.com:acme/w.git"},
		"ghes.corp/acme":   {"ghes.corp/acme", "https://ghes.corp:8443/acme/"},
		"ghes/acme/*":      {"ghes/acme/*", "https://ghes/acme"},
		"": {"", "*", "*/*", "*/widgets", "acme/wid*", "a/b/c/d", "acme widgets", "github.com", "https://github.com/", "acme,other", "acme/.git",
			"acme/..", "./acme", "file://github.com/acme/w", "аcme"},
	} {
		for _, s := range spellings {
			if name, err := repo.ParsePattern(s, repo.PublicHost); name.String() != want || (err != nil) != (want == "") {
				t.Errorf("%q: got %q, %v; want %q", s, name, err, want)
			}
		}
	}
}

func TestCovers(t *testing.T) {
	owner, widgets := repo.FromFullName("github.com", "ACME"), repo.FromFullName("github.com", "acme/Widgets")
	for _, c := range []struct {
		pattern, name repo.Name
		want          bool
	}{
		{owner, widgets, true},
		{widgets, repo.FromFullName("github.com", "Acme/widgets"), true},
		{widgets, owner, false},
		{owner, repo.FromFullName("github.com", "acme-labs/widgets"), false},
		{owner, repo.FromFullName("ghes.corp", "acme/widgets"), false},
		{repo.Name{}, repo.Name{}, false},
	} {
		if got := c.pattern.Covers(c.name); got != c.want {
			t.Errorf("%v covers %v: got %v", c.pattern, c.name, got)
		}
	}
}
