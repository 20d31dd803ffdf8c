package shell

import (
	"slices"
	"strings"
)

// A Word is one argument after expansion. Patterns such as *.go are left as they are.
type Word struct {
	Text string
	// Source is how it was typed. Words that one typed word split into share it,
	// and it is empty for one that xargs or the like made.
	Source string
	// At is where it was typed. It is nowhere for each of several words that were typed as one.
	At Span
	Origin
}

// An Origin says what went into a word, through any variables.
type Origin struct {
	Backticks bool      // a `substitution`
	Variables []string  // whose values it holds
	Captures  []*Stream // whose text it holds
}

// Enough for any real word, and it keeps a=$a$a from doubling the lists.
const maxOrigins = 32

func (o *Origin) add(other Origin) {
	o.Backticks = o.Backticks || other.Backticks
	o.Variables, o.Captures = union(o.Variables, other.Variables), union(o.Captures, other.Captures)
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if len(a) < maxOrigins && !slices.Contains(a, item) {
			a = append(slices.Clip(a), item)
		}
	}
	return a
}

// Known reports whether the whole of the word's text is known.
func (w Word) Known() bool { return !strings.Contains(w.Text, Unknown) }

// With returns the word with other text and the same origin.
func (w Word) With(text string) Word { return Word{Text: text, Origin: w.Origin} }

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

func joined(words []Word) Word {
	all := Word{Text: strings.Join(Texts(words), " ")}
	for _, word := range words {
		all.add(word.Origin)
	}
	if len(words) > 0 {
		all.At = words[0].At.through(words[len(words)-1].At)
	}
	return all
}
