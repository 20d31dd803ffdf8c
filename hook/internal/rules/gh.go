package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/ghargs"
)

// An effect says whether a request changes anything on GitHub.
type effect int

const (
	reads effect = iota
	mayWrite
	writes
)

// ghEffect judges a run of gh, or of safegh as gh.
func ghEffect(cmd *shell.Command) effect {
	args := ghArgs(cmd)
	texts := shell.Texts(args)
	words := append(ghargs.Words(texts), "", "")
	switch {
	case ghargs.Reads(texts):
		return reads
	case words[0] == "api":
		return apiRequest(cmd).effect()
	case strings.Contains(words[0]+words[1], shell.Unknown):
		return mayWrite
	}
	return writes
}

// safegh's commands that do not write to GitHub.
const localCommands = "grant revoke log explain doctor install uninstall hook guard handoff sweep host-limits " +
	"serve connect version"

// safeghWrites reports whether cmd is a run of safegh that is known to write.
func safeghWrites(cmd *shell.Command) bool {
	if cmd.Name != "safegh" || len(ghArgs(cmd)) < len(cmd.Args) {
		return false
	}
	texts := shell.Texts(cmd.Args)
	words := append(ghargs.Words(texts), "", "")
	switch {
	case oneOf(words[0], localCommands):
		return false
	case words[0] == "pr" && oneOf(words[1], "threads digest claims wait"):
		return slices.ContainsFunc(texts, func(arg string) bool { return strings.HasPrefix(arg, "--request") })
	}
	return !slices.Contains(texts, "--dry-run") && ghEffect(cmd) == writes
}

// ghArgs returns the arguments without safegh's own leading flag.
func ghArgs(cmd *shell.Command) []shell.Word {
	if cmd.Name == "safegh" && len(cmd.Args) > 0 && cmd.Args[0].Text == "--dry-run" {
		return cmd.Args[1:]
	}
	return cmd.Args
}

// isGh reports whether cmd takes gh's arguments.
func isGh(cmd *shell.Command) bool { return cmd.Name == "gh" || cmd.Name == "safegh" }

// ghCommand returns the first two words of a gh command, such as "pr merge".
func ghCommand(cmd *shell.Command) string {
	words := ghargs.Words(shell.Texts(ghArgs(cmd)))
	return strings.Join(words[:min(len(words), 2)], " ")
}

// ghFlags reads the flags that mean the same across gh's commands.
func ghFlags(cmd *shell.Command) shell.Args {
	const flags = "-b= --body= -t= --title= -F= --body-file= --notes= --notes-file= --comment= --subject= " +
		"--description= --match= -R= --repo= -f= --field= --raw-field= --input= -X= --method= -H= --header= " +
		"-q= --jq= --template= -p= --preview= --hostname= --cache="
	return shell.Syntax{Flags: flags}.Read(ghArgs(cmd))
}

// apiRequest reads `gh api`.
func apiRequest(cmd *shell.Command) request {
	args := ghFlags(cmd)
	r := request{method: methodGet, url: args.Operand(1)}
	input, hasInput := args.Last("--input")
	if hasInput {
		r.body = cmd.File(input.Text).Text
	}
	for _, flag := range args.Flags {
		typed := flag.Name == "-F" || flag.Name == "--field"
		if !typed && flag.Name != "-f" && flag.Name != "--raw-field" {
			continue
		}
		r.implied = true
		key, value, _ := strings.Cut(flag.Value.Text, "=")
		if file, ok := strings.CutPrefix(value, "@"); ok && typed {
			value = cmd.File(file).Text
		}
		if key == "query" {
			r.queries = append(r.queries, value)
		} else if strings.Contains(key, shell.Unknown) {
			r.queries = append(r.queries, shell.Unknown)
		}
	}
	r.implied = r.implied || hasInput
	if r.implied {
		r.method = methodPost
	}
	if method, ok := args.Last("-X", "--method"); ok {
		r.method, r.implied = strings.ToUpper(method.Text), false
	}
	// It takes one operand, so a second that is unknown must hold flags.
	if len(args.Operands) > 2 && slices.Contains(shell.Texts(args.Operands), shell.Unknown) {
		r.method = shell.Unknown
	}
	return r
}

// rawGhEffect judges a run of gh that is not behind safegh. It takes a program
// of unknown name for gh if nothing else has such arguments.
func rawGhEffect(cmd *shell.Command) effect {
	looksLikeGh := cmd.Name == shell.Unknown && len(cmd.Args) > 1 && oneOf(cmd.Args[0].Text, "pr issue gist")
	if cmd.Name == "gh" || looksLikeGh {
		return ghEffect(cmd)
	}
	return reads
}
