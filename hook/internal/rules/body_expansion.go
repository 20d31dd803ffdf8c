package rules

import (
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// bodyExpansion finds backticks in a text for GitHub. They are nearly always
// Markdown, which the shell would run and drop. $(…) is taken as deliberate.
func bodyExpansion(c *call) *finding {
	return every(c.local, func(cmd *shell.Command) *finding {
		if cmd.Name != "safegh" {
			return nil
		}
		if flag, ok := backtickedFlag(cmd); ok {
			return found("the text for "+flag.Name+" holds backticks that the shell would run, "+
				"putting their output in place of the words",
				"Single quotes keep them as typed, and so does a file or a quoted heredoc, in this form:\n    "+quotedText(flag),
				"Where a command's output is meant, $(…) passes.").
				mendedBy("This keeps them as text", escapeBackticks(flag))
		}
		return nil
	})
}

// backtickedFlag returns the first flag of a gh command whose text has been through backticks.
func backtickedFlag(cmd *shell.Command) (shell.Flag, bool) {
	for _, flag := range textFlags(cmd) {
		if textOf(cmd, flag).Backticks {
			return flag, true
		}
	}
	return shell.Flag{}, false
}

// escapeBackticks returns the edit that makes text of the backticks in a flag's value, if that is
// in double quotes and holds nothing else that the shell would then read differently.
func escapeBackticks(flag shell.Flag) shell.Edit {
	word := flag.Value
	if word.Source == "" { // attached to the flag
		word = flag.In
	}
	before, quoted, _ := strings.Cut(word.Source, `"`)
	text, closed := strings.CutSuffix(quoted, `"`)
	isPlain := closed && !strings.ContainsAny(before, "'`$\\") && !strings.ContainsAny(text, `"$\`)
	pieces := strings.Split(text, "`")
	isOneCommand := len(pieces) == 3 && pieces[0] == "" && pieces[2] == "" // as in "`cat body.md`"
	if !isPlain || len(pieces) == 1 || isOneCommand {
		return shell.Edit{}
	}
	return word.At.Replace(strings.ReplaceAll(word.Source, "`", "\\`"))
}

// textFlags returns the flags of a gh command, among them -c and -n where they take a comment or notes.
func textFlags(cmd *shell.Command) []shell.Flag {
	flags := programs.GhFlags(cmd).Flags
	switch programs.GhCommand(cmd) {
	case "pr close", "pr reopen", "issue close", "issue reopen", "release create", "release edit":
		flags = append(flags, shell.Syntax{Flags: "-c= -n= -t= -R="}.Read(cmd.Args).Flags...)
	}
	return flags
}

// textOf returns the text for GitHub that a flag gives, or an empty word if it gives none.
func textOf(cmd *shell.Command, flag shell.Flag) shell.Word {
	key, value, hasKey := strings.Cut(flag.Value.Text, "=")
	isField := hasKey && wordlist.OneOf(flag.Name, "-f -F --field --raw-field")
	switch {
	case wordlist.OneOf(flag.Name, "-b --body -t --title --notes -n --comment -c --subject --description"):
		return flag.Value
	case isField && (strings.Contains(key, "body") || strings.Contains(key, "title")):
		if file, ok := strings.CutPrefix(value, "@"); ok && !flag.Value.Backticks {
			return cmd.File(file)
		}
		return flag.Value
	case wordlist.OneOf(flag.Name, "-F --body-file --notes-file --input"):
		return cmd.File(flag.Value.Text)
	}
	return shell.Word{}
}

// quotedText shows a quoted heredoc in a form that the flag takes.
func quotedText(flag shell.Flag) string {
	const heredoc = "<<'EOF'\n    Text with `code`.\n    EOF"
	switch key, _, isField := strings.Cut(flag.Value.Text, "="); {
	case wordlist.OneOf(flag.Name, "-b --body"):
		return "--body-file - " + heredoc
	case isField && wordlist.OneOf(flag.Name, "-f -F --field --raw-field"):
		return "-F " + show(key) + "=@- " + heredoc
	case wordlist.OneOf(flag.Name, "-F --body-file --notes-file --input"):
		return flag.Name + " - " + heredoc
	}
	return flag.Name + ` "$(cat ` + heredoc + "\n    )\""
}
