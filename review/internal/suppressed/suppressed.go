// Package suppressed reads the findings that Copilot leaves only in a folded section of its review.
//
// GitHub documents no form for these sections, and has used several. A section begins with
// a title, in a <summary> or a heading. In it, a finding is either a bold place and then its text,
//
//	**a.go:7**
//	* The error is dropped.
//
// or a fold of its own, whose summary is followed by a place in backticks. Text that has
// no place is kept as a finding too, and so is a shortfall against the titles' counts.
package suppressed

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/review/internal/prose"
)

// A Finding is one suppressed comment.
type Finding struct {
	Path string // empty if it names none
	Line int
	Body string
}

// In returns the findings in the body of a review.
func In(body string) []Finding {
	// A zero-width space follows each slash of a path, to let it wrap.
	body = strings.ReplaceAll(body, "\u200b", "")
	var r reader
	for _, line := range unfenced(body) {
		r.read(line)
	}
	return r.findings()
}

// A reader takes a review line by line.
type reader struct {
	depth    int    // of <details> in the section, counting its own; 0 outside one
	heading  string // the # marks of the heading that began the section, if one did
	declared int    // findings, by the titles' counts
	drafts   []*draft
	current  *draft // nil between two findings
}

// A draft is a finding whose text is being gathered.
type draft struct {
	path string
	line int
	text []string
}

// read takes from a line each thing that it may hold, in their order.
func (r *reader) read(line string) {
	if r.endsHeadedSection(line) {
		r.depth, r.heading = 0, ""
	}
	line = r.takeTitle(line)
	if r.depth == 0 {
		return
	}
	line = r.takeTags(line)
	if r.isCaption(line) {
		return
	}
	r.takeText(r.takePlace(line))
}

// endsHeadedSection reports whether line is a rule, or a heading at least as high as the section's own.
func (r *reader) endsHeadedSection(line string) bool {
	if r.heading == "" {
		return false
	}
	marks, _, _ := strings.Cut(line, " ")
	isAsHigh := marks != "" && strings.HasPrefix(r.heading, marks)
	return isAsHigh || line == "---"
}

// takeTitle begins a section if line holds a title, and returns the rest of the line.
func (r *reader) takeTitle(line string) string {
	t, ok := parseTitle(line)
	switch {
	case !ok:
		return line
	case r.depth == 0:
		r.depth, r.heading = 1, t.heading
		r.declared += t.count
	case t.heading == "": // a summary within a section is a finding's own, whatever words it has
		return line
	}
	// A heading within a section only divides it, and its findings are counted already.
	r.current = nil
	return t.rest
}

// takeTags follows the folds that line opens and closes, and returns its text.
func (r *reader) takeTags(line string) string {
	// A finding may quote these tags, so they count only at a line's start or end.
	if !strings.HasPrefix(line, "<") && !strings.HasSuffix(line, "</details>") {
		return line
	}
	opened, closed := strings.Count(line, "<details"), strings.Count(line, "</details>")
	if opened > 0 {
		r.current = nil
	}
	r.depth = max(r.depth+opened-closed, 0)
	return strings.TrimSpace(prose.WithoutTags(line))
}

// isCaption reports whether line is what a section says of itself, or one of the review's closing figures.
func (r *reader) isCaption(line string) bool {
	// Within a finding, the same plain words may be a sentence of its own.
	isPreamble := r.current == nil && pattern().preamble.MatchString(line)
	return isPreamble || pattern().caption.MatchString(line)
}

// takePlace gives a finding the place that line starts with, if it does, and returns the rest of the line.
func (r *reader) takePlace(line string) string {
	p, ok := parsePlace(line)
	if !ok {
		return line
	}
	followsItsTitle := p.inBackticks && r.current != nil && r.current.path == ""
	if !followsItsTitle {
		r.begin()
	}
	r.current.path, r.current.line = p.path, p.line
	return p.rest
}

func (r *reader) takeText(line string) {
	text, isItem := strings.CutPrefix(line, "* ")
	if !isItem {
		text, isItem = strings.CutPrefix(line, "- ")
	}
	if text == "" {
		return
	}
	// Under a place, all the items of a list are one finding. With none, each is its own.
	if r.current == nil || (isItem && r.current.path == "") {
		r.begin()
	}
	r.current.text = append(r.current.text, text)
}

func (r *reader) begin() {
	r.current = &draft{}
	r.drafts = append(r.drafts, r.current)
}

func (r *reader) findings() []Finding {
	var all []Finding
	for _, d := range r.drafts {
		if len(d.text) > 0 {
			all = append(all, Finding{Path: d.path, Line: d.line, Body: strings.Join(d.text, " ")})
		}
	}
	if r.declared > len(all) {
		const shortfall = "(safegh could read %d of this review's %d; its page has them all)"
		all = append(all, Finding{Body: fmt.Sprintf(shortfall, len(all), r.declared)})
	}
	return all
}
