package loss

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// A text of this many characters is long.
	longText = 1000
	// An edit may leave a long text this many times shorter, and no more.
	maxShrinkage = 10
)

var (
	// A template's instructions are HTML comments, which GitHub does not show.
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	tickedBox   = regexp.MustCompile(`(?m)^(?P<bullet>[ \t>]*(?:[-*+]|\d+[.)])[ \t]+)\[[xX]\]`)
	wordOrSign  = regexp.MustCompile(`\w+|\S`)
)

// The addresses that GitHub gives, or has given, to an upload.
var attachment = regexp.MustCompile(`https?://(?:` + strings.Join([]string{
	`[\w.-]+/user-attachments/(?:assets/[\w-]+|files/\d+)`,
	`(?:private-)?user-images\.githubusercontent\.com/\d+/[\w-]+`,
	`github\.com/[\w.-]+/[\w.-]+/(?:assets/\d+/[\w-]+|files/\d+)`,
	`[\w.-]+/(?:storage/)?user/\d+/files/[\w-]+`, // on an Enterprise Server
}, "|") + `)`)

// damage says what replacing before with after loses, whoever wrote it, or returns "".
// The words lead up to the name of the text.
func damage(before, after string) string {
	if hidesAll := isBlank(shown(after)) && !isBlank(shown(before)); hidesAll || (isBlank(after) && !isBlank(before)) {
		return "empty"
	}
	had, has := shownLength(before), shownLength(after)
	if had >= longText && has*maxShrinkage < had {
		return fmt.Sprintf("leave %d of the %d characters in", has, had)
	}
	if address := droppedAttachment(before, after); address != "" {
		return "drop the upload " + address + " from"
	}
	return ""
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func shown(text string) string { return htmlComment.ReplaceAllString(text, "") }

func shownLength(text string) int { return utf8.RuneCountInString(strings.TrimSpace(shown(text))) }

// droppedAttachment returns the address of the first upload that only before has, or "".
func droppedAttachment(before, after string) string {
	kept := map[string]bool{}
	for _, address := range attachment.FindAllString(after, -1) {
		kept[address] = true
	}
	for _, address := range attachment.FindAllString(before, -1) {
		if !kept[address] {
			return address
		}
	}
	return ""
}

// keepsWords reports whether after holds every line of before, whole and in order.
// Spacing and ticks in boxes do not count, and anything may stand between the lines.
func keepsWords(before, after string) bool {
	rest := spaced(unticked(shown(after)))
	for line := range strings.Lines(unticked(shown(before))) {
		if isBlank(line) {
			continue
		}
		var found bool
		if _, rest, found = strings.Cut(rest, spaced(line)); !found {
			return false
		}
	}
	return true
}

func unticked(text string) string { return tickedBox.ReplaceAllString(text, "${bullet}[ ]") }

// spaced gives each word and sign a space of its own on both sides, so that a word cannot match inside another.
func spaced(text string) string {
	return " " + strings.Join(wordOrSign.FindAllString(text, -1), "  ") + " "
}
