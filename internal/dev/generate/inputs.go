package main

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// inputs maps each mutation to its arguments, and each input object that a
// mutation can reach to its fields, as "name:Type name:Type". Mutations start
// in lower case and types in upper case, so the two cannot collide.
func inputs(schema *ast.Schema) map[string]string {
	rows := map[string]string{}
	var member func(name string, typ *ast.Type) string
	member = func(name string, typ *ast.Type) string {
		def := schema.Types[typ.Name()]
		if _, done := rows[def.Name]; !done && def.Kind == ast.InputObject {
			rows[def.Name] = ""
			var fields []string
			for _, field := range def.Fields {
				fields = append(fields, member(field.Name, field.Type))
			}
			rows[def.Name] = strings.Join(fields, " ")
		}
		return name + ":" + def.Name
	}
	for _, mutation := range schema.Mutation.Fields {
		var args []string
		for _, arg := range mutation.Arguments {
			args = append(args, member(arg.Name, arg.Type))
		}
		rows[mutation.Name] = strings.Join(args, " ")
	}
	return rows
}
