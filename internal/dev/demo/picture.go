package main

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
)

// The terminal's width in characters, and the picture's measures in pixels.
const (
	columns    = 116
	fontSize   = 13
	cellWidth  = 8 // a little over that of the usual monospaced fonts
	lineHeight = 18
	margin     = 20
)

// The codes that set a terminal's style, without their frame.
const (
	plain  = "0"
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

// attributes draws each style in SVG.
var attributes = map[string]string{
	plain:  "",
	bold:   ` font-weight="bold" fill="#ffffff"`,
	dim:    ` fill="#9198a1"`,
	red:    ` fill="#ff7b72"`,
	green:  ` fill="#56d364"`,
	yellow: ` fill="#e3b341"`,
	cyan:   ` fill="#56d4dd"`,
}

var (
	styleCode = regexp.MustCompile(`\x1b\[(?P<style>[\d;]*)m`)
	// A token is a style code or one character.
	token     = regexp.MustCompile(styleCode.String() + `|(?s:.)`)
	clockTime = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`)
	randomID  = regexp.MustCompile(`[A-Z2-7]{8,12}`)
)

// drawMorning plays the overnight story in dir, and returns the steps at a terminal as SVG.
func drawMorning(dir string) (string, error) {
	var screens []string
	err := overnight.play(dir, func(_ int, s scene) {
		if s.atTerminal {
			prompt := styled(dim, "# "+s.title) + "\n" + styled(green, "$ ") + styled(bold, s.command)
			screens = append(screens, prompt+"\n"+s.output)
		}
	})
	if err != nil {
		return "", err
	}
	lines, err := layOut(steady(strings.Join(screens, "\n")))
	if err != nil {
		return "", err
	}
	return draw(lines), nil
}

func styled(style, text string) string { return "\x1b[" + style + "m" + text + "\x1b[" + plain + "m" }

// steady replaces the times and the random IDs with ones of the same width that every run shares.
func steady(text string) string {
	const letters = "K7QW2M4DXH5ZRB3TG6NVAJ2PF4YCE7LS"
	var met []string
	text = randomID.ReplaceAllStringFunc(text, func(id string) string {
		if !slices.Contains(met, id) {
			met = append(met, id)
		}
		start := 7 * slices.Index(met, id)
		return strings.Repeat(letters, len(met)+1)[start : start+len(id)]
	})
	return clockTime.ReplaceAllString(text, "2026-01-31 03:12:40")
}

// A span is text in one style.
type span struct{ style, text string }

type line []span

func (l line) add(style, text string) line {
	if last := len(l) - 1; last >= 0 && l[last].style == style {
		l[last].text += text
		return l
	}
	return append(l, span{style: style, text: text})
}

// layOut breaks text, which ends in a newline, into lines as a terminal does.
func layOut(text string) ([]line, error) {
	var lines []line
	var current line
	style, column := plain, 0
	for _, match := range token.FindAllStringSubmatch(text, -1) {
		switch character := match[0]; {
		case styleCode.MatchString(character):
			style = match[token.SubexpIndex("style")]
			if _, known := attributes[style]; !known {
				return nil, fmt.Errorf("the picture has no way to draw the style %q", style)
			}
		case character == "\n":
			lines = append(lines, current)
			current, column = nil, 0
		case character < " ":
			return nil, fmt.Errorf("the picture has no way to draw the character %q", character)
		case column == columns:
			lines = append(lines, current)
			current, column = line{}.add(style, character), 1
		default:
			current = current.add(style, character)
			column++
		}
	}
	return lines, nil
}

// frame takes the width, the height, the font's size and the lines.
const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d">
<title>The morning after: safegh log --summary, inbox and undo</title>
<desc>Drawn by make picture from real output. The times, the IDs and the folder are stand-ins.</desc>
<style>text { white-space: pre }</style>
<rect width="%[1]d" height="%[2]d" rx="8" fill="#161b22"/>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="%[3]d" fill="#d1d7e0" xml:space="preserve">
%[4]s</g>
</svg>
`

func draw(lines []line) string {
	var body strings.Builder
	for i, spans := range lines {
		fmt.Fprintf(&body, `<text x="%d" y="%d">`, margin, margin+fontSize+i*lineHeight)
		for _, s := range spans {
			fmt.Fprintf(&body, "<tspan%s>%s</tspan>", attributes[s.style], html.EscapeString(s.text))
		}
		body.WriteString("</text>\n")
	}
	return fmt.Sprintf(frame, 2*margin+columns*cellWidth, 2*margin+len(lines)*lineHeight, fontSize, &body)
}
