// Package reading finds what GitHub would act on in a text, and what the text would give away:
// mentions, closing keywords, the names of repositories and a folder. It does no I/O.
//
// Markdown goes through [Render] first, so that code is not taken for prose.
package reading

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/safegh/safegh/internal/lazy"
)

// Prose is the part of a text in which GitHub looks for mentions and closing keywords.
// A text that is not Markdown, such as a commit message, is prose as it stands.
type Prose string

// What stands in prose for the markup.
const (
	seam     = "\u2060" // the edge of a style, which parts a mention and not a sentence
	gap      = "\ufffc" // code or a picture
	blockEnd = "\n\n"
)

// maxMarkdown is the size of the longest text that is rendered, in bytes. GitHub takes no longer comment.
const maxMarkdown = 256 << 10

// maxOpeners is how many backticks and opening brackets it may have, since the parser searches anew from each.
const maxOpeners = 10_000

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

// Render returns the prose of Markdown. A link stands as its address, since GitHub reads nothing in its label.
func Render(markdown string) (Prose, error) {
	if len(markdown) > maxMarkdown {
		return "", fmt.Errorf("it is longer than %d KiB", maxMarkdown>>10)
	}
	if strings.Count(markdown, "`")+strings.Count(markdown, "[") > maxOpeners {
		return "", fmt.Errorf("it has more than %d backticks and brackets", maxOpeners)
	}
	page := &page{source: []byte(markdown)}
	err := ast.Walk(markdownParser().Parse(page.source), page.visit)
	return Prose(page.prose.String()), err
}

// A page collects prose.
type page struct {
	source []byte
	prose  strings.Builder
	// verbatim counts the open HTML elements whose text is not prose.
	verbatim int
}

func (p *page) add(text string) {
	if p.verbatim == 0 {
		p.prose.WriteString(text)
	}
}

func (p *page) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		p.leave(node)
		return ast.WalkContinue, nil
	}
	switch n := node.(type) {
	case *ast.Text:
		p.add(n.Value.Value(p.source))
		if n.SoftLineBreak() || n.HardLineBreak() {
			p.add("\n")
		}
	case *ast.Emphasis, *ast.Strong:
		p.add(seam)
	case *ast.RawHTML:
		p.addHTML(string(n.Value.Bytes(p.source)))
	case *ast.HTMLBlock:
		p.addHTML(string(n.Value.Bytes(p.source)))
	case *ast.AutoLink:
		p.addLink(n.Destination.Value(p.source))
	case *ast.Link:
		p.addLink(n.Destination.Value(p.source))
		return ast.WalkSkipChildren, nil
	case *ast.CodeSpan, *ast.Image:
		p.add(gap)
		return ast.WalkSkipChildren, nil
	}
	return ast.WalkContinue, nil
}

func (p *page) leave(node ast.Node) {
	switch node.(type) {
	case *ast.Emphasis, *ast.Strong:
		p.add(seam)
	case *ast.Paragraph, *ast.Heading:
		p.verbatim = 0 // an element that was left open ends with its paragraph
		p.add(blockEnd)
	case ast.BlockNode:
		p.add(blockEnd)
	}
}

var webAddress = lazy.Regexp(`(?i)\b(?:https?://|www\.)[^\s<` + gap + `]+`)

func (p *page) addLink(address string) {
	if webAddress().FindString(address) == address {
		p.add(seam + address)
	}
	p.add(gap)
}

var (
	htmlTag      = lazy.Regexp(`(?is)<!--.*?(?:-->|$)|<(?P<closing>/?)(?P<name>[a-z][a-z0-9]*)[^<>]*>`)
	verbatimTags = []string{"a", "code", "pre", "tt"}
	stylingTags  = []string{"b", "i", "em", "strong", "s", "del", "ins", "sub", "sup", "span"}
)

func (p *page) addHTML(source string) {
	done := 0
	for tag := range matches(htmlTag(), source) {
		p.add(html.UnescapeString(source[done:tag.start()]))
		done = tag.end()
		name := strings.ToLower(tag.group("name"))
		switch {
		case slices.Contains(stylingTags, name):
			p.add(seam)
		case !slices.Contains(verbatimTags, name):
			p.add(gap)
		case tag.group("closing") == "":
			p.add(gap)
			p.verbatim++
		default:
			p.verbatim = max(0, p.verbatim-1)
		}
	}
	p.add(html.UnescapeString(source[done:]))
}
