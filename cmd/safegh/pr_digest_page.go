package main

import (
	"fmt"
	"strings"
)

const (
	digestBytes = 7900 // for the whole of a digest
	digestRows  = 45   // for the lists that share their room
)

// A part is one list of a digest.
type part struct {
	heading string
	total   int
	rows    [][]cell // at most digestRows of them
	rest    string   // the arguments of `safegh pr` that show it whole
	isFirst bool     // it takes its room before the others share theirs
}

func (p *part) add(row func() []cell) {
	p.total++
	if len(p.rows) < digestRows {
		p.rows = append(p.rows, row())
	}
}

// A digestPage fits the parts of a digest into digestBytes.
type digestPage struct {
	screen
	ref     string // the pull request, as a command takes it
	opening []string
}

func (page digestPage) text(parts []part) string {
	opening := strings.Join(page.opening, "\n") + "\n"
	room := digestBytes - len(opening)
	lists := make([][]string, len(parts))
	for i, p := range parts {
		room -= len(page.heading(p)) + len(page.leftOut(p, p.total))
		for _, line := range page.table(p.rows) {
			lists[i] = append(lists[i], "  "+line+"\n")
		}
	}
	shown := shareRoom(parts, lists, room)

	var out strings.Builder
	out.WriteString(opening)
	for i, p := range parts {
		out.WriteString(page.heading(p))
		out.WriteString(strings.Join(lists[i][:shown[i]], ""))
		out.WriteString(page.leftOut(p, p.total-shown[i]))
	}
	return out.String()
}

func (page digestPage) heading(p part) string {
	if p.heading == "" {
		return ""
	}
	return page.paint(bold, p.heading) + "\n"
}

func (page digestPage) leftOut(p part, rows int) string {
	if rows == 0 {
		return ""
	}
	return fmt.Sprintf("  and %d more left out, which this shows: safegh pr %s\n", rows, fmt.Sprintf(p.rest, page.ref))
}

// shareRoom returns how many lines of each list fit. After those that come first,
// the lists take a line each in turn, so that none crowds another out.
func shareRoom(parts []part, lists [][]string, room int) []int {
	shown := make([]int, len(lists))
	takeLine := func(i int) bool {
		if shown[i] == len(lists[i]) || len(lists[i][shown[i]]) > room {
			return false
		}
		room -= len(lists[i][shown[i]])
		shown[i]++
		return true
	}
	for i, p := range parts {
		for more := p.isFirst; more; {
			more = takeLine(i)
		}
	}
	rows := 0
	for range digestRows {
		for i := range lists {
			if rows < digestRows && takeLine(i) {
				rows++
			}
		}
	}
	return shown
}
