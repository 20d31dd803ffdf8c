package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
)

// A tracer follows a secret through pipes, substitutions and variables.
type tracer struct {
	*call
	users    map[*shell.Stream][]*shell.Command // the commands whose words hold a stream's text
	followed map[trail]bool
}

type trail struct {
	stream *shell.Stream
	kind   string
}

// escapes reports whether a secret that is written to s would be shown, stored unguarded or sent.
func (t *tracer) escapes(s *shell.Stream, kind string) bool {
	if s.Kind == shell.File {
		return t.kindByName(s.Path) == ""
	}
	return s.Kind == shell.Agent || t.passedOn(s, kind)
}

// passedOn reports whether a command that is given what s holds lets it escape.
func (t *tracer) passedOn(s *shell.Stream, kind string) bool {
	if t.users == nil {
		t.users, t.followed = map[*shell.Stream][]*shell.Command{}, map[trail]bool{}
		for _, cmd := range t.Commands {
			for _, word := range append(slices.Clip(cmd.Args), shell.Word{Origin: cmd.Stdin.Origin()}) {
				for _, capture := range word.Captures {
					t.users[capture] = append(t.users[capture], cmd)
				}
			}
		}
	}
	if t.followed[trail{s, kind}] {
		return false
	}
	t.followed[trail{s, kind}] = true
	holds := func(word shell.Word) bool { return slices.Contains(word.Captures, s) }
	return slices.ContainsFunc(slices.Concat(s.Readers, t.users[s]), func(cmd *shell.Command) bool {
		piped := cmd.Stdin == s || holds(shell.Word{Origin: cmd.Stdin.Origin()})
		switch {
		case piped && slices.Contains(sentFiles(cmd), "-"), slices.ContainsFunc(sentWords(cmd), holds):
			return true
		case cmd.Name == "tee" && slices.ContainsFunc(shell.Syntax{}.Read(cmd.Args).Operands, func(file shell.Word) bool { return t.kindByName(cmd.Path(file.Text)) == "" }):
			return true
		}
		prints := len(printedFiles(cmd)) > 0 && (piped || oneOf(cmd.Name, printers)) || oneOf(cmd.Name, "echo printf") && slices.ContainsFunc(cmd.Args, holds)
		return prints && !hidesValues(cmd, kind) && t.escapes(cmd.Stdout, kind)
	})
}

// hidesValues recognises the usual ways to list a .env file's names without their values.
func hidesValues(cmd *shell.Command, kind string) bool {
	if kind != envFile {
		return false
	}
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
		_, action, _ := strings.Cut(scripts[0], "{")
		return separator.Text == "=" && strings.Contains(action, "$1") && strings.Count(action, "$") == strings.Count(action, "$1") &&
			strings.Count(action, "print") == 1 && strings.HasSuffix(strings.TrimSpace(action), "}")
	case "sed", "gsed":
		return slices.ContainsFunc(strings.Split(strings.Join(scripts, ";"), ";"), dropsValue)
	case "grep", "egrep", "rg":
		return args.Has("-o", "--only-matching") && len(scripts) == 1 && matchesOnlyNames(scripts[0])
	}
	return false
}

// dropsValue recognises sed's s/=.*/TEXT/, also with a group that keeps the name, as in s/^([A-Z_]+)=.*/\1/.
func dropsValue(command string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(command), "s")
	if !ok || rest == "" {
		return false
	}
	parts := strings.Split(rest[1:], rest[:1])
	if len(parts) != 3 || strings.Contains(parts[1], "&") {
		return false
	}
	for _, value := range []string{`..*`, `.*`, `.+`, `.\+`} {
		if name, ok := strings.CutSuffix(strings.TrimSuffix(parts[0], "$"), value); ok {
			name = strings.NewReplacer(`\(`, "", `\)`, "", "(", "", ")", "").Replace(name)
			// A name with no repeated class picks some lines, and leaves the rest as they are.
			anyName := strings.HasPrefix(strings.TrimPrefix(name, "^"), "[") && oneOf(name[max(len(name)-2, 0):], "*= +=")
			return name == "=" || anyName && matchesOnlyNames("^"+strings.TrimPrefix(name, "^"))
		}
	}
	return false
}

// matchesOnlyNames recognises a pattern such as ^[A-Z_]+=, which starts a line and cannot pass the first "=".
func matchesOnlyNames(pattern string) bool {
	rest, anchored := strings.CutPrefix(strings.TrimSuffix(pattern, "="), "^")
	rest = strings.NewReplacer("[^=]", "", "[^#=]", "", "[^=#]", "", `\w`, "", `\+`, "").Replace(rest)
	return anchored && !strings.ContainsAny(rest, `.=^|\:`)
}
