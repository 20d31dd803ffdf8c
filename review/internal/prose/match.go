package prose

import "regexp"

// A Match is one match of a pattern, whose groups are read by name.
type Match struct {
	pattern *regexp.Regexp
	groups  []string
}

// Find returns the first match of pattern in text, if there is one.
func Find(pattern *regexp.Regexp, text string) (Match, bool) {
	groups := pattern.FindStringSubmatch(text)
	return Match{pattern: pattern, groups: groups}, groups != nil
}

// FindAll returns every match of pattern in text.
func FindAll(pattern *regexp.Regexp, text string) []Match {
	var all []Match
	for _, groups := range pattern.FindAllStringSubmatch(text, -1) {
		all = append(all, Match{pattern: pattern, groups: groups})
	}
	return all
}

// Group returns the text of a named group, which is "" if it took no part.
func (m Match) Group(name string) string { return m.groups[m.pattern.SubexpIndex(name)] }
