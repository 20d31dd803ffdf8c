package hook

import (
	"context"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/printable"
)

// Explain returns the commands that line would run in dir, each with what the
// rules know of it, and the hook's decision, which is nil for no opinion. It
// runs nothing and records nothing.
func Explain(ctx context.Context, line, dir string) (commands []string, d *Decision) {
	judgement := rules.Judge(ctx, event.Event{Dir: dir, Call: event.Call{Shell: line}}, lookups())
	for _, cmd := range judgement.Commands {
		text := printable.Command(append([]string{cmd.Name}, shell.Texts(cmd.Args)...)...)
		var notes []string
		for _, note := range []struct {
			applies bool
			text    string
		}{
			{cmd.Remote, "on another machine or in a container"},
			{cmd.Dir != dir && !cmd.Remote, "in " + cmd.Dir},
			{cmd.Stdout.Kind == shell.Null, "stdout discarded"},
			{cmd.Stderr.Kind == shell.Null, "stderr discarded"},
			{cmd.Masked, "failure masked"},
			{cmd.Endless, "in an unbounded loop"},
		} {
			if note.applies {
				notes = append(notes, note.text)
			}
		}
		if len(notes) > 0 {
			text += "  # " + strings.Join(notes, ", ")
		}
		commands = append(commands, strings.ReplaceAll(text, shell.Unknown, "<unknown>"))
	}
	return commands, judgement.Decision
}
