// Package wordlist looks words up in a list that has spaces between its words, such as "cd pushd ssh".
// Unlike a map, such a list costs nothing when the hook starts.
package wordlist

import (
	"slices"
	"strings"
)

// OneOf reports whether word is in list.
func OneOf(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return true
		}
	}
	return false
}

// AnyOf reports whether one of the words is in list.
func AnyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return OneOf(word, list) })
}
