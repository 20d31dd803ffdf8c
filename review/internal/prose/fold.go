// Package prose reads what people write on GitHub: Markdown as the page shows it, and text as it is copied from there.
package prose

import (
	"strings"
	"sync"
	"unicode"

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

// Fold evens out what changes when a person copies text from the page.
func Fold(s string) string {
	s = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) { // invisible
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKC.String(s))
	return strings.Join(strings.Fields(typography().Replace(s)), " ")
}
