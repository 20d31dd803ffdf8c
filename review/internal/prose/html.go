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

// WithoutHidden drops each HTML comment that is not in code.
func WithoutHidden(markdown string) string {
	if !strings.Contains(markdown, "<!--") {
		return markdown
	}
	var shown strings.Builder
	source := []byte(markdown)
	copied := 0 // how much of the source has been dealt with
	walk(source, func(node ast.Node, entering bool) ast.WalkStatus {
		if !entering {
			return ast.WalkContinue
		}
		for range countComments(node, source) {
			// The comment is looked for anew: in a quote or a list, the source has marks between its lines.
			from := max(copied, node.Pos())
			before, rest, _ := strings.Cut(markdown[from:], "<!--")
			if _, after, closed := strings.Cut(rest, "-->"); closed {
				shown.WriteString(markdown[copied : from+len(before)])
				copied = len(markdown) - len(after)
			}
		}
		return ast.WalkContinue
	})
	return shown.String() + markdown[copied:]
}

// countComments returns the number of closed HTML comments in a node.
func countComments(node ast.Node, source []byte) (count int) {
	var raw []byte
	switch n := node.(type) {
	case *ast.RawHTML:
		raw = n.Value.Bytes(source)
	case *ast.HTMLBlock:
		raw = n.Value.Bytes(source)
	}
	for _, tag := range tagPattern().FindAllString(string(raw), -1) {
		if strings.HasPrefix(tag, "<!--") && strings.HasSuffix(tag, "-->") {
			count++
		}
	}
	return count
}

// isPreformatted reports whether a block of HTML is one such as <pre>, which holds code.
func isPreformatted(block *ast.HTMLBlock) bool { return block.HTMLBlockKind == ast.HTMLBlockKind1 }
