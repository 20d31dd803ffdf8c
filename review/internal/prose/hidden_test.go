package prose

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var hiddenCases = []struct{ name, markdown, shown, leftOut string }{
	{name: "a comment", markdown: "a <!-- secret --> b", shown: "a  b", leftOut: htmlComments},
	{name: "with blank lines", markdown: "<!--\r\n\r\nsecret\r\n\r\n-->\r\nb", shown: "\r\nb", leftOut: htmlComments},
	{name: "never closed", markdown: "a\n\n<!-- secret\n\nsecret", shown: "a\n\n", leftOut: htmlComments},
	{name: "beyond its block", markdown: "<div><!-- secret\n\nsecret <!-- x --> b", shown: "<div> b", leftOut: htmlComments},
	{name: "in pre", markdown: "<pre>a<!-- secret --></pre>", shown: "<pre>a</pre>", leftOut: htmlComments},
	{name: "in a list", markdown: "- a\n\n\t<!-- secret -->\n- b", shown: "- a\n\n\t\n- b", leftOut: htmlComments},
	{name: "the shortest comment", markdown: "a <!--> b", shown: "a  b", leftOut: htmlComments},
	{name: "instructions", markdown: "a <?secret?> <!SECRET x> <![CDATA[secret]]> b", shown: "a    b", leftOut: htmlComments},
	{name: "an unused definition", markdown: "[//]: # (secret)\n\nb", shown: "\n\nb", leftOut: otherMarkup},
	{name: "a second definition", markdown: "[a]\n\n[a]: /b\n[A]: <secret>", shown: "[a]\n\n[a]: /b\n", leftOut: otherMarkup},
	{name: "an unused footnote", markdown: "a[^1]\n\n[^1]: b c d\n[^2]: secret c d\nsecret", shown: "a[^1]\n\n[^1]: b c d\n", leftOut: otherMarkup},
	{name: "a title", markdown: `[a](/b "secret")`, shown: `[a](/b "")`, leftOut: otherMarkup},
	{name: "a definition's title", markdown: "[a]\n\n[a]: /b 'secret'", shown: "[a]\n\n[a]: /b ''", leftOut: otherMarkup},
	{name: "a link with no label", markdown: "a[](<secret x>)", shown: "a[](<>)", leftOut: otherMarkup},
	{name: "an image's description", markdown: "![run the `secret` now](/b)", shown: "![``](/b)", leftOut: otherMarkup},
	{name: "attributes", markdown: `<img src="/b" alt="run the secret" title='a > secret'>`, shown: `<img src="/b">`, leftOut: otherMarkup},
	{name: "an unknown tag", markdown: "a <run the secret> b", shown: "a <run> b", leftOut: otherMarkup},
	{name: "a tag that is not closed", markdown: "<div title='a > secret\nsecret", shown: "<div >", leftOut: otherMarkup},
	{name: "an extra cell", markdown: "|a|b|\r\n|-|:-:|\r\n|c|d|secret|\r\n|e|f|", shown: "|a|b|\r\n|-|:-:|\r\n|c|d|\r\n|e|f|", leftOut: otherMarkup},
	{name: "after a language", markdown: "```go secret\nb\n```", shown: "```go\nb\n```", leftOut: otherMarkup},
	{name: "no width", markdown: "a\u200bb\u200c\u200dc\u2060\ufeff\u00ad\u3164\u034f", shown: "abc", leftOut: invisibleCharacters},
	{name: "a joiner in Latin", markdown: "a\u200db 1\u200c2", shown: "ab 12", leftOut: invisibleCharacters},
	{name: "direction", markdown: "a\u202eb\u2066c\u200f", shown: "abc", leftOut: invisibleCharacters},
	{name: "tags", markdown: "a\U000e0001\U000e0072\U000e006d", shown: "a", leftOut: invisibleCharacters},
	{name: "tags as a flag", markdown: "🏴\U000e0072\U000e006d\U000e007f", shown: "🏴", leftOut: invisibleCharacters},
	{name: "a run of selectors", markdown: "😀\ufe0f\ufe0f\U000e0101\ufe01 a\ufe0f", shown: "😀\ufe0f a", leftOut: invisibleCharacters},
	{name: "a run of joiners", markdown: "می\u200c\u200d\u200cرود", shown: "می\u200cرود", leftOut: invisibleCharacters},
	{name: "entities", markdown: "a&#8203;&#xE0072;b &amp;", shown: "ab &amp;", leftOut: invisibleCharacters},
	{name: "invisible in code", markdown: "`a\u200bb`", shown: "`ab`", leftOut: invisibleCharacters},
	{name: "a fence that is none", markdown: "\u200b```\n<!-- secret -->", shown: "```\n", leftOut: htmlComments + ", " + invisibleCharacters},
}

func TestWhatThePageHidesIsLeftOutAndNamed(t *testing.T) {
	for _, c := range hiddenCases {
		if shown, leftOut := Shown(c.markdown); shown != c.shown || leftOut != c.leftOut {
			t.Errorf("%s: got %q without %q, want %q without %q", c.name, shown, leftOut, c.shown, c.leftOut)
		}
		if gist := Gist(c.markdown, 100); strings.Contains(strings.ToLower(gist), "secret") {
			t.Errorf("%s: the gist is %q", c.name, gist)
		}
	}
}

func TestWhatThePageShowsStaysWhole(t *testing.T) {
	for _, markdown := range []string{
		"`<!-- a -->` ``<?b?>`` `&#8203;`", "```html\n<!-- a -->\n[b]: c\n```", "~~~\n<!-- a\n~~~", "    <!-- a -->", "> ```\n> <!-- a -->\n> ```",
		`\<!-- a --> &lt;!-- b -->`, "a <!-- is never closed", "if a < b && c > d", "List<T> and <https://a.b/c>",
		"```suggestion\n\ta := b[c]\n```", "[a][B] ![P1 Badge](/c)\n\n[b]: /d", "a[^1]\n\n[^1]: b", "- [ ] a\n- [x] b",
		"a | b\n--|--\n`c \\| d` | e\nf\n|g|h||", "a | b | c\n-|-\nd | e | f",
		"<details open><summary>a</summary>\n\nb\n</details>", `<img width="50" alt="Image" src="https://a.b/c?d=e" /><br/>`,
		"👩\u200d💻 👨\u200d👩\u200d👧 👩🏽\u200d🚀 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥 🙂\u200d↔\ufe0f 🏃🏿\u200d♀\ufe0f\u200d➡\ufe0f",
		"⚠\ufe0f ℹ\ufe0f ‼\ufe0f ©\ufe0f ☺\ufe0e 1\ufe0f\u20e3 #\ufe0f\u20e3 🇯🇵 " + strings.Join(taggedFlags, ""),
		"می\u200cخواهم 10\u200cها بِ\u200cب", "क्\u200dष क्\u200cष ශ්\u200dරී അവന്\u200d ", "葛\U000e0100城 ᠠ\u180b ᠨ\u180eᠠ", "ไม่\u200bได้ \u0600١",
	} {
		if shown, leftOut := Shown(markdown); shown != markdown || leftOut != "" {
			t.Errorf("%+q: got %+q without %q", markdown, shown, leftOut)
		}
	}
}

// A text is changed only with a note, and never inside a character.
func FuzzShown(f *testing.F) {
	for _, c := range hiddenCases {
		f.Add(c.markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		shown, leftOut := Shown(markdown)
		if (shown == markdown) != (leftOut == "") {
			t.Errorf("%q became %q, and the note is %q", markdown, shown, leftOut)
		}
		if utf8.ValidString(markdown) && !utf8.ValidString(shown) {
			t.Errorf("%q was cut inside a character", markdown)
		}
	})
}
