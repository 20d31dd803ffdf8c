package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) assign(f frame, a *syntax.Assign) {
	var v variable
	switch {
	case a.Array != nil:
		v.isArray = true
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				w.substitutions(f, element.Index)
			}
			if element.Value != nil {
				for _, word := range w.fields(f, []*syntax.Word{element.Value}) {
					v.values = append(v.values, word.Text)
					v.origin.add(word.Origin)
				}
			}
		}
	case a.Index != nil:
		w.substitutions(f, a.Index)
		v = scalar(w.literal(f, a.Value).With(Unknown))
	default:
		if a.Value != nil && len(a.Value.Parts) == 1 {
			if whole, ok := a.Value.Parts[0].(*syntax.CmdSubst); ok {
				whole.Backquotes = false // NAME=`command` is no stray Markdown
			}
		}
		v = scalar(w.literal(f, a.Value))
	}
	if a.Append {
		old, ok := f.get(a.Name.Value)
		if !ok {
			old.values = []string{Unknown}
		}
		v.values = slices.Concat(old.values, v.values)
		v.origin.add(old.origin)
		if !v.isArray {
			v.values = []string{strings.Join(v.values, "")}
		}
		w.spend(0, len(strings.Join(v.values, " ")))
	}
	f.set(a.Name.Value, v)
}

// listing returns the words of a declaration that only prints variables: one with -p, or with no name.
func listing(clause *syntax.DeclClause) (words []Word, ok bool) {
	words = []Word{{Text: clause.Variant.Value}}
	prints, names := false, false
	for _, a := range clause.Args {
		switch {
		case a.Name != nil && a.Naked:
			words, names = append(words, Word{Text: a.Name.Value}), true
		case a.Name == nil && strings.HasPrefix(a.Value.Lit(), "-"):
			words, prints = append(words, Word{Text: a.Value.Lit()}), prints || strings.Contains(a.Value.Lit(), "p")
		default:
			return nil, false
		}
	}
	return words, prints || !names
}

// declare walks export, local, declare and their like.
func (w *walker) declare(f frame, clause *syntax.DeclClause) {
	if words, ok := listing(clause); ok {
		w.run(f, words)
		return
	}
	exports := clause.Variant.Value == "export"
	for _, a := range clause.Args {
		if a.Name != nil {
			if outer, ok := f.get(a.Name.Value); ok && f.shadowed != nil && clause.Variant.Value == "local" {
				f.shadowed[a.Name.Value] = outer
			}
			if !a.Naked {
				w.assign(f, a)
			}
			if exports {
				f.export(a.Name.Value)
			}
			continue
		}
		for _, word := range w.fields(f, []*syntax.Word{a.Value}) {
			if name, value, ok := strings.Cut(word.Text, "="); ok {
				f.set(name, scalar(word.With(value)))
				if exports {
					f.export(name)
				}
			} else if strings.HasPrefix(name, "-") && strings.Contains(name, "x") {
				exports = true
			}
		}
	}
}
