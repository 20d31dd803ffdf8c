package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call walks a simple command. Its words are expanded in outer, before its redirections apply.
func (w *walker) call(f, outer frame, call *syntax.CallExpr) {
	words := w.fields(outer, withoutAssignee(call.Args))
	if len(words) > 0 && len(call.Assigns) > 0 {
		f.scope = f.child()
		if words[0].Text == "read" || words[0].Text == "cd" { // as in IFS= read: what it sets outlasts the prefix
			for _, a := range call.Assigns {
				w.substitutions(outer, a)
			}
			f.scope = outer.scope
			call = &syntax.CallExpr{}
		}
	}
	for _, a := range call.Assigns {
		w.assign(f, a)
		if len(words) > 0 {
			f.export(a.Name.Value)
		}
	}
	if len(words) == 0 {
		return
	}
	name := words[0].Text
	// A function that calls itself has been walked once already.
	if fn := f.function(name); fn.body != nil {
		if !slices.Contains(w.calling, name) {
			params := f.params
			f.params, f.source, w.calling = words[1:], fn.source, append(w.calling, name)
			f.shadowed = map[string]variable{}
			w.stmt(f.deeper(), fn.body)
			for name, outer := range f.shadowed {
				f.set(name, outer)
			}
			f.params, w.calling = params, w.calling[:len(w.calling)-1]
		}
		return
	}
	w.run(f, words)
}

// withoutAssignee drops the start of PowerShell's "$url = gh pr create", which happens to parse as bash.
func withoutAssignee(words []*syntax.Word) []*syntax.Word {
	if len(words) < 3 || words[1].Lit() != "=" {
		return words
	}
	if _, isVariable := words[0].Parts[0].(*syntax.ParamExp); isVariable {
		return words[2:]
	}
	return words
}

// ProgramName returns what [Command.Name] is for the program at path.
func ProgramName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	if strings.Contains(name, Unknown) {
		return Unknown
	}
	return strings.TrimSuffix(name, ".exe")
}

// run records a command, and walks whatever it runs in turn.
func (w *walker) run(f frame, words []Word) {
	if len(words) == 0 {
		return
	}
	w.spend(1, len(words))
	c := &Command{
		Name: ProgramName(words[0].Text), Args: words[1:], Typed: words, Dir: f.dir, env: f.env,
		Stdin: f.streams[0], Stdout: f.streams[1], Stderr: f.streams[2], Masked: f.masked, Endless: f.endless,
		Unmask: f.unmask, Perhaps: f.unsure,
		Remote: f.remote, Traced: f.traces, files: w.files, index: len(w.Commands),
	}
	if c.Name == Unknown {
		c.Name = guessProgram(words[0])
	}
	if !onlyPrints(c.Name) {
		for _, word := range words {
			refuseUnlisted(word.Text)
		}
	}
	w.Commands = append(w.Commands, c)
	c.Stdin.Readers = append(c.Stdin.Readers, c)
	if script := w.files[c.Path(words[0].Text)]; script != nil && strings.Contains(words[0].Text, "/") {
		if text := script.Content().Text; isShellScript(text) {
			w.nested(f, Word{Text: text}, c.Args)
			return
		}
	}
	if !w.builtin(f, c) && !w.wrapper(f.deeper(), c) && c.Stdout.Kind != Agent {
		output := w.output(f, c)
		w.spend(0, len(output.Text))
		c.Stdout.write(output)
	}
}

func isGuessable(name string) bool {
	return slices.Contains([]string{"gh", "git", "safegh", "docker", "docker-compose", "rsync", "curl"}, name)
}

// guessProgram reads "$GH" or "$GIT_BIN" as the program that the variable is named for.
func guessProgram(word Word) string {
	for _, variable := range word.Variables {
		name, kind, _ := strings.Cut(strings.Replace(strings.ToLower(variable), "docker_compose", "compose", 1), "_")
		if name == "compose" {
			name = "docker-compose"
		}
		namesProgram := slices.Contains([]string{"", "bin", "path", "cmd", "exe", "cli"}, kind)
		if isGuessable(name) && namesProgram && word.Text == Unknown {
			return name
		}
	}
	return Unknown
}
