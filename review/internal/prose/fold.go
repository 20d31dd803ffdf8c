// Package prose reads what people write on GitHub: Markdown as the page shows it, and text as it is copied from there.
package prose

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var typography = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"`", "", "~~", "", // marks that the page does not show
		"‘", "'", "’", "'", "‚", "'",
		"“", `"`, "”", `"`, "„", `"`,
		"–", "-", "—", "-", "‐", "-",
	)
})

// unspacedScripts put no spaces between words, so a line may be wrapped anywhere.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo, unicode.Yi, unicode.Tibetan,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tai_Le, unicode.New_Tai_Lue, unicode.Tai_Tham,
	unicode.Tai_Viet, unicode.Javanese, unicode.Balinese, unicode.Buginese, unicode.Batak,
}

// Fold evens out what changes when a person copies text from the page.
func Fold(s string) string {
	var folded strings.Builder
	words := foldedWords(s)
	for i, word := range words {
		if i > 0 && needSpace(words[i-1], word) {
			folded.WriteByte(' ')
		}
		folded.WriteString(word)
	}
	return folded.String()
}

// foldedWords returns what lies between spaces, in one letter case, one normal form and plain typography.
func foldedWords(s string) []string {
	s = strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKC.String(s))
	// A letter and its accent may have come to stand together, or to have a composed form.
	return strings.Fields(typography().Replace(norm.NFKC.String(s)))
}

func needSpace(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return !isUnspaced(last) && !isUnspaced(first)
}

func isUnspaced(r rune) bool {
	const sharedSigns = "、。「」『』【】〈〉《》・ー〜" // Unicode gives these to no one script
	return r >= utf8.RuneSelf && (unicode.In(r, unspacedScripts...) || strings.ContainsRune(sharedSigns, r))
}
