package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// The kinds of text that the page hides, as a note names them.
const (
	htmlComments        = "HTML comments"
	invisibleCharacters = "invisible characters"
	otherMarkup         = "text inside markup"
)

// Shown returns Markdown without what the page hides, and names the kinds of
// text that it left out, as in "HTML comments, invisible characters". That is "" if there were none.
func Shown(markdown string) (shown, leftOut string) {
	var (
		kept   strings.Builder
		kinds  []string
		copied int // how much of the source has been dealt with
	)
	// Markup goes first, since the page reads it with the invisible characters in place.
	for _, c := range hiddenMarkup(markdown) {
		if c.start >= copied {
			kept.WriteString(markdown[copied:c.start])
			kinds = append(kinds, c.kind)
		}
		copied = max(copied, c.stop)
	}
	kept.WriteString(markdown[copied:])
	shown = withoutInvisible(kept.String())
	if shown != kept.String() {
		kinds = append(kinds, invisibleCharacters)
	}
	slices.Sort(kinds)
	return shown, strings.Join(slices.Compact(kinds), ", ")
}

// A cut is a part of the source that the page hides.
type cut struct {
	start, stop int
	kind        string
}

// A cutter gathers the cuts of one text.
type cutter struct {
	markdown    string
	source      []byte
	cuts        []cut
	commentEnd  int // of the last HTML comment, which may lie beyond its block
	definitions []*ast.LinkReferenceDefinition
	paragraphs  []*ast.Paragraph
	usedLabels  map[string]bool // folded
}

// hiddenMarkup returns the cuts by where they start. They may overlap.
func hiddenMarkup(markdown string) []cut {
	if !strings.ContainsAny(markdown, "<[&|") && !hasFence(markdown) {
		return nil // which saves parsing most comments
	}
	c := &cutter{markdown: markdown, source: []byte(markdown), usedLabels: map[string]bool{}}
	walk(c.source, func(node ast.Node, entering bool) ast.WalkStatus {
		if entering {
			c.visit(node)
		}
		return ast.WalkContinue
	})
	for _, definition := range c.definitions {
		c.cutDefinition(definition)
	}
	c.cutFootnotes()
	slices.SortStableFunc(c.cuts, func(a, b cut) int { return cmp.Compare(a.start, b.start) })
	return c.cuts
}

func hasFence(s string) bool { return strings.Contains(s, "```") || strings.Contains(s, "~~~") }

func (c *cutter) add(start, stop int, kind string) {
	if 0 <= start && start < stop {
		c.cuts = append(c.cuts, cut{start: start, stop: min(stop, len(c.markdown)), kind: kind})
	}
}

func (c *cutter) visit(node ast.Node) {
	switch n := node.(type) {
	case *ast.RawHTML:
		c.cutHTML(extent(n.Value))
	case *ast.HTMLBlock:
		if lines := n.Value.Segments(); len(lines) > 0 {
			c.cutHTML(lines[0].Start, lines[len(lines)-1].Stop)
		}
	case *ast.Text:
		c.cutEntities(extent(n.Value))
	case *ast.CodeBlock:
		c.cutAfterLanguage(n.Info)
	case *ast.Link:
		c.cutLink(n.Reference, n.Title)
		if c.hasNoLabel(n) {
			c.cutValue(n.Destination)
		}
	case *ast.Image:
		c.cutLink(n.Reference, n.Title)
		c.cutDescription(n)
	case *ast.Paragraph:
		c.cutExtraCells(n)
		c.paragraphs = append(c.paragraphs, n)
	case *ast.LinkReferenceDefinition:
		c.definitions = append(c.definitions, n)
	}
}

// extent returns where a value lies in the source, with the marks of a quote or a list between its lines.
func extent(value text.Value) (start, stop int) {
	if value.IsOwned() || value.IsEmpty() {
		return 0, 0
	}
	parts := value.Indices()
	return parts[0].Start, parts[len(parts)-1].Stop
}

func (c *cutter) cutValue(value text.Value) {
	start, stop := extent(value)
	c.add(start, stop, otherMarkup)
}

// cutAfterLanguage cuts the rest of the line that opens a block of code.
func (c *cutter) cutAfterLanguage(info text.Value) {
	start, stop := extent(info)
	if space := strings.IndexAny(c.markdown[start:stop], " \t"); space >= 0 {
		c.add(start+space, stop, otherMarkup)
	}
}

// cutLink cuts a link's title, and notes which definition it uses.
func (c *cutter) cutLink(reference *ast.ReferenceLink, title text.Value) {
	if reference != nil {
		c.usedLabels[Fold(reference.Value.Str(c.source))] = true
	}
	c.cutValue(title)
}

func (c *cutter) hasNoLabel(link *ast.Link) bool {
	for node := link.FirstChild(); node != nil; node = node.NextSibling() {
		if words := wordsIn(node); words == nil || Fold(words.Str(c.source)) != "" {
			return false
		}
	}
	return true
}

// cutDescription cuts the text that stands in for an image, unless it is as short as a badge's.
func (c *cutter) cutDescription(image *ast.Image) {
	var words []text.Value
	var all strings.Builder
	for node := image.FirstChild(); node != nil; node = node.NextSibling() {
		walkFrom(node, func(inner ast.Node, entering bool) ast.WalkStatus {
			if value := wordsIn(inner); entering && value != nil {
				words = append(words, value)
				all.WriteString(value.Str(c.source))
			}
			if _, isImage := inner.(*ast.Image); isImage { // it has a visit of its own
				return ast.WalkSkipChildren
			}
			return ast.WalkContinue
		})
	}
	if !isLabel(all.String()) {
		for _, value := range words {
			c.cutValue(value)
		}
	}
}

func wordsIn(node ast.Node) text.Value {
	switch n := node.(type) {
	case *ast.Text:
		return n.Value
	case *ast.CodeSpan:
		return n.Value
	}
	return nil
}

// cutDefinition cuts a definition that no link uses, such as "[//]: # (a remark)".
// Of two for one label, links use the first.
func (c *cutter) cutDefinition(definition *ast.LinkReferenceDefinition) {
	label := Fold(definition.Label.Str(c.source))
	if c.usedLabels[label] {
		delete(c.usedLabels, label)
		return
	}
	_, labelEnd := extent(definition.Label)
	_, destinationEnd := extent(definition.Destination)
	_, titleEnd := extent(definition.Title)
	stop := max(labelEnd, destinationEnd, titleEnd)
	restOfLine, _, _ := strings.Cut(c.markdown[stop:], "\n")
	c.add(definition.Pos(), stop+len(restOfLine), otherMarkup)
}

// isLabel reports whether a text is too short to be more than a name, such as "P1 Badge".
func isLabel(s string) bool {
	const maxWords, maxBytes = 2, 24
	return len(s) <= maxBytes && len(strings.Fields(s)) <= maxWords
}
