package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A source is the text that the nodes at hand were parsed from.
type source struct {
	text   string
	isLine bool
	// typed is where nested text stands in the text around it, quotes and all, if it was typed there.
	typed Span
}

// A Span is a stretch of the line, or of text nested in it. The zero value is nowhere.
type Span struct {
	in         *source
	start, end int
}

func (s *source) between(from, to syntax.Pos) Span {
	start, end := int(from.Offset()), int(to.Offset())
	if start > end || end > len(s.text) {
		return Span{}
	}
	return Span{in: s, start: start, end: end}
}

func (s *source) span(node syntax.Node) Span { return s.between(node.Pos(), node.End()) }

func (s *source) of(node syntax.Node) string { return s.span(node).Text() }

// Text returns what is typed there.
func (s Span) Text() string {
	if s.in == nil {
		return ""
	}
	return s.in.text[s.start:s.end]
}

// through returns the span from the start of s to the end of last.
func (s Span) through(last Span) Span {
	if s.in != last.in || last.start < s.start {
		return Span{}
	}
	return Span{in: s.in, start: s.start, end: last.end}
}

// outward finds a span of nested text in the text around it. Quoting and variables move it, so it
// is found by counting: if its text occurs equally often in both, the occurrences match in order.
func (s Span) outward() Span {
	text, typed := s.Text(), s.in.typed
	if text == "" || strings.Count(s.in.text, text) != strings.Count(typed.Text(), text) {
		return Span{}
	}
	earlier := strings.Count(s.in.text[:s.start], text)
	pieces := strings.SplitAfterN(typed.Text(), text, earlier+2)
	end := typed.start + len(strings.Join(pieces[:earlier+1], ""))
	return Span{in: typed.in, start: end - len(text), end: end}
}

// An Edit puts other text in the place of a span. The zero value is an edit that cannot be made exactly.
type Edit struct {
	At   Span
	Text string
}

// Replace returns the edit that puts text, which is shell code, in the span's place.
func (s Span) Replace(text string) Edit { return Edit{At: s, Text: text} }

// Drop returns the edit that removes the span, with the blanks and continued lines before it.
func (s Span) Drop() Edit {
	if s.in == nil {
		return Edit{}
	}
	before := strings.TrimRight(s.in.text[:s.start], " \t")
	if continued, ok := strings.CutSuffix(before, "\\\n"); ok {
		before = strings.TrimRight(continued, " \t")
	}
	blankIsEscaped := strings.HasSuffix(before, `\`)
	redirectionFollows := strings.IndexAny(s.in.text[s.end:], "<>") == 0 // which would take a number before it for its own
	if !blankIsEscaped && !redirectionFollows {
		s.start = len(before)
	}
	return Edit{At: s}
}

// literal returns the word's place, unless it is computed there, and so may be another word the next time.
func (w Word) literal() Span {
	if strings.ContainsAny(w.At.Text(), "$`") {
		return Span{}
	}
	return w.At
}

// Replace returns the edit that puts text, which is shell code, in the place of a word that is spelled out.
func (w Word) Replace(text string) Edit { return w.literal().Replace(text) }

// Drop returns the edit that removes a word that is spelled out.
func (w Word) Drop() Edit { return w.literal().Drop() }

// ReplacePrefix returns the edit that changes how a word begins, and leaves the rest of it as typed.
func (w Word) ReplacePrefix(prefix, text string) Edit {
	at := w.At
	isQuoted := strings.IndexAny(at.Text(), `'"`) == 0
	if isQuoted && !strings.Contains(text, " ") {
		at.start++
	}
	if !strings.HasPrefix(at.Text(), prefix) {
		return Edit{}
	}
	at.end = at.start + len(prefix)
	return at.Replace(text)
}

// inLine returns the same edit as one of the line itself.
func (e Edit) inLine() (Edit, bool) {
	for e.At.in != nil && !e.At.in.isLine {
		if strings.ContainsAny(e.Text, "'\"$`\\") { // the quoting around it would read these first
			return Edit{}, false
		}
		e.At = e.At.outward()
	}
	return e, e.At.in != nil
}

// Apply makes edits that come from one walk of line, and keeps every other byte. An edit that is
// given twice is made once. It reports false if one cannot be made exactly, or if two disagree.
func Apply(line string, edits []Edit) (edited string, ok bool) {
	placed := make([]Edit, len(edits))
	for i, edit := range edits {
		if placed[i], ok = edit.inLine(); !ok {
			return "", false
		}
	}
	slices.SortFunc(placed, func(a, b Edit) int { return cmp.Compare(a.At.start, b.At.start) })
	var out strings.Builder
	done := 0
	for _, edit := range slices.Compact(placed) {
		if edit.At.start < done {
			return "", false
		}
		out.WriteString(line[done:edit.At.start])
		out.WriteString(edit.Text)
		done = edit.At.end
	}
	return out.String() + line[done:], true
}
