package handoff

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// A line is one of a Markdown text. People lay fields out by the line, whatever
// paragraphs that makes, so the parser is asked only what is code.
type line struct {
	number int
	raw    string // without quote marks and comments
	text   string // without indentation, list marker and heading marks too
	indent int
	level  int // of a heading
	listed bool
	code   bool
	rule   bool // a thematic break
}

func (l line) blank() bool { return strings.TrimSpace(l.raw) == "" }

// cells returns those of a table row, or nil.
func (l line) cells() []string {
	if l.code || l.listed || l.level > 0 || !strings.Contains(l.text, "|") {
		return nil
	}
	row := strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(l.text, `\|`, "\x00"), "|"), "|")
	cells := strings.Split(row, "|")
	for i, cell := range cells {
		cells[i] = syntax().lineBreak.ReplaceAllString(strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|"), "\n")
	}
	return cells
}

type patterns struct {
	quote, marker, heading, underline, rule, comment, lineBreak *regexp.Regexp
	title, label, otherLabel                                    *regexp.Regexp
}

// The patterns wait for their first use, since the hook shares this program's start.
var (
	compileOnce sync.Once
	compiled    *patterns
)

func syntax() *patterns {
	compileOnce.Do(compile)
	return compiled
}

func compile() {
	compiled = &patterns{
		quote:     regexp.MustCompile(`^(?: {0,3}> ?)+`),
		marker:    regexp.MustCompile(`^(?:[-*+•–]|\d{1,3}[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?`),
		heading:   regexp.MustCompile(`^(?P<marks>#\s|#{2,6})\s*(?P<text>.*?)(?:\s+#+)?$`),
		underline: regexp.MustCompile(`^(?:=+|--+)$`),
		rule:      regexp.MustCompile(`^(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,})$`),
		comment:   regexp.MustCompile(`<!--.*?-->`),
		lineBreak: regexp.MustCompile(`(?i)\s*<br\s*/?>\s*`),
		title:     titlePattern(),
		label:     labelPattern(),
		// One that is no field's, such as "**Notes:**".
		otherLabel: regexp.MustCompile(`^[*_]*\pL[\pL ]{0,24}[*_]*:[*_]*(?:\s|$)`),
	}
}

func readLines(markdown string) []line {
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(markdown)
	markdown, code := findCode(markdown)
	var lines []line
	offset := 0
	for raw := range strings.Lines(markdown) {
		l := line{number: len(lines) + 1, code: code[offset+len(raw)-1]}
		offset += len(raw)
		l.raw = syntax().quote.ReplaceAllString(raw, "")
		if !l.code {
			l.raw = syntax().comment.ReplaceAllString(l.raw, "")
		}
		l.text = strings.TrimSpace(l.raw)
		margin, _, _ := strings.Cut(l.raw, l.text)
		l.indent = len(margin) + 3*strings.Count(margin, "\t")
		l.raw = strings.Repeat(" ", l.indent) + l.text
		switch heading := syntax().heading.FindStringSubmatch(l.text); {
		case l.code:
		case heading != nil:
			l.level = strings.Count(heading[syntax().heading.SubexpIndex("marks")], "#")
			l.text = heading[syntax().heading.SubexpIndex("text")]
		case syntax().underline.MatchString(l.text) && endsWithTitle(lines):
			lines[len(lines)-1].level = 1 + strings.Count(l.text[:1], "-")
			l.raw, l.text = "", ""
		case syntax().rule.MatchString(l.text):
			l.rule = true
		default:
			marker := syntax().marker.FindString(l.text)
			l.listed, l.text = marker != "", l.text[len(marker):]
		}
		lines = append(lines, l)
	}
	return lines
}

// endsWithTitle tells a line that is being underlined from the last of a field before a rule.
func endsWithTitle(lines []line) bool {
	n := len(lines)
	if n == 0 {
		return false
	}
	last := lines[n-1]
	markedUp := last.listed || last.code || last.rule || last.level > 0
	if markedUp || last.blank() {
		return false
	}
	field, value := readLabel(last.text)
	standsAlone := n == 1 || lines[n-2].blank()
	couldBeHeading := value == "" && (field != none || standsAlone)
	return couldBeHeading || isTitle(last.text)
}

// findCode marks the bytes that are in code blocks, and blanks comments of several lines.
func findCode(markdown string) (shown string, code []bool) {
	source, code := []byte(markdown), make([]bool, len(markdown))
	blanked := []byte(markdown)
	_ = ast.Walk(parser.New().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *ast.CodeBlock:
			for _, s := range n.Value.Segments() {
				// What is merely indented is more often a field than code, unless it is a heading.
				if n.CodeBlockKind == ast.CodeBlockKindFenced || strings.HasPrefix(markdown[s.Start:], "#") {
					code[s.Stop-1] = true
				}
			}
		case *ast.HTMLBlock:
			open := n.HTMLBlockKind == ast.HTMLBlockKind2
			for _, s := range n.Value.Segments() {
				for i := s.Start; open && i < s.Stop && source[i] != '\n'; i++ {
					blanked[i], open = ' ', !strings.HasSuffix(markdown[:i+1], "-->")
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return string(blanked), code
}
