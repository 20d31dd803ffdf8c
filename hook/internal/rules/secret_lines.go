package rules

import (
	"os"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/secrets"
)

// A value such as a private key spans lines. A filter like cut -d= -f1 hides its first line and prints the others.

// A longSecret is a variable whose secret value spans lines.
type longSecret struct {
	name  string
	later []string // the lines after the first
}

func readLongSecret(name, value string) (s longSecret, ok bool) {
	_, rest, _ := strings.Cut(value, "\n")
	if strings.TrimSpace(rest) == "" || strings.HasPrefix(name, "BASH_FUNC_") { // an exported function is code
		return s, false
	}
	if !secrets.IsSecretName(name) && secrets.Find(value) == "" {
		return s, false
	}
	return longSecret{name: name, later: strings.Split(strings.TrimSpace(rest), "\n")}, true
}

// longSecretsInEnvironment returns those that cmd would find: the hook's own, and those that the line sets.
func longSecretsInEnvironment(cmd *shell.Command) (all []longSecret) {
	names := cmd.EnvNames()
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.Contains(value, "\n") && !cmd.Remote {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if s, ok := readLongSecret(name, valueFor(cmd, name)); ok {
			all = append(all, s)
		}
	}
	return all
}

// valueFor returns a variable's value in cmd's environment, which is the hook's unless the line changes it.
func valueFor(cmd *shell.Command, name string) string {
	if value, changed := cmd.Env(name); changed {
		return value
	}
	return os.Getenv(name)
}

var quotedSetting = lazy.Regexp(`(?m)^[ \t]*(?:export[ \t]+)?(?P<name>\w+)[ \t]*=[ \t]*` +
	`(?P<quoted>"(?:[^"\\]|\\(?s:.))*"|'[^']*')`)

// longSecretsInFile returns those of a .env file, where a value spans lines between quotes.
func longSecretsInFile(path string) (all []longSecret) {
	pattern := quotedSetting()
	for _, match := range pattern.FindAllStringSubmatch(realpath.Text(path), -1) {
		name, quoted := match[pattern.SubexpIndex("name")], match[pattern.SubexpIndex("quoted")]
		if s, ok := readLongSecret(name, quoted[1:len(quoted)-1]); ok {
			all = append(all, s)
		}
	}
	return all
}

// laterLinesInListing finds a listing of the environment that would show the later lines of a secret.
func (t *tracer) laterLinesInListing(cmd *shell.Command) *finding {
	// set writes such a value on one line, and so does env -0 for a filter that reads up to each NUL.
	if !programs.ListsEnvironment(cmd) || cmd.Name == "set" {
		return nil
	}
	filters := pipeline(cmd.Stdout)
	byNUL := len(filters) > 0 && programs.EndsWithNUL(cmd, "-0") && programs.EndsWithNUL(filters[0], "-z")
	if byNUL && programs.PrintsOnlyNames(filters[0]) {
		return nil
	}
	for _, s := range longSecretsInEnvironment(cmd) {
		if getsThrough(s.later, filters) && t.escapes(cmd.Stdout, privateKey) {
			return laterLinesShown(cmd, s, "compgen -e lists the names of the variables that are set, and nothing else.")
		}
	}
	return nil
}

// laterLinesInFile finds the same in a listing of a .env file's names.
func (t *tracer) laterLinesInFile(cmd *shell.Command, path string) *finding {
	if cmd.Remote {
		return nil
	}
	filters := append([]*shell.Command{cmd}, pipeline(cmd.Stdout)...)
	for _, s := range longSecretsInFile(path) {
		if getsThrough(s.later, filters) && t.escapes(cmd.Stdout, privateKey) {
			return laterLinesShown(cmd, s, "This lists the names alone: "+listNames+" "+printable.Command(path))
		}
	}
	return nil
}

// listNames takes the name of a .env file. It prints no line that has no "=".
const listNames = "grep -o '^[A-Z_][A-Z0-9_]*='"

func laterLinesShown(cmd *shell.Command, s longSecret, hint string) *finding {
	return found(brief(cmd)+" would print the later lines of "+show(s.name)+", a secret that spans lines",
		hint).offer(liftRule(decision.SecretRead))
}

// getsThrough reports whether any of the lines would be left by the filters of a pipeline.
func getsThrough(lines []string, filters []*shell.Command) bool {
	lines = slices.Clone(lines)
	for i, filter := range filters {
		switch {
		case wordlist.OneOf(filter.Name, programs.Searchers):
			if s := programs.ReadSearch(filter); !s.Context {
				lines = slices.DeleteFunc(lines, func(line string) bool { return !s.Keeps(line) })
			}
		case programs.PrintsOnlyNames(filter):
			if programs.NeedsSeparator(filter) {
				lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, "=") })
			}
		case wordlist.OneOf(filter.Name, programs.Scripters) && i == 0: // it is most likely there to pick other lines
			return false
		}
	}
	return len(lines) > 0
}
