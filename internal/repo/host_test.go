package repo_test

import (
	"testing"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/internal/repo"
)

func TestHostsAreNormalizedAsGhDoes(t *testing.T) {
	for _, site := range []string{"github.com", "GitHub.COM", "github.localhost", "localhost", "ghe.com", "acme.ghe.com", "git.example.com", ""} {
		for _, prefix := range []string{"", ".", "api.", "a.b.", "not"} {
			host := prefix + site + "."
			if got, want := repo.NormalizeHost(host), auth.NormalizeHostname(prefix+site); got != want {
				t.Errorf("%q: got %q, want %q", host, got, want)
			}
		}
	}
}
