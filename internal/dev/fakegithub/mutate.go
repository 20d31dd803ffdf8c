package fakegithub

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// A mutation is one field of Mutation, being carried out.
type mutation struct {
	*execution
	args    fields  // its input
	named   []*Node // what the IDs in args resolved to
	payload *Node
	write   Write
}

// mutate accepts any mutation whose IDs resolve: it applies the effect, if
// there is one, logs the write and returns a payload of the right type.
func (x *execution) mutate(field *ast.FieldDefinition, args fields) any {
	m := &mutation{execution: x, payload: x.value(field.Type.Name(), nil), write: x.newWrite()}
	m.args, _ = args["input"].(fields)
	m.write.Mutation, m.write.Input = field.Name, m.args
	for _, arg := range field.Arguments {
		if err := m.resolveNames(arg.Name, arg.Type, args[arg.Name]); err != nil {
			return err
		}
	}
	for _, n := range m.named {
		m.write.landOn(n)
	}
	if err := m.apply(field.Name); err != nil {
		return err
	}
	x.writes = append(x.writes, m.write)
	m.fillPayload()
	x.settle(m.payload.repo)
	return m.payload
}

// resolveNames finds every node that an input value names, at any depth.
func (m *mutation) resolveNames(name string, t *ast.Type, value any) *queryError {
	var found any
	switch {
	case value == nil:
	case t.Elem != nil:
		for _, item := range items(value) {
			if err := m.resolveNames(name, t.Elem, item); err != nil {
				return err
			}
		}
	case t.NamedType == "ID":
		found = m.nodeOrError(value)
	case name == "repositoryNameWithOwner":
		repo, _ := m.findRepo(text(value))
		found = orNotFound(repo, "a Repository with the name '"+text(value)+"'")
	default:
		object, _ := value.(fields)
		for _, field := range m.schema.Types[t.NamedType].Fields {
			if err := m.resolveNames(field.Name, field.Type, object[field.Name]); err != nil {
				return err
			}
		}
	}
	if n, ok := found.(*Node); ok {
		m.named = append(m.named, n)
	}
	err, _ := found.(*queryError)
	return err
}

// fillPayload gives each link that the effect left unset a node that the input
// named, or else a new one that belongs with the first of those.
func (m *mutation) fillPayload() {
	m.payload.fields["clientMutationId"] = m.args["clientMutationId"]
	m.payload.wired, m.payload.owner = true, m.viewer
	if len(m.named) > 0 {
		m.payload.repo, m.payload.owner = m.named[0].repo, m.named[0].owner
	}
	for _, field := range m.schema.Types[m.payload.Type].Fields {
		_, set := m.payload.fields[field.Name]
		isList := field.Type.Elem != nil
		if set || isList || strings.HasSuffix(field.Type.Name(), "Actor") {
			continue
		}
		for _, n := range m.named {
			if canBe(m.schema, field.Type.Name(), n.Type) {
				m.payload.fields[field.Name] = n
				break
			}
		}
	}
}

// node returns what the input's ID field names, or nil.
func (m *mutation) node(field string) *Node { return m.byID(text(m.args[field])) }

func (m *mutation) nodes(field string) []*Node {
	var found []*Node
	for _, id := range items(m.args[field]) {
		found = append(found, m.byID(text(id)))
	}
	return found
}

// nodesWithin returns what one ID field names in each of a list of objects.
func (m *mutation) nodesWithin(list, field string) []*Node {
	var found []*Node
	for _, item := range items(m.args[list]) {
		object, _ := item.(fields)
		found = append(found, m.byID(text(object[field])))
	}
	return found
}
