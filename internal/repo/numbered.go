package repo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ParseNumbered reads an issue or pull request as OWNER/REPO#N or HOST/OWNER/REPO#N.
func ParseNumbered(s, defaultHost string) (Name, int, error) {
	before, after, _ := strings.Cut(s, "#")
	name, err := Parse(before, defaultHost)
	number := ParseNumber(after)
	if err != nil || number == 0 {
		return Name{}, 0, fmt.Errorf("%q is not OWNER/REPO#NUMBER", s)
	}
	return name, number, nil
}

// ParseNumber reads the number of an issue or pull request, or returns 0.
func ParseNumber(s string) int {
	number, err := strconv.ParseUint(s, 10, 31) // GraphQL's Int holds no more
	if err != nil {
		return 0
	}
	return int(number)
}

// NumberInLink returns the number of the issue or pull request that a link leads to or into, or 0.
// That includes a repository's link with #N after it.
func NumberInLink(link string) int {
	u, isURL := ParseURL(strings.TrimSpace(link))
	if !isURL {
		return 0
	}
	path := segments(u.Path)
	if len(path) > 2 && path[0] == "repos" { // the API's address for it
		path = path[1:]
	}
	switch {
	case len(path) == 2:
		return ParseNumber(u.Fragment)
	case len(path) > 3 && slices.Contains([]string{"issues", "pull", "pulls"}, path[2]):
		return ParseNumber(path[3])
	}
	return 0
}
