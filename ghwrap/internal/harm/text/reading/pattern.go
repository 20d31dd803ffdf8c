package reading

import (
	"iter"
	"regexp"
)

// A match is one place where a pattern fits a text.
type match struct {
	pattern *regexp.Regexp
	text    string
	at      []int
}

func matches(pattern *regexp.Regexp, text string) iter.Seq[match] {
	return func(yield func(match) bool) {
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if !yield(match{pattern: pattern, text: text, at: at}) {
				return
			}
		}
	}
}

func (m match) start() int     { return m.at[0] }
func (m match) end() int       { return m.at[1] }
func (m match) before() string { return m.text[:m.start()] }
func (m match) after() string  { return m.text[m.end():] }

// group returns what a named group took, or "".
func (m match) group(name string) string {
	i := 2 * m.pattern.SubexpIndex(name)
	if m.at[i] < 0 {
		return ""
	}
	return m.text[m.at[i]:m.at[i+1]]
}
