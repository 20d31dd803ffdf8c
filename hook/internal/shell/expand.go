package shell

import (
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// An expansion is the expanding of one typed word. It is the environment that
// the expand package reads, and answers Unknown for what the line does not show.
type expansion struct {
	w *walker
	f frame

	origin    Origin
	outputs   map[syntax.Node]string // of each substitution
	defaulted map[string]bool        // ${name:-default}: the default is the likely value
	costly    bool                   // a replacement could grow without bound
}

// substitutions walks the commands that expanding node would run.
func (w *walker) substitutions(f frame, node syntax.Node) *expansion {
	e := &expansion{w: w, f: f, outputs: map[syntax.Node]string{}, defaulted: map[string]bool{}}
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			output := e.capture(n.Stmts).Content()
			e.outputs[n] = output.Text
			e.origin.add(output.Origin)
			e.origin.Backticks = e.origin.Backticks || n.Backquotes
			return false
		case *syntax.ProcSubst:
			path := "/dev/fd/" + strconv.Itoa(63+len(w.files))
			if e.outputs[n] = path; n.Op == syntax.CmdIn {
				w.files[path] = e.capture(n.Stmts)
			} else {
				w.stmts(f.subshell().deeper(), n.Stmts)
			}
			return false
		case *syntax.ParamExp:
			e.noteParameter(n)
		}
		return true
	})
	return e
}

func (e *expansion) capture(stmts []*syntax.Stmt) *Stream {
	stream, inner := &Stream{Kind: Capture}, e.f.subshell().deeper()
	inner.streams[1] = stream
	e.w.stmts(inner, stmts)
	e.origin.add(Origin{Captures: []*Stream{stream}})
	return stream
}

func (e *expansion) noteParameter(p *syntax.ParamExp) {
	if p.Param == nil {
		return
	}
	name := p.Param.Value
	v, _ := e.f.get(name)
	if p.Repl != nil && couldGrow(v, p.Repl) {
		e.costly = true
	}
	if p.Exp != nil {
		switch p.Exp.Op {
		case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			e.defaulted[name] = p.Exp.Word != nil && p.Exp.Word.Lit() == "echo" // ${DRY_RUN:+echo} is most likely off
			return
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			e.defaulted[name] = p.Exp.Word != nil
		}
	}
	if p.Length {
		return
	}
	e.origin.add(Origin{Variables: []string{name}})
	e.origin.add(v.origin)
	for i, param := range e.f.params {
		if name == "@" || name == "*" || name == strconv.Itoa(i+1) {
			e.origin.add(param.Origin)
		}
	}
}

// couldGrow reports whether ${name/old/new} could be huge: the value is long, or new is long or is not plain text.
func couldGrow(v variable, replace *syntax.Replace) bool {
	const maxValue, maxNew = 4096, 256
	if len(strings.Join(v.values, "")) > maxValue {
		return true
	}
	return replace.With != nil && (len(replace.With.Lit()) > maxNew || replace.With.Lit() == "")
}

func (e *expansion) Get(name string) expand.Variable {
	text := func(s string) expand.Variable { return expand.Variable{Set: true, Kind: expand.String, Str: s} }
	v, ok := e.f.get(name)
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		if position > len(e.f.params) {
			return expand.Variable{}
		}
		v, ok = scalar(e.f.params[position-1]), true
	} else if name == "@" || name == "*" {
		v, ok = variable{values: Texts(e.f.params), isArray: true}, true
	}
	for _, value := range v.values {
		e.w.spend(0, len(value)+1)
	}
	switch {
	case ok && v.isArray:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: v.values}
	case ok && !v.isUnset:
		return text(v.values[0])
	case ok || e.defaulted[name] || name == "IFS" || strings.HasPrefix(name, "HOME "): // "HOME mona" asks for ~mona
		return expand.Variable{}
	}
	return text(Unknown)
}

func (e *expansion) Each(func(string, expand.Variable) bool) {}

func (e *expansion) Set(name string, v expand.Variable) error {
	e.f.set(name, scalar(Word{Text: v.String()}))
	return nil
}

func (e *expansion) config() *expand.Config {
	return &expand.Config{
		Env: e,
		CmdSubst: func(out io.Writer, n *syntax.CmdSubst) error {
			_, err := io.WriteString(out, e.outputs[n])
			return err
		},
		ProcSubst: func(n *syntax.ProcSubst) (string, error) { return e.outputs[n], nil },
	}
}

// withoutSums puts Unknown in place of arithmetic, which would take an unknown value for 0.
func withoutSums(parts []syntax.WordPart) []syntax.WordPart {
	out := make([]syntax.WordPart, len(parts))
	for i, part := range parts {
		out[i] = part
		switch p := part.(type) {
		case *syntax.ArithmExp:
			out[i] = &syntax.Lit{Value: Unknown}
		case *syntax.ExtGlob:
			out[i] = &syntax.Lit{Value: "*"}
		case *syntax.DblQuoted:
			out[i] = &syntax.DblQuoted{Parts: withoutSums(p.Parts)}
		}
	}
	return out
}

// expand makes words of a typed one. A word that cannot be expanded is unknown.
func (w *walker) expand(f frame, typed *syntax.Word, how func(*expand.Config, *syntax.Word) ([]string, error)) []Word {
	at := f.source.span(typed)
	word := Word{Source: at.Text(), At: at}
	if lit := typed.Lit(); lit != "" && !strings.ContainsAny(lit, `\{~`) {
		w.spend(0, len(lit))
		word.Text = lit
		return []Word{word}
	}
	e := w.substitutions(f, typed)
	word.Origin = e.origin
	texts := []string{Unknown}
	if !e.costly {
		if expanded, err := how(e.config(), &syntax.Word{Parts: withoutSums(typed.Parts)}); err == nil {
			texts = expanded
		}
	}
	words := make([]Word, len(texts))
	for i, text := range texts {
		w.spend(0, len(text)+32)
		words[i] = word
		words[i].Text = text
		switch {
		case word.Source == `"$@"` && len(texts) == len(f.params):
			words[i].At = f.params[i].At
		case len(texts) > 1:
			words[i].At = Span{}
		}
	}
	return words
}

// fields expands a command's words, splitting them as the shell does.
func (w *walker) fields(f frame, typed []*syntax.Word) []Word {
	var words []Word
	for _, word := range typed {
		split := func(config *expand.Config, parts *syntax.Word) ([]string, error) {
			return w.split(config, parts, len(f.source.of(word)))
		}
		words = append(words, w.expand(f, word, split)...)
	}
	return words
}

// literal expands a word that is not split, such as an assignment's value.
func (w *walker) literal(f frame, typed *syntax.Word) Word { return w.single(f, typed, expand.Literal) }

// document expands an unquoted heredoc.
func (w *walker) document(f frame, typed *syntax.Word) Word {
	return w.single(f, typed, expand.Document)
}

func (w *walker) single(f frame, typed *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) Word {
	if typed == nil || len(typed.Parts) == 0 {
		return Word{}
	}
	return w.expand(f, typed, func(c *expand.Config, word *syntax.Word) ([]string, error) {
		text, err := how(c, word)
		return []string{text}, err
	})[0]
}
