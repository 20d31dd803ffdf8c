// Package overview reads the verdict with which Copilot opens a review. GitHub documents no form for it.
package overview

import (
	"strings"
	"unicode"

	"github.com/safegh/safegh/review/internal/prose"
)

// Approval is the one verdict that asks for nothing.
const Approval = "Approval recommended"

var verdicts = []string{Approval, "Changes recommended", "Needs a closer look"}

// openingLines is how far down the verdict may stand. A title can come before it.
const openingLines = 3

// Verdict returns the verdict that starts one of a review's first lines, or "".
func Verdict(body string) string {
	shown, _ := prose.Shown(body)
	lines := strings.FieldsFunc(prose.WithoutCodeBlocks(shown), func(r rune) bool { return r == '\n' })
	for _, line := range lines[:min(len(lines), openingLines)] {
		words := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }) // after a coloured dot
		for _, verdict := range verdicts {
			if strings.HasPrefix(strings.ToLower(words), strings.ToLower(verdict)) {
				return verdict
			}
		}
	}
	return ""
}
