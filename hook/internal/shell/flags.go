package shell

import (
	"slices"
	"strings"
)

// A Syntax describes how a program reads its arguments: clusters (-am), attached
// values (-XPOST, --method=POST), and "--".
type Syntax struct {
	// Flags lists flags with spaces between. "-m=" takes a value, and "-S?" only an
	// attached one. A flag that is not listed takes none.
	Flags string
	// Abbreviates is set if a long flag may be cut short. Then those that a rule
	// asks about must be listed, and so must any whole flag that is a prefix of one.
	Abbreviates bool
	// Stops is set if the first operand ends the flags.
	Stops bool
}

// Args are arguments taken apart.
type Args struct {
	Flags    []Flag
	Operands []Word
}

// A Flag is one flag under its full name, with its dashes.
type Flag struct {
	Name  string
	Value Word
	In    Word // the word that holds its name, perhaps in a cluster
}

// Read takes words apart as the program would.
func (s Syntax) Read(words []Word) Args {
	var args Args
	specs := strings.Fields(s.Flags)
	for i := 0; i < len(words); i++ {
		word := words[i]
		next := func() (value Word) {
			if i+1 < len(words) {
				i++
				value = words[i]
			}
			return value
		}
		switch text := word.Text; {
		case text == "--":
			args.Operands = append(args.Operands, words[i+1:]...)
			return args
		case len(text) < 2 || text[0] != '-':
			if s.Stops {
				args.Operands = words[i:]
				return args
			}
			args.Operands = append(args.Operands, word)
		case text[1] == '-':
			name, attached, hasValue := strings.Cut(text, "=")
			flag := Flag{Name: s.fullName(specs, name), Value: word.With(attached), In: word}
			if !hasValue && slices.Contains(specs, flag.Name+"=") {
				flag.Value = next()
			}
			args.Flags = append(args.Flags, flag)
		default:
			for rest := text[1:]; rest != ""; {
				flag := Flag{Name: "-" + rest[:1], In: word}
				rest = rest[1:]
				if takes := slices.Contains(specs, flag.Name+"="); takes && rest == "" {
					flag.Value = next()
				} else if takes && rest == "=" { // cut -d=
					flag.Value, rest = word.With(rest), ""
				} else if takes || strings.HasPrefix(rest, "=") || slices.Contains(specs, flag.Name+"?") {
					flag.Value, rest = word.With(strings.TrimPrefix(rest, "=")), ""
				}
				args.Flags = append(args.Flags, flag)
			}
		}
	}
	return args
}

func (s Syntax) fullName(specs []string, name string) string {
	if !s.Abbreviates {
		return name
	}
	var matches []string
	for _, spec := range specs {
		if full := strings.TrimRight(spec, "=?"); full == name {
			return name
		} else if strings.HasPrefix(full, name) {
			matches = append(matches, full)
		}
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return name
}

// Values returns the value of each use of the named flags, in order.
func (a Args) Values(names ...string) []Word {
	var values []Word
	for _, flag := range a.Flags {
		if slices.Contains(names, flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Last returns the value of the last of the named flags.
func (a Args) Last(names ...string) (Word, bool) {
	values := a.Values(names...)
	if len(values) == 0 {
		return Word{}, false
	}
	return values[len(values)-1], true
}

// Has reports whether one of the named flags is given.
func (a Args) Has(names ...string) bool { return len(a.Values(names...)) > 0 }

// Operand returns the text of the i-th operand, or "".
func (a Args) Operand(i int) string { return a.word(i).Text }

func (a Args) word(i int) Word {
	if i >= len(a.Operands) {
		return Word{}
	}
	return a.Operands[i]
}

// Drop returns the edits that remove each use of the named flags, which take no value.
func (a Args) Drop(names ...string) []Edit {
	var edits []Edit
	for _, flag := range a.Flags {
		if slices.Contains(names, flag.Name) {
			edits = append(edits, flag.Replace(""))
		}
	}
	return edits
}

// Replace returns the edit that puts a long flag, or nothing, in the place of one that takes no value.
func (f Flag) Replace(long string) Edit {
	inCluster := len(f.Name) == 2 && f.In.Text != f.Name
	switch {
	case inCluster:
		before, _, _ := strings.Cut(f.In.Text, f.Name[1:])
		return f.In.ReplacePrefix(before+f.Name[1:], strings.TrimSpace(long+" "+before))
	case long == "":
		return f.In.Drop()
	}
	return f.In.Replace(long)
}

// After returns the operands that follow the first n.
func (a Args) After(n int) []Word { return a.Operands[min(n, len(a.Operands)):] }
