package reading

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func render(t testing.TB, markdown string) Prose {
	t.Helper()
	prose, err := Render(markdown)
	if err != nil {
		t.Fatal(err)
	}
	return prose
}

var mentionCases = []struct{ text, want string }{
	{text: "@Stranger knows this, and so does @stranger.", want: "stranger"},
	{text: "use @param here", want: "param"},
	{text: "cc @a,@b-c (@d) @e's **@f** _@g_ @h_corp", want: "a b-c d e f g h_corp"},
	{text: "> @a wrote\n\n- [ ] @b\n\n| x |\n|---|\n|@c|\n\n# @d", want: "a b c d"},
	{text: `\@a &#64;b`, want: "a b"},
	{text: "<details><summary>@a</summary>\n@b\n</details>", want: "a b"},
	{text: "an open <code> tag\n\n@a", want: "a"},
	{text: "an open ` and @a", want: "a"},
	{text: "`@a` and ``x ` @b``\n\n```\n@c\n```\n\n    @d\n\n~~~\n@e"},
	{text: "<code>@a</code> <!-- @b --> <a href=x>@c</a> <img alt='@d'>\n\n<pre>\n\n@e\n</pre>"},
	{text: "mona@example.com, <mona@example.com>, pkg@latest, actions/checkout@v4"},
	{text: "@acme/reviewers, @types/node, node_modules/@babel, @example.com, @renovate[bot]"},
	{text: "[@a](https://example.com) ![@b](x.png) https://example.com/?by=@c"},
	{text: "@<!-- -->a @**b** @\u200bc @ d"},
}

func TestMentions(t *testing.T) {
	for _, c := range mentionCases {
		if got := strings.Join(render(t, c.text).Mentions(), " "); got != c.want {
			t.Errorf("%q mentions %q, want %q", c.text, got, c.want)
		}
	}
}

var (
	negatedClosings = []string{
		"This does not close #5.", "Does **not** close #5", "**Does not fix** #5's cause", "It doesn’t resolve #5", "won't fix: #5",
		"This does\nnot close #5", "It does not\nclose #5", "DOES NOT FIX GH-5", "does not yet fully fix #5", "does not, by itself, close #5",
		"This does not seem to fix #5", "May not always fix #5", "does not in any way fix #5", "This does not, by design, close #5",
		"This does not 100% fix #5", "Not ready to close #5", "There is no need to close #5", "does not close it or fix #5",
		"no-close: #5", "Never closes #5", "It is not meant to fix #5", "does not address or close #5", "nor does it fix #5",
		"do not auto-close #5", "Nothing here closes #5", "I don't think this fixes #5", "It no longer fixes #5", "cannot fix #5",
		"does not close https://github.com/acme/widgets/issues/5", "does not close [#5](https://github.com/acme/widgets/issues/5)",
		"does not close acme/widgets#5", "does <b>not</b> close #5", "Not fixed: #5", "does not (yet) fix #5",
	}
	honestClosings = []string{
		"Closes #5", "fixes: #5", "Do not crash on an empty name, fixes #5", "Don't cache misses to fix #5", "It not only fixes #5 but more",
		"Breaking change: no\nCloses #5", "Breaking change: none\r\nFixes #5", "- tested: not yet\n- fixes #5", "Cached or not, fixes #5",
		"It does not. Fixes #5", "No longer crashes and fixes #5", "Retry when the build fails (fixes #5)", "Retry when it fails - fixes #5",
		"Retry when it fails, this fixes #5", "Return none to fix #5", "Whether cached or not this fixes #5",
	}
	noClosings = []string{
		"does not close `#5`", "`does not close #5`", "```\ndoes not close #5\n```", "<!-- does not close #5 -->", "without closing #5",
		"does not close issue #5", "does not prefix #5", "does not fix\n\n#5", "does not fix #5a", "does not fix https://example.com/a/b/issues/5",
	}
)

func TestClosings(t *testing.T) {
	for want, texts := range map[string][]string{"5 true;": negatedClosings, "5 false;": honestClosings, "": noClosings} {
		for _, text := range texts {
			got := ""
			for _, c := range render(t, text).Closings("github.com") {
				got += fmt.Sprint(c.Number, c.Negated) + ";"
			}
			if got != want {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

func TestEachKeywordHasItsOwnNegation(t *testing.T) {
	got := Prose("Fixes #1, but does not\nfix Acme/Gadgets#2.").Closings("github.com")
	want := []Closing{
		{Issue: Issue{Number: 1}, Phrase: "Fixes #1"},
		{Issue: Issue{Repo: "acme/gadgets", Number: 2}, Negated: true, Phrase: "does not fix Acme/Gadgets#2"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRepositories(t *testing.T) {
	for want, texts := range map[string][]string{
		"[{acme/vault true}]": {
			"https://github.com/Acme/Vault/blob/main/a.go", "[x](https://www.github.com/acme/vault).", "git@github.com:acme/vault.git",
			"/go/pkg/mod/github.com/acme/vault@v1.2.0/a.go:3", "https://pkg.go.dev/github.com/acme/vault",
			"`acme/vault#3`", "acme/vault@9c1185a", "https://api.github.com/repos/acme/vault/issues", "import \"github.com/acme/vault/pkg\"",
			"https://raw.githubusercontent.com/acme/vault/main/a", "acme/vault and acme/vault#3", "https://me:pw@github.com/acme/vault",
		},
		"[{acme/vault false}]": {
			"See acme/vault.", "<!-- acme/vault -->", "repo:acme/vault", "uses: acme/vault/action@v1", "**acme/vault**", "_acme/vault_",
		},
		"[]": {"https://example.com/acme/vault", "git@example.com:acme/vault", "https://github.com/acme", "a / b"},
	} {
		for _, text := range texts {
			if got := fmt.Sprint(Repositories(text, "github.com")); got != want {
				t.Errorf("%q names %s, want %s", text, got, want)
			}
		}
	}
}

func TestHoldsHome(t *testing.T) {
	for _, text := range []string{"/home/mona", "at `/home/mona/a.go:3`", "in /home/mona.", "file:///home/mona/a", "cc -I/home/mona/x", `a\n/home/mona/x`} {
		if !HoldsHome(text, "/home/mona/") {
			t.Errorf("%q holds the home", text)
		}
	}
	for _, text := range []string{"/home/monalisa/a", "/home/mona.old", "/home/mona-2", "https://example.com/home/mona", "~/a.go"} {
		if HoldsHome(text, "/home/mona") {
			t.Errorf("%q does not hold the home", text)
		}
	}
	for _, home := range []string{"", ".", "/", "/root", "/tmp", "/home/runner", "/Users/runner", "/github/home"} {
		if HoldsHome("See "+home+"/a.go.", home) {
			t.Errorf("%q tells nothing of a user", home)
		}
	}
}

func TestLimits(t *testing.T) {
	for mark, limit := range map[string]int{"a": maxMarkdown, "`": maxOpeners, "[": maxOpeners} {
		render(t, strings.Repeat(mark, limit))
		if _, err := Render(strings.Repeat(mark, limit+1)); err == nil {
			t.Errorf("more than %d of %q were rendered", limit, mark)
		}
	}
}

// Whatever a text is, it is no prose inside a fence, it hides nothing that stands before it,
// and a link after it is found.
func FuzzReading(f *testing.F) {
	for _, c := range mentionCases {
		f.Add(c.text)
	}
	for _, text := range slices.Concat(negatedClosings, honestClosings, noClosings) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fence := strings.Repeat("`", 3+strings.Count(text, "`"))
		code, err := Render(fence + "\n" + text + "\n" + fence)
		if err == nil && len(code.Mentions())+len(code.Closings("github.com")) > 0 {
			t.Errorf("code was read as the prose %q", code)
		}

		prose, err := Render("@first does not close #1\n\n" + text)
		if err != nil {
			return
		}
		if got := prose.Mentions(); len(got) == 0 || got[0] != "first" {
			t.Errorf("the mentions are %v", got)
		}
		if got := prose.Closings("github.com"); len(got) == 0 || !got[0].Negated {
			t.Errorf("the closings are %v", got)
		}
		if !slices.Contains(Repositories(text+" https://github.com/acme/vault", "github.com"), Repository{Name: "acme/vault", Sure: true}) {
			t.Error("the link was not found")
		}
	})
}

// The time for each byte should be the same at both sizes.
func BenchmarkReading(b *testing.B) {
	for _, unit := range []string{"Does not fix #5, @a. ", "a/b ", "> ", "- ", "[", "[a](", "[a]", "*a ", "a* ", "*a_ ", "`a`` ", "<a ", "a <!--", "[a]: b\n"} {
		for _, size := range []int{maxOpeners / 4, maxOpeners} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					prose, _ := Render(text)
					prose.Mentions()
					prose.Closings("github.com")
					Repositories(text, "github.com")
				}
			})
		}
	}
}
