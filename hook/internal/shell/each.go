package shell

import (
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/safegh/safegh/internal/printable"
)

// The most runs of a command that xargs or parallel is followed through.
const maxRuns = 64

// sample returns the first items, as many more that are unlike them, and an unknown one for the rest.
func sample(items []Word) []Word {
	var kept []Word
	shapes := sampler{}
	for i, item := range items {
		refuseUnlisted(item.Text)
		if len(kept) < 2*maxRuns && (shapes.isNew(item) || i < maxRuns) {
			kept = append(kept, item)
		}
	}
	return append(kept, Word{Text: Unknown})
}

// each runs command once for each item, which replaces marker or else is appended.
func (w *walker) each(f frame, command []Word, marker string, items []Word) {
	if len(items) > maxRuns {
		items = sample(items)
	}
	for _, item := range items {
		words, replaced := slices.Clone(command), false
		for i, word := range words {
			if marker != "" && strings.Contains(word.Text, marker) {
				w.spend(0, strings.Count(word.Text, marker)*len(item.Text))
				word.add(item.Origin)
				words[i], replaced = word.With(strings.ReplaceAll(word.Text, marker, item.Text)), true
				words[i].At = word.At
			}
		}
		if !replaced {
			words = append(words, item)
		}
		w.run(f.subshell(), words)
	}
}

// items splits what a program reads from stdin, and leaves its commands nothing to read.
func (f *frame) items(byLine bool) []Word {
	input := f.streams[0].Content()
	*f = f.subshell()
	f.streams[0] = &Stream{Kind: Null}
	texts := strings.FieldsFunc(input.Text, func(r rune) bool { return r == '\n' || r == 0 })
	if !byLine {
		texts, _ = shlex.Split(input.Text) // xargs too stops at an open quote
	}
	var items []Word
	for _, text := range texts {
		items = append(items, input.With(text))
	}
	if len(items) == 0 {
		return []Word{{Text: Unknown}}
	}
	return items
}

func (w *walker) xargs(f frame, c *Command) {
	args := Syntax{
		Flags: "-a= -d= -E= -I= -J= -L= -n= -P= -s= -e? -i? -l? " +
			"--arg-file= --delimiter= --max-args= --max-procs= --max-chars= --replace?",
		Stops: true, Abbreviates: true,
	}.Read(c.Args)
	command := args.Operands
	if len(command) == 0 {
		command = []Word{{Text: "echo"}}
	}
	marker, replaces := args.Last("-I", "-J", "-i", "--replace")
	if replaces && marker.Text == "" {
		marker.Text = "{}"
	}
	items := f.items(replaces || args.Has("-0", "--null"))
	if args.Has("-a", "--arg-file") {
		items = []Word{{Text: Unknown}}
	}
	if n, _ := args.Last("-n", "--max-args"); replaces || n.Text == "1" {
		w.each(f, command, marker.Text, items)
	} else {
		w.run(f, slices.Concat(command, items))
	}
}

func (w *walker) parallel(f frame, c *Command) {
	args := Syntax{Flags: "-j= --jobs= -n= -N= -I= --delay= --halt=", Stops: true}.Read(c.Args)
	command, items := args.Operands, f.items(true)
	if at := slices.Index(Texts(command), ":::"); at >= 0 {
		command, items = command[:at], slices.Clone(command[at+1:])
	}
	c.Wraps = true
	if args.Has("-q", "--quote") {
		w.each(f, command, "{}", items)
		return
	}
	// parallel joins its words and hands them to a shell. It quotes each item, unless the items are the commands.
	for i, item := range items {
		if len(command) > 0 {
			items[i] = item.With(printable.Command(item.Text))
		}
	}
	text := strings.Join(Texts(command), " ")
	if !strings.Contains(text, "{}") {
		text += " {}"
	}
	w.each(f, []Word{{Text: "sh"}, {Text: "-c"}, {Text: text, At: joined(command).At}}, "{}", items)
}

// find reports whether c runs commands on what it finds.
func (w *walker) find(f frame, c *Command) (runs bool) {
	texts := Texts(c.Args)
	for i := 0; i < len(texts); i++ {
		if slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, texts[i]) {
			start := i + 1
			for i < len(texts) && texts[i] != ";" && (texts[i] != "+" || texts[i-1] != "{}") {
				i++
			}
			var items []Word
			for _, path := range Found(c) {
				items = append(items, Word{Text: path})
			}
			runs = true
			if start < i {
				w.each(f, c.Args[start:i], "{}", items)
			}
		}
	}
	return runs
}

// fd reports whether c runs a command on what it finds.
func (w *walker) fd(f frame, c *Command) bool {
	at := slices.IndexFunc(c.Args, func(word Word) bool {
		return slices.Contains([]string{"-x", "--exec", "-X", "--exec-batch"}, word.Text)
	})
	if at < 0 {
		return false
	}
	w.each(f, c.Args[at+1:], "{}", []Word{{Text: Unknown}})
	return true
}

// Found returns the paths that a find command stands for: under each starting
// point, [Anything] and each name that it looks for.
func Found(c *Command) []string {
	var starts, names, paths []string
	texts := Texts(c.Args)
	for len(texts) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E"}, texts[0]) {
		texts = texts[1:]
	}
	for len(texts) > 0 && !strings.HasPrefix(texts[0], "-") && texts[0] != "(" && texts[0] != "!" {
		starts, texts = append(starts, texts[0]), texts[1:]
	}
	for i := 0; i+1 < len(texts) && len(names) < maxRuns; i++ {
		negated := i > 0 && (texts[i-1] == "!" || texts[i-1] == "-not")
		pruned := i+2 < len(texts) && texts[i+2] == "-prune"
		if (texts[i] == "-name" || texts[i] == "-iname") && !negated && !pruned {
			names = append(names, "/"+texts[i+1])
		}
	}
	if len(starts) == 0 {
		starts = []string{"."}
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for _, start := range starts {
		for _, name := range names {
			paths = append(paths, start+"/"+Anything+name)
		}
	}
	return paths
}
