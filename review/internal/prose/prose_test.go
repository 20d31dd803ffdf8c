package prose

import (
	"strings"
	"testing"
)

func TestOnlyWhatThePageHidesIsDropped(t *testing.T) {
	for body, want := range map[string]string{
		"`<!-- x -->` and <!-- x -->more":          "`<!-- x -->` and more",
		"> a <!-- one\n> two --> b":                "> a  b",
		"```\n<!-- x -->\n```\n<!-- x --><!--y-->": "```\n<!-- x -->\n```\n",
		strings.Repeat("a<!--x-->", 25000):         strings.Repeat("a", 25000),
	} {
		if got, _ := Shown(body); got != want {
			t.Errorf("%.60q: got %.60q", body, got)
		}
	}
}

func TestGistSkipsABadge(t *testing.T) {
	if got := Gist("**<sub>![P1](https://example.com/badge/P1-orange?style=flat)</sub> Close `f`**\n\nIt leaks.", 30); got != "P1 Close `f` It leaks." {
		t.Errorf("got %q", got)
	}
}

func TestFold(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{name: "case and spaces", text: " Nil\r\n\tCHECK\u00a0here ", want: "nil check here"},
		{name: "typography", text: "“don’t”—~~ever~~", want: `"don't"-ever`},
		{name: "invisible characters", text: "a/\u200bb ⚠\ufe0f", want: "a/b ⚠"},
		{name: "composed and wide letters", text: "cafe\u0301 Ａ", want: "café a"},
		{name: "a final sigma", text: "οδος", want: "οδοσ"},
	} {
		if got := Fold(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPlainText(t *testing.T) {
	for _, c := range []struct{ name, markdown, rendered, withoutBlocks string }{
		{name: "marks", markdown: "**a** [b](https://c.d) `e`", rendered: "a b e", withoutBlocks: "a b e"},
		{name: "a fence", markdown: "a\n```\nb\n```", rendered: "a b", withoutBlocks: "a"},
		{name: "pre", markdown: "a\n\n<pre>\nb\n</pre>", rendered: "a b", withoutBlocks: "a"},
		{name: "tags that style or part", markdown: "<p>a<b>b</b><br>c &lt;</p>", rendered: "ab c <", withoutBlocks: "ab c <"},
	} {
		words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
		if got := words(Rendered(c.markdown)); got != c.rendered {
			t.Errorf("%s: rendered as %q", c.name, got)
		}
		if got := words(WithoutCodeBlocks(c.markdown)); got != c.withoutBlocks {
			t.Errorf("%s: without blocks, %q", c.name, got)
		}
	}
}

func TestPassages(t *testing.T) {
	for _, c := range []struct{ name, markdown, want string }{
		{name: "blocks", markdown: "# a b\n\nc\nd\n\n- e\n- f", want: "a,b|c,d|e|f"},
		{name: "code is one word", markdown: "run `go test` <code>a b</code>", want: "run,`go test`,`a b`"},
		{name: "a link is its address", markdown: "[#4](https://a.b/1) <a href='https://a.b/2'><b>#5</b></a>", want: "https://a.b/1,https://a.b/2"},
		{name: "passed over", markdown: "a ![b.go](c) <!-- d -->\n```\ne\n```\n<pre>\nf\n</pre>", want: "a"},
		{name: "a quote", markdown: "> a\n>\n> > b\n\nc", want: ">a|>b|c"},
		{name: "an alert is no quote", markdown: "> [!NOTE]\n> a", want: "[!NOTE],a"},
		{name: "underscores", markdown: "pkg/__init__.py __bold__", want: "pkg/__init__.py,bold"},
		{name: "bars and dashes", markdown: "a|b—c", want: "a,b,c"},
	} {
		var got []string
		for _, p := range Passages(c.markdown) {
			text := strings.Join(p.Words, ",")
			if p.Quoted {
				text = ">" + text
			}
			got = append(got, text)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
