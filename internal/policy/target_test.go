package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/policy"
)

func TestParseTarget(t *testing.T) {
	for want, spellings := range map[string][]string{
		"@me":                      {"@me", " @ME ", "@me/*", "github.com/@me"},
		"ghes.corp/@me":            {"ghes.corp/@me", "GHES.corp/@me/*"},
		"me":                       {"me", "me/*"},
		"stranger/widgets#1":       {"stranger/widgets#1", "github.com/stranger/widgets#01"},
		"ghes.corp/acme/widgets#7": {"ghes.corp/acme/widgets#7"},
		"stranger/widgets":         {"https://github.com/stranger/widgets/issues/1", "https://github.com/stranger/widgets#readme"},
		"": {"#1", "stranger#1", "stranger/*#1", "a/b#", "a/b#0", "a/b#-1",
			"a/b#1#2", "a/b#x", "a/b#99999999999", "a/b/@me", "@me#1", "@me/widgets"},
	} {
		for _, s := range spellings {
			if target, err := policy.ParseTarget(s); target.String() != want || (err != nil) != (want == "") {
				t.Errorf("%q: got %q, %v; want %q", s, target, err, want)
			}
		}
	}
}

func TestNarrowEntriesOpenNoMore(t *testing.T) {
	p, refusal := load(t, map[string]string{"safegh/policy.toml": `allow = ["@me", "stranger/widgets#1"]`})
	if refusal != nil {
		t.Fatal(refusal)
	}
	if !p.AllowsViewer("github.com") || !p.AllowsConversation(name("Stranger/widgets"), 1) {
		t.Error("an entry opens nothing")
	}
	anotherConversation := p.AllowsConversation(name("stranger/widgets"), 2) || p.AllowsConversation(name("stranger/other"), 1)
	if anotherConversation || p.AllowsViewer("ghes.corp") || p.Allows(name("me/any")) || p.Allows(name("stranger/widgets")) {
		t.Error("an entry opens more than it names")
	}
}

// A safegh that reads only version 1 refuses version 2, and so cannot take one issue for its repository.
func TestGrantsHaveTheLowestVersion(t *testing.T) {
	if _, refusal := load(t, nil); refusal != nil {
		t.Fatal(refusal)
	}
	expect := func(err error, version string) {
		t.Helper()
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(policy.Path()), "grants.json"))
		if err != nil || !strings.Contains(string(text), `"version": `+version) {
			t.Fatalf("want version %s, got %v\n%s", version, err, text)
		}
	}
	expect(policy.AddGrant(policy.Grant{Target: name("acme"), Expires: policy.Never}), "1")
	narrow := policy.Grant{Target: name("stranger/widgets"), Number: 1, Expires: policy.Never}
	expect(policy.AddGrant(narrow), "2")
	_, err := policy.Revoke(narrow)
	expect(err, "1")
}
