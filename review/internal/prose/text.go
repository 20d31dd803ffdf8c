package prose

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/safegh/safegh/internal/printable"
)

// Rendered returns Markdown's text as the page shows it, without its marks and link addresses.
func Rendered(markdown string) string { return plainText(markdown, layout{codeBlocks: true}) }

// WithoutCodeBlocks is Rendered without the blocks of code. Code within a line stays.
func WithoutCodeBlocks(markdown string) string { return plainText(markdown, layout{}) }

// Gist returns the start of a text, on one printable line. It drops the marks, since a bot's badge alone can fill that.
func Gist(markdown string, limit int) string {
	shown, _ := Shown(markdown)
	text := plainText(shown, layout{codeBlocks: true, aroundCode: "`"})
	return printable.Excerpt(withoutInvisible(text), limit) // an entity may have spelt one
}

// A layout says how plain text keeps its code.
type layout struct {
	codeBlocks bool
	aroundCode string // is put on both sides of code within a line
}

func plainText(markdown string, keep layout) string {
	source := []byte(markdown)
	var out strings.Builder
	walk(source, func(node ast.Node, entering bool) ast.WalkStatus {
		if entering {
			out.WriteString(keep.textOf(node, source))
		} else if isBlock(node) {
			out.WriteByte('\n')
		}
		return ast.WalkContinue
	})
	return out.String()
}

// textOf returns a node's own text, without that of its children.
func (keep layout) textOf(node ast.Node, source []byte) string {
	switch n := node.(type) {
	case *ast.Text:
		if endsLine(n) {
			return n.Value.Value(source) + "\n"
		}
		return n.Value.Value(source)
	case *ast.CodeSpan:
		return keep.aroundCode + n.Value.Value(source) + keep.aroundCode
	case *ast.AutoLink:
		return n.Label.Value(source)
	case *ast.RawHTML:
		return WithoutTags(string(n.Value.Bytes(source)))
	case *ast.HTMLBlock:
		if keep.codeBlocks || !isPreformatted(n) {
			return WithoutTags(string(n.Value.Bytes(source)))
		}
	case *ast.CodeBlock:
		if keep.codeBlocks {
			return string(n.Value.Bytes(source))
		}
	}
	return ""
}

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

// walk parses Markdown, and visits each node on the way in and on the way out.
func walk(source []byte, visit func(node ast.Node, entering bool) ast.WalkStatus) {
	walkFrom(markdownParser().Parse(source), visit)
}

func walkFrom(root ast.Node, visit func(node ast.Node, entering bool) ast.WalkStatus) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		return visit(node, entering), nil
	})
}

func isBlock(node ast.Node) bool {
	_, ok := node.(ast.BlockNode)
	return ok
}

func endsLine(text *ast.Text) bool { return text.SoftLineBreak() || text.HardLineBreak() }
