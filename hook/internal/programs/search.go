package programs

import (
	"regexp"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

var searchSyntax = shell.Syntax{
	Flags: "-e= -f= -A= -B= -C= -m= -g= -t= -T= --regexp= --file= --glob= --type= --type-not= " +
		"--include= --exclude= --exclude-dir= --max-count= --context= --after-context= --before-context= " +
		"--max-columns= --max-depth= --sort= --replace=",
}

// A Search is a run of grep or its like.
type Search struct {
	pattern *regexp.Regexp // nil if it is in a dialect that Go does not read
	inverts bool
	Context bool // the lines around a match are printed too
}

// ReadSearch reads a command that is one of the [Searchers].
func ReadSearch(cmd *shell.Command) Search {
	args := searchSyntax.Read(cmd.Args)
	patterns := shell.Texts(args.Values("-e", "--regexp"))
	if len(patterns) == 0 {
		patterns = []string{args.Operand(0)}
	}
	pattern := strings.ReplaceAll(strings.Join(patterns, "|"), `\|`, "|") // plain grep's way to say "or"
	if args.Has("-i", "--ignore-case", "-S", "--smart-case") || wordlist.OneOf(cmd.Name, "ag select-string") {
		pattern = "(?i)" + pattern
	}
	s := Search{
		inverts: args.Has("-v", "--invert-match"),
		Context: args.Has("-A", "-B", "-C", "--context", "--after-context", "--before-context"),
	}
	s.pattern, _ = regexp.Compile(pattern)
	return s
}

// Keeps reports whether the search picks a line. A pattern that cannot be read matches nothing.
func (s Search) Keeps(line string) bool {
	matches := s.pattern != nil && s.pattern.MatchString(line)
	return matches != s.inverts
}

// LooksFor reports whether the pattern holds a word, in any letter case.
func (s Search) LooksFor(word string) bool {
	return s.pattern != nil && !s.inverts && strings.Contains(strings.ToLower(s.pattern.String()), word)
}
