package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

const guardedPrograms = "gh safegh git curl wget http https rsync docker docker-compose podman podman-compose"

// unreadable finds text that is not bash, such as zsh's or PowerShell's, and
// names something that the other rules guard, unless its likeness in bash passes them.
func unreadable(c *call) *finding {
	for _, text := range c.Unparsed {
		names := guardedNames(text.Text)
		if len(names) == 0 || (text.Text == c.Call.Shell && c.likenessPasses(len(names))) {
			continue
		}
		return found(
			fmt.Sprintf("the command names %s, and cannot be checked because it does not parse as bash: %s",
				names[0], show(text.Err.Error())),
			"The same work in plain bash or POSIX syntax is checked as usual, "+
				"and so is the "+names[0]+" part as a call of its own.")
	}
	return nil
}

// guardedNames returns each mention of something that the other rules guard.
func guardedNames(text string) (names []string) {
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		name := shell.ProgramName(word)
		isGuarded := wordlist.OneOf(name, guardedPrograms) && !strings.Contains(word, "://")
		if isGuarded || name == ".env" {
			names = append(names, name)
		}
	}
	return names
}

// endsWord guesses where words end in a language that is not known.
func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;|&(){}<>=,", r) }

// likenessPasses judges the line by its approximation in bash. That counts only if each of
// the line's mentions turns out to be a command, with nothing unknown that could make it harmful.
func (c *call) likenessPasses(mentions int) bool {
	likeness := c.withLine(shell.Approximate(c.Call.Shell))
	if likeness == nil || len(likeness.Unparsed) > 0 {
		return false
	}
	for _, cmd := range likeness.Commands {
		if wordlist.OneOf(cmd.Name, guardedPrograms) && isClear(cmd) {
			mentions--
		}
	}
	return mentions == 0 && !likeness.decide().stops()
}

// isClear reports whether no unknown argument could change what the rules make of cmd.
func isClear(cmd *shell.Command) bool {
	const unguarded = "add status diff log show ls-files blame grep rev-parse rev-list branch fetch mv rm check-ignore"
	g, isGit := programs.ReadGit(cmd)
	switch {
	case !slices.ContainsFunc(cmd.Args, isUnknown):
		return true
	case isGit:
		return wordlist.OneOf(g.Command, unguarded)
	}
	// A gh that is not known to read meets raw-write.
	return cmd.Name == "gh" && !strings.HasPrefix(programs.GhCommand(cmd), "auth")
}
