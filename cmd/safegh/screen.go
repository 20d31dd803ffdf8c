package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/safegh/safegh/internal/printable"
)

// A screen lays text out as gh does: aligned and coloured at a terminal, and plain with tabs when piped.
// NO_COLOR and GH_FORCE_TTY work as they do in gh.
type screen struct{ aligned, coloured bool }

func newScreen() screen {
	t := term.FromEnv()
	return screen{t.IsTerminalOutput(), t.IsColorEnabled()}
}

// A colour is an SGR parameter.
type colour int

const (
	plain  colour = 0
	bold   colour = 1
	dim    colour = 2
	red    colour = 31
	green  colour = 32
	yellow colour = 33
	cyan   colour = 36
)

// A cell is text of any origin. It is made printable when it is laid out.
type cell struct {
	text   string
	colour colour
}

func (s screen) paint(c colour, text string) string {
	if !s.coloured || c == plain || text == "" {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", c, text)
}

// table returns one line for each row.
func (s screen) table(rows [][]cell) []string {
	const maxPadding = 50 // so that one long cell does not push every row wide
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i].text = printable.Line(row[i].text)
			if width := utf8.RuneCountInString(row[i].text); width <= maxPadding {
				widths[i] = max(widths[i], width)
			}
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, c := range row {
			gap := "\t"
			if s.aligned {
				gap = strings.Repeat(" ", max(widths[i]-utf8.RuneCountInString(c.text), 0)+2)
			}
			lines[n] += s.paint(c.colour, c.text) + gap
		}
		lines[n] = strings.TrimRight(lines[n], " \t")
	}
	return lines
}

// counted words a number of things.
func counted(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
