// Package linediff shows how one text differs from another.
package linediff

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Of returns the lines that go and come, each after - or +.
func Of(before, after string) string {
	var changed strings.Builder
	_, hunks, _ := strings.Cut(string(diff.Diff("old", []byte(before), "new", []byte(after))), "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == '-' {
			changed.WriteString(line)
		}
	}
	return changed.String()
}

// Hunks returns a unified diff without its header. A missing last line break is no difference.
func Hunks(before, after string) string {
	_, hunks, found := strings.Cut(string(diff.Diff("old", ended(before), "new", ended(after))), "\n@@")
	if !found {
		return ""
	}
	return "@@" + hunks
}

func ended(text string) []byte {
	if text == "" || strings.HasSuffix(text, "\n") {
		return []byte(text)
	}
	return []byte(text + "\n")
}
