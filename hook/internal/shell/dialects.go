package shell

import (
	"regexp"
	"strings"
	"sync"
)

// A rewriting turns one construct of zsh or PowerShell into bash.
type rewriting struct {
	pattern *regexp.Regexp
	bash    string
}

// rewritings are tried in order, at each place outside quotes. Those for a statement's start come first.
var rewritings = sync.OnceValues(func() (atStart, anywhere []rewriting) {
	from := func(pattern, bash string) rewriting {
		return rewriting{regexp.MustCompile(`^(?i:` + pattern + `)`), bash}
	}
	atStart = []rewriting{
		from(`\$[\w:]+ *\+?= *`, ""), // PowerShell's assignment: what follows runs
		from(`(?:if|elseif|foreach|for +\w+) *\(`, "echo $("),
		from(`(?:else|try|catch|finally) *\{`, "\n"),
		from(`@?\(`, "echo $("),
		from(`Set-Location|Push-Location`, "cd"),
	}
	anywhere = []rewriting{
		from(`\$\{\([^()]*\)`, "${"), // zsh's flags of an expansion
		from(`\$null\b`, "/dev/null"),
		from(`\| *Out-Null`, ">/dev/null"),
		from(`\$?\(`, "$("), // a group, a method's arguments or a glob's qualifiers
	}
	return atStart, anywhere
})

// maxApproximated bounds the text, since each place in it is tried against each pattern.
const maxApproximated = 16 << 10

// Approximate returns bash that runs the same programs as a line of zsh or PowerShell, though with less known
// of their arguments and of when they run. It returns "" if it cannot tell code from text.
func Approximate(text string) string {
	if len(text) > maxApproximated || strings.Contains(text, "`") || strings.Contains(text, "<<") {
		return ""
	}
	a := approximation{rest: text, atStart: true}
	for a.rest != "" {
		if !a.rewrite() {
			a.copyNext()
		}
	}
	return a.bash.String()
}

type approximation struct {
	rest    string
	bash    strings.Builder
	atStart bool     // of a statement
	closers []string // what each open parenthesis is closed by
}

func (a *approximation) put(length int, bash string, atStart bool) {
	a.bash.WriteString(bash)
	a.rest, a.atStart = a.rest[length:], atStart
}

func (a *approximation) rewrite() bool {
	atStart, anywhere := rewritings()
	return (a.atStart && a.rewriteBy(atStart)) || a.rewriteBy(anywhere)
}

func (a *approximation) rewriteBy(list []rewriting) bool {
	for _, r := range list {
		match := r.pattern.FindString(a.rest)
		if match == "" {
			continue
		}
		opens := strings.HasSuffix(r.bash, "(")
		if isHeader := opens && !strings.ContainsAny(match[:1], "$@("); isHeader { // its body follows
			a.closers = append(a.closers, ")\n")
		} else if opens {
			a.closers = append(a.closers, ")")
		}
		a.put(len(match), r.bash, opens || strings.TrimSpace(r.bash) == "")
		return true
	}
	return false
}

// copyNext copies one character or one quoted text, and turns the braces of a block into line ends.
func (a *approximation) copyNext() {
	next, after := a.rest[:1], a.rest[1:]
	written := a.bash.String()
	startsWord := written == "" || strings.ContainsAny(written[len(written)-1:], " \t\n;")
	endsWord := after == "" || strings.ContainsAny(after[:1], " \t\r\n;)")
	switch {
	case next == "'" || next == `"`:
		length := min(strings.Index(after+next, next)+2, len(a.rest))
		a.put(length, a.rest[:length], false)
	case next == ")" && len(a.closers) > 0:
		closer := a.closers[len(a.closers)-1]
		a.closers = a.closers[:len(a.closers)-1]
		a.put(1, closer, closer != ")")
	case (next == "{" || next == "}") && startsWord && endsWord:
		a.put(1, "\n", true)
	case next == ";":
		a.put(1, "\n", true)
	case next == " " || next == "\t" || next == "\r":
		a.put(1, " ", a.atStart)
	default:
		a.put(1, next, strings.Contains("\n|&", next))
	}
}
