package secrets

import "strings"

// A text is a dump if it lists most of the variables and at least fewestInDump, or if it lists alwaysDump of them.
const (
	fewestInDump = 4
	alwaysDump   = 20
)

// IsEnvironmentDump reports whether text holds environ as env, printenv or `export -p` prints it.
// A report that quotes a few variables is no dump, and neither is another machine's environment.
func IsEnvironmentDump(text string, environ []string) bool {
	unlisted := map[string]string{}
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); value != "" {
			unlisted[name] = value
		}
	}
	listed := 0
	for {
		before, after, found := strings.Cut(text, "=")
		if !found {
			break
		}
		name := lastWord(before)
		if value, ok := unlisted[name]; ok && startsWithValue(after, value) {
			delete(unlisted, name)
			listed++
		}
		text = after
	}
	most := listed >= fewestInDump && listed > len(unlisted)
	return most || listed >= alwaysDump
}

// lastWord returns the variable's name that text ends with.
func lastWord(text string) string {
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	escapedLineBreak := strings.HasSuffix(text[:start], `\`) && strings.HasPrefix(text[start:], "n")
	if escapedLineBreak {
		start++
	}
	return text[start:]
}

// startsWithValue reports whether text starts with the whole of value, bare or in the quotes that a shell adds.
func startsWithValue(text, value string) bool {
	rest, ok := strings.CutPrefix(text, value)
	if !ok {
		rest, ok = strings.CutPrefix(strings.TrimLeft(text, `"'`), value)
	}
	endsThere := rest == "" || strings.ContainsAny(rest[:1], " \t\r\n\"'`\\")
	return ok && endsThere
}
