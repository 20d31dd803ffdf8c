package shell

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// Braces that make up to this many words are expanded as bash does it. Larger ones become patterns.
	maxExactWords = 1024
	// That is the limit for a line that has already unfolded into maxUnfolded bytes, as a loop around braces does.
	maxExactWordsLate = 32
	maxUnfolded       = 1 << 20
	// What makes more words or bytes than this even as patterns is unlisted.
	maxBraceWords = 1 << 16
	maxBraceBytes = 8 << 20
)

// unlisted stands for the words of braces that are too many to look at. Any of them could be a guarded
// path or flag, so they may be printed and nothing else: see refuseUnlisted.
const unlisted = Unknown + "{...}"

var errUnlisted = limitError{fmt.Errorf("its braces make more than the limit of %d words or %d MB",
	maxBraceWords, maxBraceBytes>>20)}

// refuseUnlisted ends the walk if text holds [unlisted].
func refuseUnlisted(text string) {
	if strings.Contains(text, unlisted) {
		panic(errUnlisted)
	}
}

// onlyPrints reports whether a program does nothing with its words but put them out, or ignore them.
func onlyPrints(name string) bool {
	return slices.Contains([]string{"echo", "printf", ":", "true"}, name)
}

// split is [expand.Fields] at a bounded cost. typedSize is the length of the word as it was typed.
//
// Large braces yield patterns that match every word which they stand for, such as run[1-9][0-9] for
// run{10..99}. The rules take a pattern for all that it matches, so no path is hidden by that.
func (w *walker) split(config *expand.Config, word *syntax.Word, typedSize int) ([]string, error) {
	braces := &syntax.Word{Parts: slices.Clone(word.Parts)}
	if !syntax.SplitBraces(braces) {
		return expand.Fields(config, word)
	}
	most := min(maxBraceWords, maxBraceBytes/max(typedSize, 1))
	few := min(most, maxExactWords)
	if w.bytes > maxUnfolded {
		few = min(most, maxExactWordsLate)
	}
	if countWords(braces) <= few {
		return unlistedIfTooLarge(expand.Fields(config, word))
	}

	patterns := summarise(braces, closePatterns)
	if countWords(patterns) > few {
		patterns = summarise(braces, loosePatterns)
	}
	if countWords(patterns) > most {
		return []string{unlisted}, nil
	}
	var words []*syntax.Word
	for word, err := range expand.BracesSeq(config, patterns) {
		if err != nil {
			return []string{unlisted}, nil
		}
		words = append(words, word)
	}
	return unlistedIfTooLarge(expand.Fields(config, words...))
}

// unlistedIfTooLarge deals with the expand package's own limits, for which it has no error type.
func unlistedIfTooLarge(fields []string, err error) ([]string, error) {
	if err == nil || errors.As(err, &expand.UnsetParameterError{}) {
		return fields, err
	}
	return []string{unlisted}, nil
}

// countWords returns how many words the braces in word make, or maxBraceWords+1 if that is less.
func countWords(word *syntax.Word) int {
	const tooMany = maxBraceWords + 1
	total := int64(1)
	for _, part := range word.Parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		var choices int64
		if braces.Sequence {
			s := readSequence(braces)
			choices = int64(min(uint64(s.high-s.low)/s.step, tooMany)) + 1
		} else {
			for _, choice := range braces.Elems {
				choices += int64(countWords(choice))
			}
		}
		total = min(total*choices, tooMany)
	}
	return int(total)
}

// A sequence is {1..9} or {a..z}, whichever way it runs.
type sequence struct {
	low, high int64
	step      uint64
	letters   bool
	width     int // to which numbers are padded with zeros
}

func readSequence(braces *syntax.BraceExp) sequence {
	s := sequence{step: 1}
	first, last := braces.Elems[0].Lit(), braces.Elems[1].Lit()
	from, err := strconv.ParseInt(first, 10, 64)
	to, _ := strconv.ParseInt(last, 10, 64) // both ends are numbers, or both are letters
	if err != nil {
		from, to, s.letters = int64(first[0]), int64(last[0]), true
	}
	s.low, s.high = min(from, to), max(from, to)

	isPadded := func(number string) bool { return len(number) > 1 && number[0] == '0' }
	if isPadded(first) || isPadded(last) {
		s.width = max(len(first), len(last))
	}
	if len(braces.Elems) > 2 {
		step, _ := strconv.ParseInt(braces.Elems[2].Lit(), 10, 64)
		s.step = max(uint64(max(step, -step)), 1) // bash ignores the sign, and takes 0 for 1
	}
	return s
}

// summarise returns word with patterns in place of each sequence, and of each list of single characters.
func summarise(word *syntax.Word, numbers func(sequence) []string) *syntax.Word {
	summary := &syntax.Word{Parts: slices.Clone(word.Parts)}
	for i, part := range word.Parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		list := &syntax.BraceExp{}
		switch class := characterClass(braces); {
		case class != "":
			list.Elems = literals(class)
		case braces.Sequence:
			list.Elems = literals(numbers(readSequence(braces))...)
		default:
			for _, choice := range braces.Elems {
				list.Elems = append(list.Elems, summarise(choice, numbers))
			}
		}
		summary.Parts[i] = list
	}
	return summary
}

func literals(texts ...string) []*syntax.Word {
	words := make([]*syntax.Word, len(texts))
	for i, text := range texts {
		words[i] = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
	}
	return words
}

// characterClass returns [abc] for {a..c} and for {a,b,c}, and "" for braces of any other kind.
// It spells each letter out, so that -{a..z} is seen to hold -f.
func characterClass(braces *syntax.BraceExp) string {
	const plain = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
	var class []byte
	if !braces.Sequence {
		for _, choice := range braces.Elems {
			text := choice.Lit()
			if len(text) != 1 || !strings.Contains(plain, text) {
				return ""
			}
			class = append(class, text[0])
		}
		return "[" + string(class) + "]"
	}
	s := readSequence(braces)
	if !s.letters {
		return ""
	}
	for _, letter := range []byte(plain) {
		if s.low <= int64(letter) && int64(letter) <= s.high {
			class = append(class, letter)
		}
	}
	return "[" + string(class) + "]"
}

// closePatterns match the numbers from low to high and no others: [7-9], [1-9][0-9] and 10[0-2] for {7..102}.
func closePatterns(s sequence) []string {
	if s.low < 0 || s.high >= 1e17 { // which leaves room to multiply by ten
		return loosePatterns(s)
	}
	var patterns []string
	for n := s.low; n <= s.high; {
		left := s.high - n + 1
		// One pattern covers some blocks of 1, 10 or 100… numbers. The last digits of a block are free.
		block, free := int64(1), 0
		for n > 0 && n%(block*10) == 0 && block*10 <= left {
			block, free = block*10, free+1
		}
		digit := n / block % 10
		blocks := min(10-digit, left/block)

		digits := fmt.Sprintf("%0*d", s.width, n)
		fixed := digits[:len(digits)-free-1]
		patterns = append(patterns, fmt.Sprintf("%s[%d-%d]%s", fixed, digit, digit+blocks-1, strings.Repeat("[0-9]", free)))
		n += blocks * block
	}
	return patterns
}

// loosePatterns match any number.
func loosePatterns(s sequence) []string {
	if s.low < 0 {
		return []string{"-[0-9]*", "[0-9]*"}
	}
	return []string{"[0-9]*"}
}

// A sampler tells which items of a long list differ from the earlier ones in more than their numbers.
type sampler map[string]bool

func (s sampler) isNew(item Word) bool {
	shape := strings.Join(strings.FieldsFunc(item.Text, unicode.IsDigit), "0")
	seen := s[shape]
	s[shape] = true
	return !seen
}
