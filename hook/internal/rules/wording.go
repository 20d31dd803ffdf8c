package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
)

// elide puts … in the place of what is unknown.
func elide(text string) string { return strings.ReplaceAll(text, shell.Unknown, "…") }

// show cuts text down for a reason.
func show(text string) string {
	return printable.Excerpt(elide(text[:min(len(text), 1000)]), 120)
}

// brief returns a command's first words.
func brief(cmd *shell.Command) string {
	words := append([]string{cmd.Name}, shell.Texts(cmd.Args[:min(len(cmd.Args), 8)])...)
	return "`" + show(strings.Join(words, " ")) + "`"
}

// spell returns a word so that it says the same out of its place, or holds [shell.Unknown] if it cannot.
func spell(word shell.Word) string {
	if word.Source != "" && word.Source == word.At.Text() && len(word.Variables)+len(word.Captures) == 0 {
		return word.Source // a pattern stays one
	}
	return printable.Command(word.Text)
}

// alone spells a command to be run outside its line, in the same folder, with flags put first.
// It returns "" if the command takes more than its folder from the line.
func (c *call) alone(cmd *shell.Command, flags ...string) string {
	words := slices.Concat([]string{spell(cmd.Typed[0])}, flags)
	for _, word := range cmd.Typed[1:] {
		words = append(words, spell(word))
	}
	line := strings.Join(words, " ")
	if cmd.Dir != c.Dir {
		line = "(" + printable.Command("cd", cmd.Dir) + " && " + line + ")"
	}
	hasContext := cmd.Remote || len(cmd.EnvNames()) > 0 || cmd.Stdin.Kind != shell.Agent
	if hasContext || strings.Contains(line, shell.Unknown) || !isPrintable(line) {
		return ""
	}
	return line
}

// liftRule is the way that a timed grant opens.
func liftRule(rule string) decision.Way {
	return decision.ByGrant("The user can lift this rule for a while", "--rule", rule)
}
