package loss

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestDamage(t *testing.T) {
	const upload = "https://github.com/user-attachments/assets/0b5e7c1a-93f2-4d1e"
	long := strings.Repeat("The cache holds widgets. ", 200)
	for _, c := range []struct{ name, before, after, want string }{
		{name: "emptied", before: "Text.", after: " \r\n", want: "empty"},
		{name: "empty already", before: "\n"},
		{name: "cut", before: long, after: " Note.", want: "leave 5 of the 4999 characters in"},
		{name: "cut to a hidden marker", before: long, after: "<!-- " + long + " -->", want: "empty"},
		{name: "halved", before: long, after: long[:2500]},
		{name: "a tenth exactly", before: strings.Repeat("a", 1000), after: strings.Repeat("b", 100)},
		{name: "a short one cut", before: long[:900], after: "Done."},
		{name: "characters, not bytes", before: strings.Repeat("語", 400), after: "Done."},
		{name: "a template filled in", before: "## Why\n<!-- " + long + " -->", after: "Fixes #2."},
		{name: "picture dropped", before: "![a](" + upload + ")", after: "Text.", want: "drop the upload " + upload + " from"},
		{name: "picture moved into a tag", before: "See " + upload + ".", after: `<img src="` + upload + `">`},
		{name: "another picture", before: upload, after: upload + "0", want: "drop the upload " + upload + " from"},
		{name: "an ordinary link dropped", before: "https://github.com/acme/widgets/pull/7/files/123 https://example.com/a.png", after: "Text."},
	} {
		if got := damage(c.before, c.after); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEachKindOfUpload(t *testing.T) {
	for _, address := range []string{
		"https://github.com/user-attachments/files/123/log.txt",
		"https://acme.ghe.com/user-attachments/assets/0b5e-7c1a",
		"https://user-images.githubusercontent.com/1/2-0b5e.png",
		"https://private-user-images.githubusercontent.com/1/2-0b5e.png?jwt=a",
		"https://github.com/acme/widgets/assets/1/0b5e-7c1a",
		"https://github.com/acme/widgets/files/123/log.txt",
		"https://git.example.com/storage/user/1/files/0b5e-7c1a",
		"https://media.git.example.com/user/1/files/0b5e-7c1a",
	} {
		text := "[it](" + address + ")"
		if droppedAttachment(text, "Gone.") == "" || droppedAttachment(text, address) != "" {
			t.Errorf("%s is not followed", address)
		}
	}
}

func TestKeepsWords(t *testing.T) {
	const report = "It crashes.  \r\n\r\n- [ ] Reproduce\r\n1. [X] Report\r\n"
	for _, c := range []struct {
		name, before, after string
		want                bool
	}{
		{name: "spacing and ticks", before: report, after: "It crashes.\n\n- [x] Reproduce\n1. [ ] Report", want: true},
		{name: "above and below", before: report, after: "Summary.\n\n" + report + "\nNote.", want: true},
		{name: "a task between", before: report, after: "It crashes.\n- [ ] Reproduce (#2)\n- [ ] Test\n1. [x] Report", want: true},
		{name: "on the last line", before: "It crashes", after: "It crashes. Note.", want: true},
		{name: "a template's instructions", before: "<!-- Say why. -->\nIt crashes.", after: "It crashes.", want: true},
		{name: "nothing to keep", before: "", after: "Text.", want: true},
		{name: "a summary", before: report, after: "A crash."},
		{name: "a line dropped", before: report, after: "It crashes.\n1. [x] Report"},
		{name: "a word put in", before: "It does crash.", after: "It does not crash."},
		{name: "inside another word", before: "no", after: "nothing"},
		{name: "hidden", before: "It crashes.", after: "<!-- It crashes. --> Fine."},
		{name: "an index is no box", before: "Use a[x] here.", after: "Use a[ ] here."},
		{name: "Japanese", before: "起動しません。", after: "起動します。"},
	} {
		if got := keepsWords(c.before, c.after); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestAddingLinesKeepsWordsAndDroppingOneDoesNot(t *testing.T) {
	pieces := []string{"It crashes.", "- [ ] a", "- [x] a", "```", "> It", "起動"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var before, after string
		for range 1 + random.IntN(8) {
			line := pieces[random.IntN(len(pieces))]
			before += line + "\r\n"
			after += pieces[random.IntN(len(pieces))] + "\n" + line + "\n"
		}
		_, shorter, _ := strings.Cut(before, "\n")
		if !keepsWords(before, after) || keepsWords(before, shorter) {
			t.Fatalf("misjudged %q against %q or %q", before, after, shorter)
		}
	}
}
