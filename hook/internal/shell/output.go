package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/safegh/safegh/internal/checkout"
)

// output returns what c prints, for the few programs where the line shows that.
func (w *walker) output(f frame, c *Command) Word {
	args := Syntax{}.Read(c.Args)
	lines := func(texts ...string) Word { return Word{Text: strings.Join(texts, "\n") + "\n"} }
	switch c.Name {
	case "true", ":", "false", "sleep", "[", "test", "mkdir":
		return Word{}
	case "echo":
		return echo(c.Args)
	case "printf":
		return printf(c.Args)
	case "cat":
		var all Word
		if len(args.Operands) == 0 {
			return c.Stdin.Content()
		}
		for _, file := range args.Operands {
			content := w.fileContent(f, file.Text)
			all.Text += content.Text
			all.add(content.Origin)
		}
		return all
	case "tee":
		return c.Stdin.Content()
	case "pwd":
		return lines(c.Dir)
	case "mktemp":
		return lines("/tmp/tmp." + Unknown)
	case "which", "command", "type", "realpath", "readlink":
		return lines(args.Operand(0))
	case "find":
		return lines(Found(c)...)
	case "git":
		if AsksBranch(c) {
			return lines(Branch)
		}
		if strings.Join(Texts(c.Args), " ") == "rev-parse --show-toplevel" {
			if root := checkout.Root(c.Dir); root != "" {
				return lines(root)
			}
		}
	}
	if paths := listed(c); len(paths) > 0 {
		return lines(paths...)
	}
	return Word{Text: Unknown + "\n"}
}

func echo(words []Word) Word {
	flags := ""
	for len(words) > 0 && len(words[0].Text) > 1 && strings.Trim(words[0].Text, "neE") == "-" {
		flags, words = flags+words[0].Text, words[1:]
	}
	all := joined(words)
	if strings.Contains(flags, "e") {
		all.Text, _, _ = expand.Format(nil, "%b", []string{all.Text})
	}
	if !strings.Contains(flags, "n") {
		all.Text += "\n"
	}
	return all
}

func printf(words []Word) Word {
	if len(words) > 0 && words[0].Text == "--" {
		words = words[1:]
	}
	all := joined(words)
	if strings.Contains(all.Text, unlisted) {
		return all.With(unlisted)
	}
	all = all.With(Unknown)
	if len(words) == 0 {
		return all
	}
	format, values := words[0].Text, Texts(words[1:])
	// Widths and numbers would need known values, and could be made huge.
	verbs := strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:]
	isNotText := func(verb string) bool { return !strings.HasPrefix(verb, "s") && !strings.HasPrefix(verb, "b") }
	if slices.ContainsFunc(verbs, isNotText) || len(format)*len(values) > maxSize {
		return all
	}
	var out strings.Builder
	for {
		// The list is never nil, since Format then leaves the verbs as they are.
		next := append([]string{}, values[:min(len(values), strings.Count(format, "%"))]...)
		text, used, err := expand.Format(nil, format, next)
		if err != nil {
			return all
		}
		out.WriteString(text)
		if values = values[used:]; used == 0 || len(values) == 0 {
			return all.With(out.String())
		}
	}
}
