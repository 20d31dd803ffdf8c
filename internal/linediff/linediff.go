// Package linediff shows what a dry run would change in a file.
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
