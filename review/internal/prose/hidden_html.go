package prose

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type markupPatterns struct{ opening, attribute, entity *regexp.Regexp }

var markupPattern = sync.OnceValue(func() markupPatterns {
	const (
		comment     = `<!--`
		instruction = `<[!?][^>]*>?` // a browser takes <?…> and <!…> for comments
		quoted      = `=\s*(?:"[^"]*|'[^']*)['"]?`
		tag         = `</?[a-z][^\s/>]*(?P<attributes>(?:` + quoted + `|[^>])*)>?` // one that is not closed takes the rest
		value       = `"[^"]*"|'[^']*'|[^\s>]*`
	)
	return markupPatterns{
		opening:   regexp.MustCompile(`(?i)` + comment + `|` + instruction + `|` + tag),
		attribute: regexp.MustCompile(`\s*(?P<name>[^\s/=>]+)(?:\s*=\s*(?P<value>` + value + `))?`),
		entity:    regexp.MustCompile(`&#?\w+;`),
	}
})

var (
	addressAttributes = []string{"href", "src", "srcset"}
	layoutAttributes  = []string{
		"align", "alt", "border", "class", "colspan", "dir", "height", "id", "lang", "media", "name", "open", "rel",
		"rowspan", "start", "target", "type", "valign", "width",
	}
)

// cutHTML cuts the comments, and the text inside the tags, of the HTML that lies from start to stop.
func (c *cutter) cutHTML(start, stop int) {
	pattern := markupPattern().opening
	c.cutEntities(start, stop)
	for at := max(start, c.commentEnd); at < stop; {
		found := pattern.FindStringSubmatchIndex(c.markdown[at:stop])
		if found == nil {
			return
		}
		from, to := at+found[0], at+found[1]
		attributes := found[2*pattern.SubexpIndex("attributes"):]
		switch {
		case attributes[0] >= 0:
			c.cutAttributes(at+attributes[0], at+attributes[1])
		case c.markdown[from:to] == "<!--":
			to = endOfComment(c.markdown, from)
			c.commentEnd = to
			c.add(from, to, htmlComments)
		default:
			c.add(from, to, htmlComments)
		}
		at = to
	}
}

// endOfComment returns where the comment that opens at start ends. One that is never closed hides all the rest.
func endOfComment(markdown string, start int) int {
	_, after, _ := strings.Cut(markdown[start+len("<!"):], "-->") // "<!-->" is a whole comment
	return len(markdown) - len(after)
}

// cutAttributes keeps a tag's addresses and its layout.
func (c *cutter) cutAttributes(start, stop int) {
	pattern := markupPattern().attribute
	for _, found := range pattern.FindAllStringIndex(c.markdown[start:stop], -1) {
		from, to := start+found[0], start+found[1]
		attribute, _ := Find(pattern, c.markdown[from:to])
		name, value := strings.ToLower(attribute.Group("name")), attribute.Group("value")
		isAddress := slices.Contains(addressAttributes, name) && len(strings.Fields(value)) == 1
		isLayout := slices.Contains(layoutAttributes, name) && isLabel(value)
		if !isAddress && !isLayout {
			c.add(from, to, otherMarkup)
		}
	}
}

// cutEntities cuts the invisible characters that are spelt out, as in "&#8203;".
func (c *cutter) cutEntities(start, stop int) {
	for _, found := range markupPattern().entity.FindAllStringIndex(c.markdown[start:stop], -1) {
		from, to := start+found[0], start+found[1]
		character := html.UnescapeString(c.markdown[from:to])
		mayShapeText := strings.ContainsAny(character, string([]rune{joiner, nonJoiner, emojiStyle}))
		if !mayShapeText && withoutInvisible(character) == "" {
			c.add(from, to, invisibleCharacters)
		}
	}
}
