package graphql

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/safegh/safegh/internal/lazy"
)

// A Mutation is one field at the root of a mutation operation.
type Mutation struct {
	Name   string // as the schema has it, never the alias
	Inputs []Input
	// EmptyLists names the inputs that are given a list of no items, which as a rule clears them.
	EmptyLists []string
}

// An Input is one value given to a mutation, at any depth. Nulls are left out.
type Input struct {
	Name    string // of the input field that holds it
	Item    int    // tells apart the objects of a list; inputs of one object share it
	Value   string
	ID      bool // it is a node ID
	Literal bool // it is typed into the query's text, not passed in a variable
}

// Value returns the first input called name, or "".
func (m Mutation) Value(name string) string {
	for _, in := range m.Inputs {
		if in.Name == name {
			return in.Value
		}
	}
	return ""
}

type walker struct {
	variables map[string]any
	fragments map[string]*ast.FragmentDefinition

	definitions map[string]*ast.VariableDefinition
	spread      map[string]bool
	mutations   []Mutation
	visited     int
	err         error
}

// A slot is the place where a value stands.
type slot struct {
	Input
	typ       string // from the table, else as a variable declares it, else ""
	fromTable bool
	onlyIDs   bool // the value is a default that a variable overrides
}

func (w *walker) operation(op *ast.OperationDefinition) {
	w.spread, w.definitions = map[string]bool{}, map[string]*ast.VariableDefinition{}
	for _, definition := range op.VariableDefinitions {
		if w.definitions[definition.Variable] != nil {
			w.err = fmt.Errorf("the variable $%s is defined twice", definition.Variable)
		}
		w.definitions[definition.Variable] = definition
	}
	w.selections(op.SelectionSet)
}

func (w *walker) selections(selections ast.SelectionSet) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			w.selections(s.SelectionSet)
		case *ast.FragmentSpread:
			if fragment := w.fragments[s.Name]; fragment == nil {
				w.err = fmt.Errorf("the fragment %s is not defined", s.Name)
			} else if !w.spread[s.Name] && w.count() {
				w.spread[s.Name] = true
				w.selections(fragment.SelectionSet)
			}
		case *ast.Field:
			if s.Name == "__typename" || !w.count() {
				continue
			}
			w.mutations = append(w.mutations, Mutation{Name: s.Name})
			for _, arg := range s.Arguments {
				w.literal(slot{typ: s.Name}.member(arg.Name, 0), arg.Value)
			}
		}
	}
}

// count bounds the work, since one variable can be used many times.
func (w *walker) count() bool {
	w.visited++
	if w.visited > maxValues {
		w.err = fmt.Errorf("its mutations are given more than the limit of %d values", maxValues)
	}
	return w.err == nil
}

func (w *walker) literal(at slot, value *ast.Value) {
	if !w.count() {
		return
	}
	switch value.Kind {
	case ast.NullValue:
	case ast.Variable:
		w.variable(at, value.Raw)
	case ast.ListValue:
		w.list(at, len(value.Children))
		for _, child := range value.Children {
			w.literal(at, child.Value)
		}
	case ast.ObjectValue:
		item := w.visited
		for _, child := range value.Children {
			w.literal(at.member(child.Name, item), child.Value)
		}
	default:
		at.Literal = true
		w.leaf(at, value.Raw)
	}
}

func (w *walker) variable(at slot, name string) {
	given, isGiven := w.variables[name]
	definition := w.definitions[name]
	if definition != nil && at.typ == "" {
		at.typ = definition.Type.Name()
	}
	w.json(at, given)
	if definition != nil && definition.DefaultValue != nil {
		at.onlyIDs = isGiven
		w.literal(at, definition.DefaultValue)
	}
}

func (w *walker) json(at slot, value any) {
	if !w.count() {
		return
	}
	switch v := value.(type) {
	case nil:
	case []any:
		w.list(at, len(v))
		for _, element := range v {
			w.json(at, element)
		}
	case map[string]any:
		item := w.visited
		for _, name := range slices.Sorted(maps.Keys(v)) {
			w.json(at.member(name, item), v[name])
		}
	case string:
		w.leaf(at, v)
	default:
		w.leaf(at, fmt.Sprint(v))
	}
}

// list notes a list that is empty, since no leaf will tell of it.
func (w *walker) list(at slot, items int) {
	if items == 0 && !at.onlyIDs {
		m := &w.mutations[len(w.mutations)-1]
		m.EmptyLists = append(m.EmptyLists, at.Name)
	}
}

func (w *walker) leaf(at slot, value string) {
	at.Value = value
	// An input that the table lacks is newer than it, so only its shape can tell.
	unlisted := !at.fromTable && at.Name != "clientMutationId"
	if at.typ == "ID" {
		at.ID = value != ""
	} else {
		at.ID = unlisted && idShaped(value)
	}
	if at.ID || !at.onlyIDs {
		m := &w.mutations[len(w.mutations)-1]
		m.Inputs = append(m.Inputs, at.Input)
	}
}

func (s slot) member(name string, item int) slot {
	member := slot{Input: Input{Name: name, Item: item}, onlyIDs: s.onlyIDs}
	members, _ := inputs.Get(s.typ)
	for entry := range strings.SplitSeq(members, " ") {
		if typ, ok := strings.CutPrefix(entry, name+":"); ok {
			member.typ, member.fromTable = typ, true
		}
	}
	return member
}

var (
	currentID = lazy.Regexp(`^[A-Z][A-Za-z0-9]{0,9}_[A-Za-z0-9_-]{4,}=*$`)
	legacyID  = lazy.Regexp(`^\d+:[A-Z][A-Za-z]`)
)

// idShaped reports whether s has either form of a node ID. Enum values such as
// NOT_PLANNED are all in upper case, and IDs never are.
func idShaped(s string) bool {
	if currentID().MatchString(s) {
		return s != strings.ToUpper(s)
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(s, "=\n"))
	return err == nil && legacyID().Match(decoded)
}
