package fakegithub

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
)

// This file holds the values that a project's items have for its fields.

var aProjectItem = []string{"ProjectV2Item"}

func init() {
	maps.Copy(effects, map[string]effect{
		"updateProjectV2ItemFieldValue": {"itemId", aProjectItem, (*mutation).setFieldValue},
		"clearProjectV2ItemFieldValue":  {"itemId", aProjectItem, (*mutation).setFieldValue},
	})
	accountRoutes = append(accountRoutes, on("PATCH", "/(?:orgs|users)/*/projectsV2/#/items/#", (*restCall).editItem))
}

// A valueKind is how a project keeps the values of fields of one data type.
type valueKind struct {
	dataType string
	input    string // its key in a ProjectV2FieldValue
	typeName string
	output   string // the field of that type that gives it back
}

var valueKinds = []valueKind{
	{dataType: "TEXT", input: "text", typeName: "ProjectV2ItemFieldTextValue", output: "text"},
	{dataType: "NUMBER", input: "number", typeName: "ProjectV2ItemFieldNumberValue", output: "number"},
	{dataType: "DATE", input: "date", typeName: "ProjectV2ItemFieldDateValue", output: "date"},
	{dataType: "ITERATION", input: "iterationId", typeName: "ProjectV2ItemFieldIterationValue", output: "iterationId"},
	{
		dataType: "SINGLE_SELECT", input: "singleSelectOptionId",
		typeName: "ProjectV2ItemFieldSingleSelectValue", output: "optionId",
	},
}

// AddProjectField adds a field to an account's first project. One with options is a single select.
func (s *Server) AddProjectField(login, name, dataType string, options ...string) *Node {
	project := s.Account(login).List("projectsV2")[0]
	s.mu.Lock()
	defer s.mu.Unlock()
	typeName := "ProjectV2Field"
	if len(options) > 0 {
		typeName = "ProjectV2SingleSelectField"
	}
	field := s.create(typeName, project, fields{"project": project, "name": name, "dataType": dataType})
	for i, option := range options {
		field.add("options", s.value("ProjectV2SingleSelectFieldOption", fields{
			"id": fmt.Sprintf("%08x", i+1), "name": option,
		}))
	}
	return project.add("fields", field)
}

// setValue gives an item a value for a field, or none if value is nil.
func (s *Server) setValue(item, field *Node, kind valueKind, value any) {
	ofField := func(n *Node) bool { return n.link("field") == field }
	item.fields["fieldValues"] = slices.DeleteFunc(slices.Clone(item.list("fieldValues")), ofField)
	if value == nil {
		return
	}
	made := s.create(kind.typeName, item, fields{"item": item, "field": field, kind.output: value})
	made.fields["name"] = field.find("options", "id", text(value)).get("name")
	item.add("fieldValues", made)
}

func valueByName(item *Node, name string) *Node {
	for _, value := range item.list("fieldValues") {
		if value.link("field").text("name") == name {
			return value
		}
	}
	return nil
}

func (m *mutation) setFieldValue(item *Node) *queryError {
	given, _ := m.args["value"].(fields)
	var kind valueKind
	if i := slices.IndexFunc(valueKinds, func(k valueKind) bool { return given[k.input] != nil }); i >= 0 {
		kind = valueKinds[i]
	}
	m.setValue(item, m.node("fieldId"), kind, given[kind.input])
	return nil
}

func (r *restCall) editItem() response {
	item := ofType("ProjectV2Item", r.byNumber(r.param[2]))
	if item == nil {
		return notFound
	}
	for _, entry := range items(r.input["fields"]) {
		change, _ := entry.(fields)
		field := r.byNumber(text(change["id"]))
		i := slices.IndexFunc(valueKinds, func(k valueKind) bool { return k.dataType == field.text("dataType") })
		if i < 0 {
			return failure(http.StatusUnprocessableEntity, "Validation Failed")
		}
		r.setValue(item, field, valueKinds[i], change["value"])
	}
	return r.show(item)
}
