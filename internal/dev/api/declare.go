package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// declare writes as much of an object's declaration as another module can depend on.
func (d *description) declare(object types.Object) string {
	name := flatName(object)
	switch object := object.(type) {
	case *types.Const:
		typ := d.spell(object.Type())
		if strings.HasPrefix(typ, "untyped ") {
			typ = ""
		}
		return fmt.Sprintf("const %s %s = %s", name, typ, object.Val().ExactString())
	case *types.Var:
		return fmt.Sprintf("var %s %s", name, d.spell(object.Type()))
	case *types.Func:
		return "func " + name + d.signature(object)
	}
	if alias, ok := object.Type().(*types.Alias); ok {
		return fmt.Sprintf("type %s = %s", name, d.spell(alias.Rhs()))
	}
	return d.declareType(name, object.Type().(*types.Named))
}

func (d *description) signature(function types.Object) string {
	return strings.TrimPrefix(d.spell(function.Type()), "func")
}

func (d *description) declareType(name string, t *types.Named) string {
	head := "type " + d.spell(t) // with its type parameters
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		return head + " " + d.interfaceBody(underlying)
	case *types.Struct:
		return d.declareStruct(head, name, t) + d.methods(name, t)
	default:
		return head + " " + d.spell(underlying) + d.methods(name, t)
	}
}

func (d *description) interfaceBody(t *types.Interface) string {
	if !t.IsMethodSet() {
		return d.spell(t) // a constraint
	}
	var lines []string
	for method := range t.Methods() {
		if method.Exported() {
			lines = append(lines, method.Name()+d.signature(method))
		} else {
			lines = append(lines, "sealed()") // no other module can implement it
		}
	}
	slices.Sort(lines)
	return "interface {\n" + strings.Join(slices.Compact(lines), "\n") + "\n}"
}

// declareStruct keeps the exported fields, and whether == works. Promoted fields go into a
// struct of their own, since a literal cannot set them.
func (d *description) declareStruct(head, name string, t *types.Named) string {
	var direct, promoted string
	for _, fieldName := range fieldNames(t, map[types.Type]bool{}) {
		found, path, _ := types.LookupFieldOrMethod(t, true, nil, fieldName)
		field, isField := found.(*types.Var)
		if !isField {
			continue // it is ambiguous, or a method hides it
		}
		line := fieldName + " " + d.spell(field.Type()) + "\n"
		if len(path) == 1 {
			direct += line
		} else {
			promoted += line
		}
	}
	if !types.Comparable(t) {
		direct += "_ [0]func() // not comparable\n"
	}
	if promoted == "" {
		return fmt.Sprintf("%s struct {\n%s}", head, direct)
	}
	inner := "promoted_" + name
	return fmt.Sprintf("%s struct {\n%s*%s\n}\n\ntype %[3]s struct {\n%s}", head, direct, inner, promoted)
}

// fieldNames lists the exported fields of a struct and of those that it embeds, sorted.
func fieldNames(t types.Type, visited map[types.Type]bool) (names []string) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct || visited[t] {
		return nil
	}
	visited[t] = true
	for field := range fields.Fields() {
		if field.Exported() {
			names = append(names, field.Name())
		}
		if field.Embedded() {
			names = append(names, fieldNames(field.Type(), visited)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// methods declares the exported methods of t and of a pointer to it, promoted ones included.
func (d *description) methods(name string, t *types.Named) (text string) {
	onValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		method := selection.Obj()
		if !method.Exported() {
			continue
		}
		receiver := name + receiverParameters(method.(*types.Func))
		if onValue.Lookup(nil, method.Name()) == nil {
			receiver = "*" + receiver
		}
		text += fmt.Sprintf("\nfunc (%s) %s%s", receiver, method.Name(), d.signature(method))
	}
	return text
}

// receiverParameters writes the "[K, V]" of a generic type's method.
func receiverParameters(method *types.Func) string {
	var names []string
	for parameter := range method.Signature().RecvTypeParams().TypeParams() {
		names = append(names, parameter.Obj().Name())
	}
	if names == nil {
		return ""
	}
	return "[" + strings.Join(names, ", ") + "]"
}
