package shell

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
)

// builtin carries out the builtins that change the shell, and reports whether c was one.
func (w *walker) builtin(f frame, c *Command) bool {
	switch c.Name {
	case "cd", "pushd", "popd":
		changeDir(f.scope, c)
	case "eval":
		words := c.Args
		if len(words) > 0 && words[0].Text == "--" {
			words = words[1:]
		}
		w.text(f, joined(words))
	case "source", ".":
		if len(c.Args) > 0 {
			w.text(f, w.fileContent(f, c.Args[0].Text))
		}
	case "trap":
		if args := (Syntax{Stops: true}).Read(c.Args); len(args.Operands) > 1 {
			w.nested(f, args.word(0), f.params)
		}
	case "unset":
		for _, name := range (Syntax{}).Read(c.Args).Operands {
			f.unset(name.Text)
			f.define(name.Text, function{})
		}
	case "shift":
		n, err := strconv.Atoi((Syntax{}).Read(c.Args).Operand(0))
		if err != nil {
			n = 1
		}
		f.params = f.params[min(max(n, 0), len(f.params)):]
	case "set":
		setOptions(f.scope, c)
	case "read", "mapfile", "readarray":
		read(f.scope, c)
	case "printf":
		if len(c.Args) < 3 || c.Args[0].Text != "-v" {
			return false
		}
		f.set(c.Args[1].Text, scalar(printf(c.Args[2:])))
	default:
		return false
	}
	return true
}

// setOptions carries out set. An option that is switched off, as by +x, reads as the first operand.
func setOptions(s *scope, c *Command) {
	args := Syntax{Flags: "-o=", Stops: true}.Read(c.Args)
	s.traces = s.traces || asksForTrace(args)
	s.exitsOnError = s.exitsOnError || asksToExit(args)
	if off, ok := strings.CutPrefix(args.Operand(0), "+"); ok {
		s.exportsAll = s.exportsAll && !strings.Contains(off, "a")
		s.exitsOnError = s.exitsOnError && !strings.Contains(off, "e")
		s.traces = s.traces && !strings.Contains(off, "x") && args.Operand(1) != "xtrace"
		return
	}
	s.exportsAll = s.exportsAll || args.Has("-a")
	if len(args.Operands) > 0 {
		s.params = args.Operands
	}
}

func asksForTrace(args Args) bool {
	return args.Has("-x") || slices.Contains(Texts(args.Values("-o")), "xtrace")
}

func asksToExit(args Args) bool {
	return args.Has("-e") || slices.Contains(Texts(args.Values("-o")), "errexit")
}

func changeDir(s *scope, c *Command) {
	target := (Syntax{}).Read(c.Args).Operand(0)
	switch {
	case c.Name == "pushd":
		s.pushed = append(slices.Clip(s.pushed[max(len(s.pushed)-maxDepth, 0):]), s.dir)
	case c.Name == "popd":
		target = Unknown
		if last := len(s.pushed) - 1; last >= 0 {
			target, s.pushed = s.pushed[last], s.pushed[:last]
		}
	case target == "-":
		target = cmp.Or(s.previousDir, Unknown)
	case target == "":
		target = os.Getenv("HOME")
	}
	s.previousDir, s.dir = s.dir, Path(s.dir, target)
}

func read(s *scope, c *Command) {
	flags := "-a= -d= -i= -n= -N= -p= -u="
	if c.Name == "read" { // mapfile's -t takes no value
		flags += " -t="
	}
	args := Syntax{Flags: flags}.Read(c.Args)
	input := c.Stdin.Content()
	input.Text = strings.TrimSpace(input.Text)
	input.add(Origin{Captures: []*Stream{c.Stdin}})
	takesAll := !strings.Contains(input.Text, "\n") || args.Has("-d")
	if len(args.Operands) != 1 || c.Name != "read" || !takesAll {
		input.Text = Unknown
	}
	for _, name := range append(args.Values("-a"), args.Operands...) {
		s.set(name.Text, scalar(input))
	}
}
