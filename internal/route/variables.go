package route

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

// A TypedID is a node ID in the text of a mutation, and the input that holds it.
type TypedID struct{ Input, Value string }

// MoveIDs returns the query, on one line, with a variable in place of each typed ID, and the values
// of those variables by name. A variable whose default is such an ID loses the default.
// It returns "" unless the query is one operation that parses.
func MoveIDs(query string, ids []TypedID) (moved string, values map[string]string) {
	doc, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil || len(doc.Operations) != 1 || len(doc.Fragments) > 0 {
		return "", nil
	}
	m := mover{operation: doc.Operations[0], ids: ids, values: map[string]string{}}
	for _, definition := range m.operation.VariableDefinitions {
		preset := definition.DefaultValue
		isID := func(id TypedID) bool { return id.Value == preset.Raw }
		if preset != nil && slices.ContainsFunc(ids, isID) {
			m.values[definition.Variable] = preset.Raw
			definition.DefaultValue, definition.Type.NonNull = nil, true
		}
	}
	for _, selection := range m.operation.SelectionSet {
		if field, ok := selection.(*ast.Field); ok {
			for _, argument := range field.Arguments {
				m.move(argument.Name, argument.Value)
			}
		}
	}

	// The formatter escapes the line breaks of every string, so those that are left are only layout.
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithIndent("")).FormatQueryDocument(doc)
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", " "), m.values
}

type mover struct {
	operation *ast.OperationDefinition
	ids       []TypedID
	values    map[string]string
}

func (m mover) move(input string, value *ast.Value) {
	for _, child := range value.Children {
		if value.Kind == ast.ObjectValue {
			input = child.Name
		}
		m.move(input, child.Value)
	}
	if value.Kind == ast.Variable || !slices.Contains(m.ids, TypedID{Input: input, Value: value.Raw}) {
		return
	}
	name := input
	for n := 2; m.operation.VariableDefinitions.ForName(name) != nil; n++ {
		name = input + strconv.Itoa(n)
	}
	m.operation.VariableDefinitions = append(m.operation.VariableDefinitions,
		&ast.VariableDefinition{Variable: name, Type: ast.NonNullNamedType("ID", nil)})
	m.values[name] = value.Raw
	value.Kind, value.Raw = ast.Variable, name
}
