package aspect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/takeback"
)

// A fieldValue is what a project's item has in one field. At most one of the values is set.
type fieldValue struct {
	Type  string `json:"__typename"`
	Field struct{ ID string }

	Text, Date, OptionID, IterationID string
	Number                            *float64
}

var projectFieldRow = row{
	fields: "...on ProjectV2Item{fieldValues(first:100){totalCount nodes{__typename" +
		" ...on ProjectV2ItemFieldValueCommon{field{...on ProjectV2FieldCommon{id}}}" +
		" ...on ProjectV2ItemFieldTextValue{text} ...on ProjectV2ItemFieldNumberValue{number}" +
		" ...on ProjectV2ItemFieldDateValue{date} ...on ProjectV2ItemFieldSingleSelectValue{optionId}" +
		" ...on ProjectV2ItemFieldIterationValue{iterationId}}}}",
	context:   "...on ProjectV2Item{project{id}}",
	exactness: takeback.Exact,
	value: func(n *node, c record.Change) (string, error) {
		for _, value := range n.FieldValues.Nodes {
			if value.Field.ID == c.Item {
				return value.asInput()
			}
		}
		if n.FieldValues.TotalCount > len(n.FieldValues.Nodes) {
			return "", errTooMany
		}
		return "", nil
	},
	restore: restoreProjectField,
}

// asInput returns the JSON of the ProjectV2FieldValue that sets v.
func (v fieldValue) asInput() (string, error) {
	var in input
	switch {
	case v.Type == "ProjectV2ItemFieldMultiSelectValue": // older servers reject a query that names this type
		return "", errors.New("a field with several options cannot be read")
	case v.Text != "":
		in = input{"text": v.Text}
	case v.Number != nil:
		in = input{"number": *v.Number}
	case v.Date != "":
		in = input{"date": v.Date}
	case v.OptionID != "":
		in = input{"singleSelectOptionId": v.OptionID}
	case v.IterationID != "":
		in = input{"iterationId": v.IterationID}
	default:
		return "", nil
	}
	encoded, err := json.Marshal(in)
	return string(encoded), err
}

func restoreProjectField(n *node, c record.Change) (Step, error) {
	if n.Project == nil {
		return Step{}, errors.New("the item's project cannot be read")
	}
	field := "the project's field " + quoted(cmp.Or(c.Extra["field"], c.Item))
	in := input{"projectId": n.Project.ID, "itemId": c.Subject, "fieldId": c.Item}
	if c.Before == "" {
		return mutation("clearProjectV2ItemFieldValue", in, "clear "+field), nil
	}
	var value input
	if err := json.Unmarshal([]byte(c.Before), &value); err != nil {
		return Step{}, fmt.Errorf("the field's earlier value cannot be read: %w", err)
	}
	in["value"] = value
	shown := c.Extra["before"]
	for _, only := range value {
		shown = cmp.Or(shown, fmt.Sprint(only))
	}
	return mutation("updateProjectV2ItemFieldValue", in, "set "+field+" back to "+quoted(shown)), nil
}
