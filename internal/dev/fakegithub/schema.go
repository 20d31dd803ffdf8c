package fakegithub

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

//go:embed schema.graphql
var schemaText string

// Schema returns GitHub's published schema. It is shared, and must not be changed.
func Schema() *ast.Schema { return currentSchema() }

var (
	currentSchema = sync.OnceValue(func() *ast.Schema { return loadSchema(func(*ast.SchemaDocument) {}) })
	olderSchema   = sync.OnceValue(func() *ast.Schema { return loadSchema(removeNewerTypes) })
)

func (at site) schema() *ast.Schema {
	if at == enterprise {
		return olderSchema()
	}
	return currentSchema()
}

func loadSchema(edit func(*ast.SchemaDocument)) *ast.Schema {
	doc, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "schema.graphql", Input: schemaText})
	if err != nil {
		panic(err)
	}
	edit(doc)
	schema, err := validator.ValidateSchemaDocument(doc)
	if err != nil {
		panic(err)
	}
	return schema
}

// removeNewerTypes takes out what an older Enterprise Server lacks, with
// everything that refers to it.
func removeNewerTypes(doc *ast.SchemaDocument) {
	newer := func(name string) bool {
		return strings.Contains(name, "IssueType") || strings.Contains(name, "IssueField") ||
			strings.Contains(name, "ProjectV2Status") || strings.HasPrefix(name, "issueType")
	}
	doc.Definitions = slices.DeleteFunc(doc.Definitions, func(def *ast.Definition) bool { return newer(def.Name) })
	for _, def := range doc.Definitions {
		def.Types = slices.DeleteFunc(def.Types, newer)
		def.Interfaces = slices.DeleteFunc(def.Interfaces, newer)
		def.Fields = slices.DeleteFunc(def.Fields, func(f *ast.FieldDefinition) bool {
			return newer(f.Name) || newer(f.Type.Name())
		})
		for _, f := range def.Fields {
			f.Arguments = slices.DeleteFunc(f.Arguments, func(arg *ast.ArgumentDefinition) bool {
				return newer(arg.Type.Name())
			})
		}
	}
}

// canBe reports whether an object of type concrete is a value of the named type.
func canBe(schema *ast.Schema, name, concrete string) bool {
	if name == concrete {
		return true
	}
	def, member := schema.Types[name], schema.Types[concrete]
	return member != nil && (slices.Contains(def.Types, concrete) || slices.Contains(member.Interfaces, name))
}

func isConnection(field *ast.FieldDefinition) bool {
	return strings.HasSuffix(field.Type.NamedType, "Connection") && field.Arguments.ForName("first") != nil
}

// introspect answers __type, as far as gh's feature detection reads it.
func (x *execution) introspect(name string) *Node {
	def := x.schema.Types[name]
	if def == nil {
		return nil
	}
	described := x.value("__Type", fields{"name": def.Name, "kind": string(def.Kind)})
	for _, f := range def.Fields {
		if def.Kind == ast.InputObject {
			described.add("inputFields", x.value("__InputValue", fields{"name": f.Name}))
			continue
		}
		field := described.add("fields", x.value("__Field", fields{"name": f.Name}))
		for _, arg := range f.Arguments {
			field.add("args", x.value("__InputValue", fields{"name": arg.Name}))
		}
	}
	for _, value := range def.EnumValues {
		described.add("enumValues", x.value("__EnumValue", fields{"name": value.Name}))
	}
	return described
}
