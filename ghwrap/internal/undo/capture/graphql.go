package capture

import (
	"encoding/json"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// A call is one mutation of a request.
type call struct {
	key   string // of its payload in the answer
	input fields
}

// callsIn returns the mutations of a request that the gate has parsed, in the order of the write's actions.
func callsIn(body []byte) []call {
	var request struct {
		Query, OperationName string
		Variables            json.RawMessage
	}
	decode(body, &request)
	document, err := parser.ParseQuery(&ast.Source{Input: request.Query})
	if err != nil {
		return nil
	}
	operation := document.Operations.ForName(request.OperationName)
	if operation == nil {
		return nil
	}
	w := walk{document: document, variables: variablesOf(operation, request.Variables), spread: map[string]bool{}}
	w.selections(operation.SelectionSet)
	return w.calls
}

func variablesOf(operation *ast.OperationDefinition, given json.RawMessage) fields {
	var quoted string
	if json.Unmarshal(given, &quoted) == nil { // GitHub also takes the object as a string
		given = []byte(quoted)
	}
	variables := fields{}
	decode(given, &variables)
	if variables == nil {
		variables = fields{}
	}
	for _, definition := range operation.VariableDefinitions {
		if definition.DefaultValue != nil && !variables.has(definition.Variable) {
			variables[definition.Variable], _ = valueOf(definition.DefaultValue, nil)
		}
	}
	return variables
}

type walk struct {
	document  *ast.QueryDocument
	variables fields
	spread    map[string]bool
	calls     []call
}

func (w *walk) selections(selections ast.SelectionSet) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			w.selections(s.SelectionSet)
		case *ast.FragmentSpread:
			if fragment := w.document.Fragments.ForName(s.Name); fragment != nil && !w.spread[s.Name] {
				w.spread[s.Name] = true
				w.selections(fragment.SelectionSet)
			}
		case *ast.Field:
			if s.Name == "__typename" {
				continue
			}
			arguments := fields{}
			for _, argument := range s.Arguments {
				arguments[argument.Name], _ = valueOf(argument.Value, w.variables)
			}
			w.calls = append(w.calls, call{key: s.Alias, input: arguments.object("input")})
		}
	}
}

// valueOf fills in the variables. One that is not given leaves its field out, which is not the same as a null.
func valueOf(value *ast.Value, variables fields) (_ any, given bool) {
	switch value.Kind {
	case ast.Variable:
		return variables[value.Raw], variables.has(value.Raw)
	case ast.ListValue:
		list := make([]any, len(value.Children))
		for i, child := range value.Children {
			list[i], _ = valueOf(child.Value, variables)
		}
		return list, true
	case ast.ObjectValue:
		object := map[string]any{}
		for _, child := range value.Children {
			if member, given := valueOf(child.Value, variables); given {
				object[child.Name] = member
			}
		}
		return object, true
	}
	literal, _ := value.Value(nil) // a number out of range is GitHub's to reject
	return literal, true
}
