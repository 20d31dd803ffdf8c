package cited

import (
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/repo"
)

func TestCommits(t *testing.T) {
	for body, want := range map[string]string{
		"Guarded in 9c1185a5.":                          "9c1185a5",
		"(`9C1185A`), **abc1234**, _def5678_: 9c1185a":  "9c1185a abc1234 def5678",
		"abc1234..def5678 and abc1235's parent—abc1236": "abc1234 def5678 abc1235 abc1236",
		"- one\n\n    fixed in abc1234":                 "abc1234",
		"[abc1234](https://example.com/def5678)":        "abc1234",
		"<p>Fixed in <code>abc1234</code></p>":          "abc1234",
		strings.Repeat("a1", 20):                        strings.Repeat("a1", 20),

		strings.Repeat("a1", 21):                                    "",
		"abc123 1234567 defaced Ed25519":                            "",
		"other/repo@abc1234 #ff00aa11 0xabc1234 sha256:abc1234":     "",
		"550e8400-e29b-41d4-a716-446655440abc main.abc1234.js":      "",
		"https://example.com/a,abc1234 <https://a.b/(abc1234)>":     "",
		"```\nabc1234\n```\n\n~~~go\nabc1234\n~~~\n\n    abc1234\n": "",
		"<pre>\nabc1234\n</pre>\n\n<!-- abc1234 -->":                "",
		"> ```\n> abc1234":                                          "",
	} {
		if got := Commits(body); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

// spell words a citation as KIND [REPO] KEY [@AT] [CALLED], with a ? if it is in doubt.
func spell(c Citation, home repo.Name) string {
	words := []string{string(c.Kind)}
	if c.Repo != home {
		words = append(words, c.Repo.String())
	}
	words = append(words, c.Key)
	if c.At != "" {
		words = append(words, "@"+c.At)
	}
	if c.Called != "" {
		words = append(words, c.Called)
	}
	if c.Doubt != "" {
		words = append(words, "?")
	}
	return strings.Join(words, " ")
}

func TestIn(t *testing.T) {
	const site = "https://github.com/acme/widgets/"
	home := repo.FromFullName("github.com", "acme/widgets")
	for _, c := range []struct{ name, text, want string }{
		{name: "numbers", text: "#1, GH-2 and (a/b#3)", want: "number 1, number 2, number a/b 3"},
		{name: "what a number is called", text: "issue #1, pull request #2, PR #3/#4", want: "number 1 Issue, number 2 PullRequest, number 3 PullRequest, number 4"},
		{name: "a number with no mark", text: "issue 12, step 13", want: "number 12 ?"},
		{name: "no numbers", text: "`#123456` a#1 #0 #1234567890 #12px"},
		{name: "commits", text: "9c1185a5, a/b@4f2a9c1, commit 1234567, not 7654321", want: "commit 9c1185a5, commit a/b 4f2a9c1, commit 1234567"},
		{name: "a checksum's length", text: strings.Repeat("a1", 16), want: "commit " + strings.Repeat("a1", 16) + " ?"},
		{name: "links to commits", text: site + "commit/9c1185a5. " + site + "pull/7/commits/4f2a9c1", want: "commit 9c1185a5, commit 4f2a9c1"},
		{name: "links to numbers and files", text: site + "pull/7/files " + site + "blob/main/a/b.go#L1", want: "number 7, path a/b.go @main"},
		{name: "other links", text: "https://example.com/a/b/issues/1 " + site + "tree/main " + site + "pull/new"},
		{name: "paths", text: "a.go's, ./b/c.json `d.json` `e/f` .github/g.yml", want: "path a.go, path b/c.json, path d.json, path e/f, path .github/g.yml"},
		{name: "places in files", text: "a.go:4-5 `b.go::TestX` `c.go:Run()` d.md#top", want: "path a.go, path b.go, path c.go, path d.md"},
		{name: "no paths", text: "Node.js and/or .go /etc/a.md ../a.go *.go `os.Exit` `github.com/a/b.go` `@/a.tsx` path/to/a.go docs.rs"},
		{name: "each once", text: "#1 GH-1 " + site + "issues/1", want: "number 1"},
		{name: "a hedge is for its kind", text: "build #1 a.go 9c1185a5", want: "number 1 ?, path a.go, commit 9c1185a5"},
		{name: "a hedge reaches four words", text: "will one two three a.go b.go", want: "path a.go ?, path b.go"},
		{name: "a hedge ends with its sentence", text: "It will. a.go, e.g. b.go", want: "path a.go, path b.go ?"},
		{name: "only upstream hedges a named number", text: "Build of PR #1. Upstream PR #2", want: "number 1 PullRequest, number 2 PullRequest ?"},
		{name: "a follow-up", text: "a.go and #1 are for a follow-up", want: "path a.go ?, number 1"},
		{name: "a plain mention outweighs a quote", text: "> a.go b.go\n\na.go", want: "path a.go, path b.go ?"},
	} {
		var got []string
		for _, citation := range In(c.text, home) {
			got = append(got, spell(citation, home))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
