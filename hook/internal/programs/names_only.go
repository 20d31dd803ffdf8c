package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// PrintsOnlyNames recognises the usual ways to turn lines of NAME=value into their names.
func PrintsOnlyNames(cmd *shell.Command) bool {
	args := shell.Syntax{Flags: "-d= -f= -F= -e= --delimiter= --fields="}.Read(cmd.Args)
	separator, _ := args.Last("-d", "--delimiter", "-F")
	scripts := shell.Texts(args.Values("-e"))
	if len(scripts) == 0 {
		scripts = []string{args.Operand(0)}
	}
	switch cmd.Name {
	case "cut":
		fields, _ := args.Last("-f", "--fields")
		return separator.Text == "=" && fields.Text == "1" && !args.Has("--complement")
	case "awk", "gawk", "mawk":
		return separator.Text == "=" && printsFirstField(scripts[0])
	case "sed", "gsed":
		return slices.ContainsFunc(strings.Split(strings.Join(scripts, ";"), ";"), dropsValue)
	case "grep", "egrep", "rg":
		return args.Has("-o", "--only-matching") && len(scripts) == 1 && matchesOnlyNames(scripts[0])
	}
	return false
}

// HidesEveryValue is [PrintsOnlyNames] for names of any characters, such as npm's //HOST/:_authToken.
// sed leaves a line whole if its pattern for the name does not fit.
func HidesEveryValue(cmd *shell.Command) bool {
	if !wordlist.OneOf(cmd.Name, "sed gsed") {
		return PrintsOnlyNames(cmd)
	}
	return PrintsOnlyNames(cmd) && !slices.ContainsFunc(cmd.Args, func(word shell.Word) bool {
		return strings.Contains(strings.ReplaceAll(word.Text, "[^=]", ""), "[")
	})
}

// NeedsSeparator reports whether such a command leaves out the lines that have no "=". Most print them whole.
func NeedsSeparator(cmd *shell.Command) bool {
	args := shell.Syntax{Flags: "-d= -f= -F= -e="}.Read(cmd.Args)
	switch cmd.Name {
	case "cut":
		return args.Has("-s", "--only-delimited")
	case "sed", "gsed":
		return args.Has("-n", "--quiet")
	}
	condition, _, _ := strings.Cut(args.Operand(0), "{") // awk's
	return wordlist.OneOf(strings.ReplaceAll(condition, " ", ""), "/=/ NF>1")
}

// printsFirstField recognises awk's {print $1}.
func printsFirstField(script string) bool {
	_, action, _ := strings.Cut(script, "{")
	firsts := strings.Count(action, "$1")
	onlyFirst := firsts > 0 && firsts == strings.Count(action, "$")
	// A pattern after the action, such as a bare 1, would print whole lines.
	nothingAfter := strings.HasSuffix(strings.TrimSpace(action), "}")
	return onlyFirst && strings.Count(action, "print") == 1 && nothingAfter
}

// dropsValue recognises sed's s/=.*/TEXT/, also with a group that keeps the name, as in s/^([A-Z_]+)=.*/\1/.
func dropsValue(command string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(command), "s")
	if !ok || rest == "" {
		return false
	}
	parts := strings.Split(rest[1:], rest[:1])
	if len(parts) != 3 {
		return false
	}
	pattern, replacement := strings.TrimSuffix(parts[0], "$"), parts[1]
	if strings.Contains(replacement, "&") { // which puts the whole match back
		return false
	}
	for _, anyValue := range []string{`..*`, `.*`, `.+`, `.\+`} {
		if name, ok := strings.CutSuffix(pattern, anyValue); ok {
			return matchesEveryName(name)
		}
	}
	return false
}

// matchesEveryName recognises "=" and [A-Z_]*=. With no repeated class, sed would leave some lines as they are.
func matchesEveryName(pattern string) bool {
	pattern = strings.NewReplacer(`\(`, "", `\)`, "", "(", "", ")", "").Replace(pattern)
	if pattern == "=" {
		return true
	}
	pattern = strings.TrimPrefix(pattern, "^")
	repeats := strings.HasSuffix(pattern, "*=") || strings.HasSuffix(pattern, "+=")
	return strings.HasPrefix(pattern, "[") && repeats && matchesOnlyNames("^"+pattern)
}

// matchesOnlyNames recognises a pattern such as ^[A-Z_]+=, which starts a line and cannot pass the first "=".
func matchesOnlyNames(pattern string) bool {
	rest, anchored := strings.CutPrefix(strings.TrimSuffix(pattern, "="), "^")
	rest = strings.NewReplacer("[^=]", "", "[^#=]", "", "[^=#]", "", `\w`, "", `\+`, "").Replace(rest)
	return anchored && !strings.ContainsAny(rest, `.=^|\:`)
}

// EndsWithNUL reports whether cmd ends its records with NUL and not with a newline, as by shortFlag.
func EndsWithNUL(cmd *shell.Command, shortFlag string) bool {
	return shell.Syntax{Flags: "-d="}.Read(cmd.Args).Has(shortFlag, "--null", "--zero-terminated", "--null-data")
}
