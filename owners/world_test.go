package owners_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/owners"
)

const widgets = "acme/widgets"

func startGitHub(t *testing.T) *fakegithub.Server {
	t.Helper()
	github, err := fakegithub.Start("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(github.Close)
	return github
}

func resolverFor(github *fakegithub.Server, token string) *owners.Resolver {
	site := owners.Site(fakegithub.Host)
	return owners.NewResolver(site, site.Client("token "+token, github.Transport()))
}

func named(fullName string) owners.Name { return repo.FromFullName(fakegithub.Host, fullName) }

// describe words all that is set in a place, but for its target.
func describe(p owners.Place) string {
	var parts []string
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+value)
		}
	}
	add("", p.Type)
	add("", p.Name.String())
	if p.Number != 0 {
		add("#", fmt.Sprint(p.Number))
	}
	add("branch ", p.Branch)
	add("default ", p.DefaultBranch)
	if p.Head != (owners.Branch{}) {
		add("head ", p.Head.Repo.String()+":"+p.Head.Name)
	}
	add("", p.Obstacle)
	if p.Err != nil {
		add("error: ", p.Err.Error())
	}
	return strings.Join(parts, " ")
}
