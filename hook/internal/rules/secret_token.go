package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

const tokenVariables = "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"

func holdsToken(word shell.Word) bool {
	return slices.ContainsFunc(word.Variables, func(name string) bool { return wordlist.OneOf(name, tokenVariables) })
}

// printsToken reports whether cmd puts out gh's token.
func printsToken(cmd *shell.Command) bool {
	switch cmd.Name {
	case "gh": // safegh refuses these itself
		return programs.GhPrintsToken(cmd)
	case "git":
		g, ok := programs.ReadGit(cmd)
		return ok && g.Command == "credential" && len(g.Args) > 0 && g.Args[0].Text == "fill"
	case "printenv", "declare", "typeset":
		return slices.ContainsFunc(cmd.Args, func(word shell.Word) bool { return wordlist.OneOf(word.Text, tokenVariables) })
	case "echo", "printf":
		return slices.ContainsFunc(cmd.Args, holdsToken)
	}
	return isGivenToken(cmd) && slices.Contains(programs.PrintedFiles(cmd), programs.Piped)
}

// isGivenToken reports whether the token is in cmd's heredoc or here-string.
func isGivenToken(cmd *shell.Command) bool {
	return cmd.Stdin.Kind == shell.Here && holdsToken(stdinWord(cmd))
}

// listsToken reports whether cmd lists the environment, and a token's line gets through the searches that follow.
func listsToken(cmd *shell.Command) bool {
	return programs.ListsEnvironment(cmd) && slices.ContainsFunc(strings.Fields(tokenVariables), func(name string) bool {
		return listsVariable(cmd, name)
	})
}

// listsVariable takes the variable for set if it is, or if a search is for "token".
func listsVariable(cmd *shell.Command, name string) bool {
	likely := valueFor(cmd, name) != ""
	for i, filter := range pipeline(cmd.Stdout) {
		switch {
		case wordlist.OneOf(filter.Name, programs.Searchers):
			s := programs.ReadSearch(filter)
			if !s.Keeps(name + "=") {
				return false
			}
			likely = likely || s.LooksFor("token")
		case wordlist.OneOf(filter.Name, programs.Scripters): // which lines it picks is not known
			return likely && i > 0
		}
	}
	return likely
}
