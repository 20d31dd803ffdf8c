package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/printable"
)

// oneOf reports whether word is in a list that has spaces between its words.
func oneOf(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return true
		}
	}
	return false
}

// anyOf reports whether one of the words is in such a list.
func anyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}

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

// spell returns words as they were typed, where that still says the same out of
// its place, and else quoted.
func spell(words []shell.Word) string {
	var parts []string
	for i, word := range words {
		switch {
		case word.Known() && (word.Source == "" || len(word.Variables) > 0):
			parts = append(parts, printable.Command(word.Text))
		case word.Source == "":
			parts = append(parts, show(word.Text))
		case i == 0 || !splitFromOne(words[i-1], word):
			parts = append(parts, word.Source)
		}
	}
	return strings.Join(parts, " ")
}

// splitFromOne reports whether two neighbouring words were typed as one, such as $LIST or {a,b}.
func splitFromOne(previous, word shell.Word) bool {
	return word.Source == previous.Source && word.Offset == previous.Offset && word.Source != word.Text
}

// respell returns a command as typed, with each word passed through edit; "" drops it.
func respell(cmd *shell.Command, edit func(text string) string) string {
	words := slices.Clone(cmd.Typed[:min(len(cmd.Typed), 100)])
	for i, word := range words {
		if text := edit(word.Text); text != word.Text {
			words[i] = shell.Word{Text: text}
		}
	}
	return spell(slices.DeleteFunc(words, func(word shell.Word) bool { return word.Text == "" && word.Source == "" }))
}

func asTyped(cmd *shell.Command) string {
	return respell(cmd, func(text string) string { return text })
}

// stdinSource returns a command's redirection of stdin, with a long heredoc left out.
func stdinSource(cmd *shell.Command) string {
	if len(cmd.Stdin.Source) > maxHint {
		return "<<…"
	}
	return cmd.Stdin.Source
}

func grantHint(rule string) string {
	return "The user can lift this rule for a while, at a terminal: safegh grant --rule " + rule
}
