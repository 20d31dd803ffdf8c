package handoff

import (
	"strings"
)

// A Block is a Resume block as someone wrote it.
type Block struct {
	Path    string
	Line    int
	Heading string
	// Values holds each field's Markdown, which is empty if the field is missing.
	Values [fieldCount]string
}

// Missing lists the fields that are absent or empty.
func (b Block) Missing() []Field {
	var missing []Field
	for field, value := range b.Values {
		if value == "" {
			missing = append(missing, Field(field))
		}
	}
	return missing
}

func parse(markdown string) []Block {
	var blocks []Block
	lines := readLines(markdown)
	for i, title := range lines {
		if !startsBlock(title) {
			continue
		}
		b := Block{Line: title.number, Heading: title.text}
		b.read(section(title, lines[i+1:]))
		if isPlainHeading(title) || len(b.Missing()) < int(fieldCount) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// isPlainHeading reports whether a title makes a block even with no field below it: it has no
// suffix, or one with a number, such as a date. "Resume: how it works" is about something else.
func isPlainHeading(title line) bool {
	hasSuffix := strings.ContainsAny(strings.Trim(title.text, ":*_ "), ":(—–-")
	hasNumber := strings.ContainsAny(title.text, "0123456789")
	return title.level > 0 && (!hasSuffix || hasNumber)
}

// startsBlock also takes a bold line for a heading.
func startsBlock(l line) bool {
	bold := !l.code && !l.listed && strings.HasPrefix(l.text, "**") && strings.HasSuffix(l.text, "**")
	return (l.level > 0 || bold) && isTitle(l.text)
}

// section returns the lines under title. A heading that names a field belongs to it at any level.
func section(title line, rest []line) []line {
	for i, l := range rest {
		if startsBlock(l) {
			return rest[:i]
		}
		if l.level > 0 && (l.level <= title.level || title.level == 0) {
			if field, _ := readLabel(l.text); field == none || l.level < title.level {
				return rest[:i]
			}
		}
	}
	return rest
}

// A label is a line that names a field.
type label struct {
	line
	at    int
	field Field
	value string
	row   bool
}

// depth orders labels from the outermost in.
func (l label) depth() int {
	switch {
	case l.level > 0:
		return 0
	case l.listed:
		return l.indent/2*2 + 2
	}
	return l.indent/2*2 + 1
}

func (b *Block) read(lines []line) {
	var values [fieldCount][]string
	labels := findLabels(lines)
	for i, l := range labels {
		end := len(lines)
		if i+1 < len(labels) {
			end = labels[i+1].at
		}
		if value := l.valueWith(lines[min(l.at+1, end):end]); strings.Trim(value, " \n*_") != "" {
			values[l.field] = append(values[l.field], value)
		}
	}
	for field, parts := range values {
		b.Values[field] = strings.Join(parts, "\n")
	}
}

// findLabels leaves out those that are part of a value, as a "Decision:" listed under the open issues is.
func findLabels(lines []line) []label {
	var all []label
	outermost := map[Field]int{}
	for i := range lines {
		for _, l := range labelsAt(lines, i) {
			if depth, seen := outermost[l.field]; !seen || l.depth() < depth {
				outermost[l.field] = l.depth()
			}
			all = append(all, l)
		}
	}
	var labels []label
	for _, l := range all {
		if len(labels) > 0 {
			last := labels[len(labels)-1]
			nested := last.level == 0 && last.field != Task && l.indent >= last.indent+2
			deeper := l.depth() > last.depth() && l.depth() > outermost[l.field]
			if nested || deeper {
				continue
			}
		}
		labels = append(labels, l)
	}
	return labels
}

// labelsAt returns more than one for a table that has a column for each field.
func labelsAt(lines []line, i int) []label {
	l := lines[i]
	if l.code {
		return nil
	}
	cells := l.cells()
	var named []int
	for n, cell := range cells {
		if field, value := readLabel(cell); field != none && value == "" {
			named = append(named, n)
		}
	}
	var labels []label
	for _, n := range named {
		field, _ := readLabel(cells[n])
		switch {
		case len(named) > 1:
			labels = append(labels, label{line: l, at: i, field: field, value: column(lines[i+1:], n), row: true})
		case strings.Trim(strings.Join(cells[:n], ""), "0123456789.") == "": // the rows may be numbered
			labels = append(labels, label{line: l, at: i, field: field, value: strings.Join(cells[n+1:], " "), row: true})
		}
	}
	if labels != nil {
		return labels
	}
	if field, value := readLabel(l.text); field != none {
		return []label{{line: l, at: i, field: field, value: value}}
	}
	return nil
}

// column returns the nth cells of the rows that follow a table's header.
func column(rows []line, n int) string {
	var values []string
	for _, row := range rows {
		cells := row.cells()
		if len(cells) <= n {
			break
		}
		if strings.Trim(cells[n], "-:") != "" {
			values = append(values, cells[n])
		}
	}
	return strings.Join(values, "\n")
}

// valueWith returns the label's value with those of the following lines that continue it.
func (l label) valueWith(following []line) string {
	var kept []line
	filled, gap := l.value != "", false
	for _, next := range following {
		if !next.blank() && !l.continuedBy(next, filled, gap) {
			break
		}
		if gap = next.blank(); l.row && !gap {
			next.raw, next.indent = strings.Join(next.cells()[1:], " "), 0
		}
		kept, filled = append(kept, next), filled || !gap
	}
	margin := 1 << 30
	for _, k := range kept {
		if !k.blank() {
			margin = min(margin, k.indent)
		}
	}
	value := []string{l.value}
	for _, k := range kept {
		value = append(value, k.raw[min(margin, k.indent):])
	}
	return strings.TrimSpace(strings.Join(value, "\n"))
}

// continuedBy is told whether the value has begun, and whether a blank line comes before next.
func (l label) continuedBy(next line, filled, gap bool) bool {
	switch {
	case l.row:
		return len(next.cells()) > 1 && next.cells()[0] == ""
	case next.rule:
		return false
	case next.level > 0:
		return l.level > 0 && next.level > l.level
	case l.level > 0, next.code, next.indent > l.indent, next.listed && !l.listed:
		return true
	case next.listed: // beside the label, so its value only if it has no other
		return l.value == "" && !syntax().otherLabel.MatchString(next.text)
	}
	fence := strings.HasPrefix(next.text, "```") || strings.HasPrefix(next.text, "~~~")
	if fence {
		return true
	}
	endedByGap := gap && (filled || l.listed)
	return !endedByGap && !syntax().otherLabel.MatchString(next.text)
}
