// Package printable makes untrusted text safe to show, or to put in a command.
package printable

import (
	"fmt"
	"strings"
	"unicode"
)

// Text replaces whatever a terminal would obey, or that reorders a line,
// keeping line breaks and tabs.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case isObeyed(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func isObeyed(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// JSON escapes in encoded JSON what [Text] would replace, so that it decodes to the same values.
func JSON(encoded string) string {
	var escaped strings.Builder
	for _, r := range encoded {
		if r >= ' ' && isObeyed(r) { // the encoder has escaped the lower ones, except in its own layout
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Line is Text on one line, with single spaces.
func Line(s string) string {
	return strings.Join(strings.Fields(Text(s)), " ")
}

// Excerpt is Line cut to at most limit characters.
func Excerpt(s string, limit int) string {
	line := []rune(Line(s))
	if len(line) <= limit {
		return string(line)
	}
	return strings.TrimSpace(string(line[:limit-1])) + "…"
}

// Command spells words so that a POSIX shell reads them back unchanged.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func special(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@,+%", r)
}
