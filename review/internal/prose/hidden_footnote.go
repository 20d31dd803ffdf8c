package prose

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/safegh/safegh/internal/lazy"
)

// footnotePattern matches "[^1]", which is a footnote's definition if it opens a line and a colon follows.
var footnotePattern = lazy.Regexp(`\[\^(?P<label>[^\s\[\]]+)\]`)

// cutFootnotes cuts the footnotes that nothing refers to. To the parser they are lines of a paragraph.
func (c *cutter) cutFootnotes() {
	if !strings.Contains(c.markdown, "[^") {
		return
	}
	mentions := map[string]int{}
	for _, mention := range FindAll(footnotePattern(), c.markdown) {
		mentions[Fold(mention.Group("label"))]++
	}
	for _, paragraph := range c.paragraphs {
		c.cutFootnotesOf(paragraph, mentions)
	}
}

func (c *cutter) cutFootnotesOf(paragraph *ast.Paragraph, mentions map[string]int) {
	inUnused := false
	for _, line := range paragraph.Source() {
		words := strings.TrimSpace(line.Str(c.source))
		if mention, found := Find(footnotePattern(), words); found {
			label := mention.Group("label")
			if strings.HasPrefix(words, "[^"+label+"]:") {
				inUnused = mentions[Fold(label)] == 1
			}
		}
		if inUnused {
			c.add(line.Start, line.Stop, otherMarkup)
		}
	}
}
