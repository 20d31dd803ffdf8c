// Package programs reads what a command would do from its arguments, as each program itself reads them:
// which files it changes, prints or sends, and which requests it makes.
//
// It holds the knowledge of programs' flags, and no opinion. Whether any of that is allowed is for
// the rules to say. A program that is not known here does nothing, as far as they can tell.
package programs

import (
	"slices"
	"strings"
)

// oneOf reports whether word is in a list that has spaces between its words.
func oneOf(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return true
		}
	}
	return false
}

// anyOf reports whether one of the words is in such a list.
func anyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}
