package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
)

const tokenVariables = "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"

func holdsToken(word shell.Word) bool {
	return slices.ContainsFunc(word.Variables, func(name string) bool { return oneOf(name, tokenVariables) })
}

// printsToken reports whether cmd puts out gh's token.
func printsToken(cmd *shell.Command) bool {
	switch cmd.Name {
	case "gh": // safegh refuses these itself
		return ghPrintsToken(cmd)
	case "git":
		g, ok := readGit(cmd)
		return ok && g.command == "credential" && len(g.args) > 0 && g.args[0].Text == "fill"
	case "printenv", "declare", "typeset":
		return slices.ContainsFunc(cmd.Args, func(word shell.Word) bool { return oneOf(word.Text, tokenVariables) })
	case "echo", "printf":
		return slices.ContainsFunc(cmd.Args, holdsToken)
	}
	return isGivenToken(cmd) && slices.Contains(printedFiles(cmd), piped)
}

// isGivenToken reports whether the token is in cmd's heredoc or here-string.
func isGivenToken(cmd *shell.Command) bool {
	return cmd.Stdin.Kind == shell.Here && holdsToken(stdinWord(cmd))
}

func ghPrintsToken(cmd *shell.Command) bool {
	args := shell.Syntax{Flags: "-h= --hostname= -u= --user= -q= --jq= --json="}.Read(cmd.Args)
	if args.Has("--help") {
		return false
	}
	switch args.Operand(0) + " " + args.Operand(1) {
	case "auth token", "auth git-credential":
		return true
	case "auth status":
		return args.Has("-t", "--show-token")
	case "config get":
		return args.Operand(2) == "oauth_token"
	}
	return false
}

// listsEnvironment reports whether cmd prints every variable, in the form of a .env file.
func listsEnvironment(cmd *shell.Command) bool {
	if cmd.Name == "set" {
		return len(cmd.Args) == 0
	}
	asksForMore := func(word shell.Word) bool { return !oneOf(word.Text, "-0 --null -p -x -px -xp") }
	return oneOf(cmd.Name, "env printenv export declare typeset") && !slices.ContainsFunc(cmd.Args, asksForMore)
}

// listsToken reports whether cmd lists the environment, and a token's line gets through the searches that follow.
func listsToken(cmd *shell.Command) bool {
	return listsEnvironment(cmd) && slices.ContainsFunc(strings.Fields(tokenVariables), func(name string) bool {
		return listsVariable(cmd, name)
	})
}

// listsVariable takes the variable for set if it is, or if a search is for "token".
func listsVariable(cmd *shell.Command, name string) bool {
	likely := valueFor(cmd, name) != ""
	for i, filter := range pipeline(cmd.Stdout) {
		switch {
		case oneOf(filter.Name, searchers):
			s := readSearch(filter)
			if !s.Keeps(name + "=") {
				return false
			}
			likely = likely || s.LooksFor("token")
		case oneOf(filter.Name, scripters): // which lines it picks is not known
			return likely && i > 0
		}
	}
	return likely
}
