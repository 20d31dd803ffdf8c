package prose

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
)

var tagPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		comment = `<!--.*?(?:-->|$)`
		element = `</?(?P<name>[a-z][a-z0-9]*)[^<>]*>`
	)
	return regexp.MustCompile(`(?is)` + comment + `|` + element)
})

// stylingTags only style the text inside them, so they do not part words.
var stylingTags = []string{"a", "b", "i", "em", "strong", "code", "kbd", "s", "del", "ins", "sub", "sup", "span"}

// WithoutTags returns the text of HTML.
func WithoutTags(source string) string {
	pattern := tagPattern()
	return html.UnescapeString(pattern.ReplaceAllStringFunc(source, func(tag string) string {
		name := pattern.FindStringSubmatch(tag)[pattern.SubexpIndex("name")]
		if slices.Contains(stylingTags, strings.ToLower(name)) {
			return ""
		}
		return " "
	}))
}

// isPreformatted reports whether a block of HTML is one such as <pre>, which holds code.
func isPreformatted(block *ast.HTMLBlock) bool { return block.HTMLBlockKind == ast.HTMLBlockKind1 }
