package prose

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
)

// A Passage is one paragraph, heading or item of a text.
type Passage struct {
	// Words has each span of code as one word, in backticks. A link stands as its
	// address, since its label may be the number or hash that another project gave it.
	Words  []string
	Quoted bool // it is someone else's text
}

// underscores stands in for those of __init__.py while it is parsed, since Markdown would take them for bold.
const underscores = "\ue000"

type passagePatterns struct{ dunder, anchor, codeTag, word *regexp.Regexp }

var passagePattern = sync.OnceValue(func() passagePatterns {
	const (
		anchorTag   = `<a\s[^<>]*?href=["'](?P<address>[^"'<>]*)["'][^<>]*>`
		anchorLabel = `(?:[^<]|</?(?:code|b|em|strong|img)\b[^<>]*>)*`
		codeSpan    = "`[^`]*`"
		plainWord   = "[^\\s\\pZ`|—]+" // a table's bar and a dash part words too
	)
	return passagePatterns{
		dunder:  regexp.MustCompile(`__(?P<name>[a-z]+)__(?P<next>[./]\w)`),
		anchor:  regexp.MustCompile(`(?is)` + anchorTag + anchorLabel),
		codeTag: regexp.MustCompile(`(?i)</?code>`),
		word:    regexp.MustCompile(codeSpan + "|" + plainWord),
	}
})

// Passages returns a description's text. Code blocks hold examples, and are passed over.
func Passages(markdown string) []Passage {
	source := []byte(passagePattern().dunder.ReplaceAllString(markdown, underscores+"${name}"+underscores+"${next}"))
	var (
		all    []Passage
		block  strings.Builder // the passage so far, as HTML, since its tags may span several nodes
		quotes int             // that are open
	)
	walk(source, func(node ast.Node, entering bool) ast.WalkStatus {
		if entering {
			if isQuote(node, source) {
				quotes++
			}
			text, next := asHTML(node, source)
			block.WriteString(text)
			return next
		}
		if isQuote(node, source) {
			quotes--
		}
		if isBlock(node) && block.Len() > 0 {
			all = append(all, Passage{Words: wordsOf(block.String()), Quoted: quotes > 0})
			block.Reset()
		}
		return ast.WalkContinue
	})
	return all
}

// asHTML returns what a node adds to its passage, and whether its children add theirs.
func asHTML(node ast.Node, source []byte) (string, ast.WalkStatus) {
	// Backticks are kept for marking code.
	escaped := func(text string) string { return html.EscapeString(strings.ReplaceAll(text, "`", " ")) }
	switch n := node.(type) {
	case *ast.Text:
		if endsLine(n) {
			return escaped(n.Value.Value(source)) + " ", ast.WalkContinue
		}
		return escaped(n.Value.Value(source)), ast.WalkContinue
	case *ast.CodeSpan:
		return "`" + escaped(n.Value.Value(source)) + "`", ast.WalkContinue
	case *ast.AutoLink:
		return " " + html.EscapeString(n.Label.Value(source)) + " ", ast.WalkContinue
	case *ast.Link:
		return " " + html.EscapeString(n.Destination.Value(source)) + " ", ast.WalkSkipChildren
	case *ast.Image: // its label is the name of an upload
		return "", ast.WalkSkipChildren
	case *ast.RawHTML:
		return string(n.Value.Bytes(source)), ast.WalkContinue
	case *ast.HTMLBlock:
		if !isPreformatted(n) {
			return string(n.Value.Bytes(source)), ast.WalkContinue
		}
	}
	return "", ast.WalkContinue
}

// wordsOf treats HTML's links and code as Markdown's were treated.
func wordsOf(markup string) []string {
	pattern := passagePattern()
	markup = pattern.anchor.ReplaceAllString(markup, " ${address} ")
	markup = pattern.codeTag.ReplaceAllString(markup, "`")
	text := strings.ReplaceAll(WithoutTags(markup), underscores, "__")
	return pattern.word.FindAllString(text, -1)
}

// isQuote leaves out an alert such as "> [!NOTE]", which holds the author's own words.
func isQuote(node ast.Node, source []byte) bool {
	if _, ok := node.(*ast.Blockquote); !ok {
		return false
	}
	const enough = 8 // bytes, for the marks
	quote := source[max(node.Pos(), 0):]
	opening := strings.TrimLeft(string(quote[:min(len(quote), enough)]), "> ")
	return !strings.HasPrefix(opening, "[!")
}
