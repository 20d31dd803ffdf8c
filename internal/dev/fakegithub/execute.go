package fakegithub

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// An execution runs one GraphQL operation. It writes JSON as it goes, because
// keys must keep the query's order.
type execution struct {
	*call
	schema    *ast.Schema
	variables map[string]any
	errors    []*queryError
	out       []byte
}

func (c *call) graphQL() response {
	if c.input == nil {
		return failure(http.StatusBadRequest, "Problems parsing JSON")
	}
	x := &execution{call: c, schema: c.site.schema()}
	op, errs := x.prepare()
	if errs != nil {
		return rejected(errs...)
	}
	root := "Query"
	if op.Operation == ast.Mutation {
		root = "Mutation"
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	x.out = append(x.out, `{"data":`...)
	x.complete(ast.NamedType(root, nil), c.value(root, nil), op.SelectionSet, nil)
	if x.errors != nil {
		x.out = append(x.out, `,"errors":`...)
		x.writeJSON(x.errors)
	}
	return response{status: http.StatusOK, body: append(x.out, '}')}
}

func rejected(errs ...*queryError) response { return reply(http.StatusOK, fields{"errors": errs}) }

// complete writes value as type t. It reports false if that left a null where
// t forbids one, in which case the parent must become null. A *queryError is a
// null with a reason.
func (x *execution) complete(t *ast.Type, value any, set ast.SelectionSet, path []any) bool {
	start := len(x.out)
	if x.writeValue(t, value, set, path) {
		return true
	}
	x.out = append(x.out[:start], "null"...)
	return !t.NonNull
}

func (x *execution) writeValue(t *ast.Type, value any, set ast.SelectionSet, path []any) bool {
	switch value := value.(type) {
	case nil:
		return false
	case *queryError:
		value.Path = slices.Clone(path)
		x.errors = append(x.errors, value)
		return false
	case *Node:
		return value != nil && x.writeObject(value, set, path)
	case []*Node:
		return writeList(x, t.Elem, value, set, path)
	case []any:
		return writeList(x, t.Elem, value, set, path)
	}
	x.writeJSON(value)
	return true
}

func writeList[T any](x *execution, elem *ast.Type, list []T, set ast.SelectionSet, path []any) bool {
	x.out = append(x.out, '[')
	for i, item := range list {
		if i > 0 {
			x.out = append(x.out, ',')
		}
		if !x.complete(elem, item, set, append(path, i)) {
			return false
		}
	}
	x.out = append(x.out, ']')
	return true
}

func (x *execution) writeObject(n *Node, set ast.SelectionSet, path []any) bool {
	def := x.schema.Types[n.Type]
	if def == nil {
		return false
	}
	x.out = append(x.out, '{')
	for i, field := range x.collect(nil, n.Type, set) {
		if i > 0 {
			x.out = append(x.out, ',')
		}
		x.out = append(append(append(x.out, '"'), field.Alias...), '"', ':')
		if field.Name == "__typename" {
			x.writeJSON(n.Type)
			continue
		}
		fieldDef := def.Fields.ForName(field.Name)
		value := x.resolve(n, fieldDef, field.ArgumentMap(x.variables))
		if !x.complete(fieldDef.Type, value, field.SelectionSet, append(path, field.Alias)) {
			return false
		}
	}
	x.out = append(x.out, '}')
	return true
}

func (x *execution) writeJSON(value any) {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	x.out = append(x.out, encoded...)
}

// collect appends the fields of set that apply to typeName, merging those that share a key.
func (x *execution) collect(found []*ast.Field, typeName string, set ast.SelectionSet) []*ast.Field {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			applies := selection.TypeCondition == "" || canBe(x.schema, selection.TypeCondition, typeName)
			if applies && x.included(selection.Directives) {
				found = x.collect(found, typeName, selection.SelectionSet)
			}
		case *ast.FragmentSpread:
			if x.included(selection.Directives) && canBe(x.schema, selection.Definition.TypeCondition, typeName) {
				found = x.collect(found, typeName, selection.Definition.SelectionSet)
			}
		case *ast.Field:
			if !x.included(selection.Directives) {
				continue
			}
			i := slices.IndexFunc(found, func(f *ast.Field) bool { return f.Alias == selection.Alias })
			if i < 0 {
				found = append(found, selection)
				continue
			}
			merged := *found[i]
			merged.SelectionSet = slices.Concat(merged.SelectionSet, selection.SelectionSet)
			found[i] = &merged
		}
	}
	return found
}

func (x *execution) included(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		condition := directive.ArgumentMap(x.variables)["if"]
		skipped := directive.Name == "skip" && condition == true
		leftOut := directive.Name == "include" && condition == false
		if skipped || leftOut {
			return false
		}
	}
	return true
}
