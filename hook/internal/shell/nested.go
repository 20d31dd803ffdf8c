package shell

import (
	"slices"
	"strings"
)

var shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish"}

func (w *walker) shell(f frame, c *Command) {
	words := slices.Clone(c.Args)
	for i, word := range words {
		// +eu reads as -eu does, but +n runs the script and +x does not trace it.
		if options, off := strings.CutPrefix(word.Text, "+"); off && options != "" {
			words[i].Text = "-" + strings.NewReplacer("n", "e", "x", "e").Replace(options)
		}
	}
	args := Syntax{Flags: "-o= -O= --rcfile= --init-file=", Stops: true}.Read(words)
	args.Operands = c.Args[len(c.Args)-len(args.Operands):]
	f = f.subshell()
	f.traces, f.exitsOnError = asksForTrace(args), f.exitsOnError || asksToExit(args)
	switch {
	case args.Has("-n", "--version", "--help"):
	case args.Has("-c", "--command"):
		c.Wraps = true
		if len(args.Operands) > 1 {
			f.set("0", scalar(args.Operands[1]))
		}
		w.nested(f, args.word(0), args.After(2))
	case args.Has("-s") || len(args.Operands) == 0:
		script := c.Stdin.Content()
		f.streams[0] = &Stream{Kind: Null}
		w.nested(f, script, args.Operands)
	default:
		w.nested(f, w.fileContent(f, args.Operand(0)), args.After(1))
	}
}

func isShellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return !strings.HasPrefix(first, "#!") || slices.ContainsFunc(strings.Fields(first[2:]), func(word string) bool {
		return slices.Contains(shells, ProgramName(word))
	})
}

// nested walks text in a shell of its own.
func (w *walker) nested(f frame, text Word, params []Word) {
	f = f.subshell()
	f.params = params
	w.text(f, text)
}
