package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	wordBreak  = '\u200b'
	nonJoiner  = '\u200c'
	joiner     = '\u200d'
	keycap     = '\u20e3'
	textStyle  = '\ufe0e'
	emojiStyle = '\ufe0f'
)

// taggedFlags are the only emoji that are spelt with tag characters: the flags of England, Scotland and Wales.
var taggedFlags = []string{
	"🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f",
	"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}

// unjoinedScripts have no use for a joiner. Others, such as Arabic and those of India, are misspelt without it.
var unjoinedScripts = []*unicode.RangeTable{
	unicode.Common, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Georgian,
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
}

// isInvisible reports whether a character has no shape of its own.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf || unicode.Is(unicode.Prepended_Concatenation_Mark, r) { // such as the Arabic number sign
		return false
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// withoutInvisible drops the invisible characters, except for those that shape their neighbours.
func withoutInvisible(s string) string {
	if !strings.ContainsFunc(s, isInvisible) {
		return s
	}
	var (
		kept strings.Builder
		at   neighbours
	)
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		size = max(size, lengthOfTaggedFlag(s))
		at.next, _ = utf8.DecodeRuneInString(s[size:])
		if !isInvisible(r) || at.need(r) {
			kept.WriteString(s[:size])
		}
		if !isInvisible(r) && !unicode.Is(unicode.Inherited, r) {
			at.base = r
		}
		at.previous, s = r, s[size:]
	}
	return kept.String()
}

func lengthOfTaggedFlag(s string) int {
	for _, flag := range taggedFlags {
		if strings.HasPrefix(s, flag) {
			return len(flag)
		}
	}
	return 0
}

// neighbours are the characters around an invisible one.
type neighbours struct {
	base           rune // the last that is neither invisible nor an accent
	previous, next rune // next is U+FFFD at the end
}

// need reports whether the invisible r changes how its neighbours look.
func (n neighbours) need(r rune) bool {
	followsEmoji := isEmoji(n.base) && (n.previous == n.base || n.previous == emojiStyle)
	switch {
	case r == joiner && followsEmoji:
		return isEmoji(n.next)
	case isInvisible(n.previous): // a run of them could spell a message
		return false
	case r == joiner || r == nonJoiner:
		return joins(n.base) || joins(n.next)
	case r == emojiStyle || r == textStyle:
		return followsEmoji || n.next == keycap
	case unicode.Is(unicode.Mongolian, r):
		return unicode.Is(unicode.Mongolian, n.base)
	case unicode.Is(unicode.Variation_Selector, r):
		return unicode.In(n.previous, unicode.Han, unicode.Myanmar)
	case r == wordBreak:
		return unicode.In(n.previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
	}
	return false
}

func joins(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !unicode.In(r, unjoinedScripts...) && !isInvisible(r)
}

// isEmoji errs toward yes, since Go has no table of them.
func isEmoji(r rune) bool {
	if r < utf8.RuneSelf || r == utf8.RuneError {
		return false
	}
	inEmojiBlocks := '\U0001f000' <= r && r <= '\U0001faff' // which hold those newer than Go's tables
	return inEmojiBlocks || unicode.In(r, unicode.So, unicode.Sm) || strings.ContainsRune("‼⁉ℹ〰〽", r)
}
