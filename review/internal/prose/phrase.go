package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	phraseWords    = 3 // enough to read as words from the comment
	maxPhraseBytes = 60
)

// Phrases returns short quotations from the text on the page, each once. Runs of words come first.
// Where a script puts no spaces between its words, runs of characters follow.
func (r *Readings) Phrases() iter.Seq[string] {
	return func(yield func(string) bool) {
		words := foldedWords(r.page)
		kinds := []iter.Seq[string]{runsOfWords(words)}
		if slices.ContainsFunc(words, mayBeSeveralWords) {
			kinds = append(kinds, runsOfCharacters(strings.Join(words, " ")))
		}
		given := map[string]bool{"": true}
		for _, runs := range kinds {
			for run := range runs {
				phrase := strings.Trim(run, ` .,:;!?"'()`)
				if len(phrase) > maxPhraseBytes || given[phrase] {
					continue
				}
				given[phrase] = true
				if !yield(phrase) {
					return
				}
			}
		}
	}
}

// mayBeSeveralWords goes by length, so that it holds for any script. In Latin letters, a long word is a name or a URL.
func mayBeSeveralWords(word string) bool {
	isOfOtherScript := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	return len(word) >= maxPhraseBytes/phraseWords && strings.ContainsFunc(word, isOfOtherScript)
}

func runsOfWords(words []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := range words {
			if !yield(strings.Join(words[start:min(start+phraseWords, len(words))], " ")) {
				return
			}
		}
	}
}

// runsOfCharacters returns the longest phrase from each character on. It never parts a letter from its marks.
func runsOfCharacters(text string) iter.Seq[string] {
	startsCharacter := func(offset int) bool {
		r, _ := utf8.DecodeRuneInString(text[offset:])
		return offset == len(text) || (utf8.RuneStart(text[offset]) && !unicode.IsMark(r))
	}
	return func(yield func(string) bool) {
		for start := range text {
			stop := min(start+maxPhraseBytes, len(text))
			for stop > start && !startsCharacter(stop) {
				stop--
			}
			if startsCharacter(start) && !yield(text[start:stop]) {
				return
			}
		}
	}
}
