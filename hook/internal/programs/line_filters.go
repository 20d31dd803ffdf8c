package programs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/lazy"
)

// A LineFilter is a command of which it is known exactly which lines it picks. A [Search] only guesses.
type LineFilter struct {
	pattern *regexp.Regexp
	inverts bool
	// Rewrites is set if what it prints may differ from the lines that it picks.
	Rewrites bool
}

// Picks reports whether the filter would print a line, or a part of it.
func (f LineFilter) Picks(line string) bool { return f.pattern.MatchString(line) != f.inverts }

// ReadLineFilter reads a search, or a script that begins with /PATTERN/. With any flag or syntax
// whose meaning it is not sure of, ok is false.
func ReadLineFilter(cmd *shell.Command) (f LineFilter, ok bool) {
	if slices.ContainsFunc(cmd.Args, func(word shell.Word) bool { return !word.Known() }) {
		return f, false
	}
	switch {
	case cmd.Name == "cat":
		f.pattern, f.Rewrites = regexp.MustCompile(""), len(shell.Syntax{}.Read(cmd.Args).Flags) > 0
	case wordlist.OneOf(cmd.Name, "grep egrep fgrep rg"):
		f = searchFilter(cmd)
	case wordlist.OneOf(cmd.Name, "sed gsed"):
		f = sedFilter(cmd)
	case wordlist.OneOf(cmd.Name, "awk gawk mawk"):
		f = awkFilter(cmd)
	}
	return f, f.pattern != nil
}

func hasOnly(args shell.Args, flags string) bool {
	return !slices.ContainsFunc(args.Flags, func(flag shell.Flag) bool { return !wordlist.OneOf(flag.Name, flags) })
}

func searchFilter(cmd *shell.Command) (f LineFilter) {
	const (
		keepLines = "-e --regexp -E --extended-regexp -F --fixed-strings -i --ignore-case -v --invert-match " +
			"-w --word-regexp -x --line-regexp -m --max-count -s --no-messages -h --no-filename -a -N"
		rewriteLines = "-n --line-number -H --with-filename -o --only-matching --color --no-heading -r -R"
	)
	args := searchSyntax.Read(cmd.Args)
	replaces := cmd.Name == "rg" && args.Has("-r") // grep's -r only makes it search folders too
	if replaces || !hasOnly(args, keepLines+" "+rewriteLines) {
		return f
	}
	patterns, files := shell.Texts(args.Values("-e", "--regexp")), args.Operands
	if len(patterns) == 0 {
		patterns, files = []string{args.Operand(0)}, args.After(1)
	}
	patterns = strings.Split(strings.Join(patterns, "\n"), "\n") // each line is a pattern
	for i, pattern := range patterns {
		ok := true
		if cmd.Name == "fgrep" || args.Has("-F", "--fixed-strings") {
			patterns[i] = regexp.QuoteMeta(pattern)
		} else {
			patterns[i], ok = goPattern(pattern, cmd.Name != "grep" || args.Has("-E", "--extended-regexp"))
		}
		if !ok {
			return f
		}
	}
	pattern := "(?:" + strings.Join(patterns, "|") + ")"
	if args.Has("-x", "--line-regexp") {
		pattern = "^" + pattern + "$"
	} else if args.Has("-w", "--word-regexp") {
		pattern = `(?:^|\W)` + pattern + `(?:\W|$)`
	}
	if args.Has("-i", "--ignore-case") {
		pattern = "(?i)" + pattern
	}
	f.pattern, _ = regexp.Compile(pattern) // nil if Go cannot read it
	f.inverts = args.Has("-v", "--invert-match")
	f.Rewrites = len(files) > 1 || !hasOnly(args, keepLines)
	return f
}

var (
	// As in /^PORT=/p and s/^PORT=//p.
	sedScript = lazy.Regexp(`^(?:/(?P<pattern>[^/]+)/|s/(?P<pattern>[^/]+)/[^/]*/)p$`)
	// As in /^PORT=/ {print $2}.
	awkScript = lazy.Regexp(`^\s*/(?P<pattern>[^/]+)/\s*(?:\{[^{}]*\})?\s*$`)
)

func sedFilter(cmd *shell.Command) LineFilter {
	args := shell.Syntax{}.Read(cmd.Args)
	if !args.Has("-n") || !hasOnly(args, "-n -E -r") {
		return LineFilter{}
	}
	return scriptFilter(sedScript(), args.Operand(0), args.Has("-E", "-r"))
}

func awkFilter(cmd *shell.Command) LineFilter {
	args := shell.Syntax{Flags: "-F="}.Read(cmd.Args)
	setsVariable := slices.ContainsFunc(args.After(1), func(word shell.Word) bool {
		return strings.Contains(word.Text, "=") // RS= would change what a line is
	})
	script := args.Operand(0)
	readsOtherLines := strings.Contains(script, "getline") || strings.Contains(script, "RS")
	if !hasOnly(args, "-F") || setsVariable || readsOtherLines {
		return LineFilter{}
	}
	return scriptFilter(awkScript(), script, true)
}

func scriptFilter(form *regexp.Regexp, script string, extended bool) (f LineFilter) {
	match := form.FindStringSubmatchIndex(script)
	if match == nil {
		return f
	}
	if pattern, ok := goPattern(string(form.ExpandString(nil, "$pattern", script, match)), extended); ok {
		f.pattern, _ = regexp.Compile(pattern) // nil if Go cannot read it
	}
	f.Rewrites = true
	return f
}

// goPattern spells a POSIX pattern as Go does. ok is false for an escape that the two may read differently.
func goPattern(posix string, extended bool) (pattern string, ok bool) {
	const operators = "|+?(){}" // a basic pattern takes these literally unless they are escaped
	var out strings.Builder
	escaped, inClass := false, false
	for _, r := range posix {
		isOperator := strings.ContainsRune(operators, r)
		switch {
		case escaped && isOperator && !extended:
		case escaped && (isOperator || strings.ContainsRune(`.*[]^$\#=-swb`, r)):
			out.WriteByte('\\')
		case escaped, r == '\\' && inClass:
			return "", false
		case r == '\\':
			escaped = true
			continue
		case r == '[' || r == ']':
			inClass = r == '['
		case isOperator && !extended:
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		escaped = false
	}
	return out.String(), !escaped
}
