package rules

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/safegh/safegh/hook/internal/shell"
)

const guardedPrograms = "gh safegh git curl wget http https rsync docker docker-compose podman podman-compose"

// unreadable finds text that is not bash, such as zsh's or PowerShell's, and
// names something that the other rules guard. Nothing more can be known of it.
func unreadable(c *call) *finding {
	for _, text := range c.Unparsed {
		for word := range strings.FieldsFuncSeq(text.Text, endsWord) {
			name := shell.ProgramName(word)
			isGuarded := oneOf(name, guardedPrograms) && !strings.Contains(word, "://")
			if !isGuarded && name != ".env" {
				continue
			}
			return found(
				fmt.Sprintf("the command names %s, and cannot be checked because it does not parse as bash: %s",
					name, show(text.Err.Error())),
				"The same work in plain bash or POSIX syntax is checked as usual, "+
					"and so is the "+name+" part as a call of its own.")
		}
	}
	return nil
}

// endsWord guesses where words end in a language that is not known.
func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;|&(){}<>=,", r) }
