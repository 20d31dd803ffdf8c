package fakegithub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

const (
	maxPage  = 100
	maxNodes = 500_000
)

// A queryError is one entry in a GraphQL response's errors.
type queryError struct {
	Type    string `json:"type,omitempty"`
	Path    []any  `json:"path,omitempty"`
	Message string `json:"message"`
}

func errorf(errorType, format string, args ...any) *queryError {
	return &queryError{Type: errorType, Message: fmt.Sprintf(format, args...)}
}

// Clients recognise an older server by the wording of these two errors.
var (
	unknownField = regexp.MustCompile(`^Cannot query field "(\w+)" on type "(\w+)".*`)
	unknownType  = regexp.MustCompile(`^Unknown type "(\w+)".*`)
)

// prepare picks the operation to run, and returns whatever makes GitHub reject
// the request as a whole.
func (x *execution) prepare() (*ast.OperationDefinition, []*queryError) {
	query := text(x.input["query"])
	if query == "" {
		return nil, []*queryError{errorf("", "A query attribute must be specified and must be a string.")}
	}
	doc, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil {
		return nil, []*queryError{errorf("", "Parse error: %v", err)}
	}
	var errs []*queryError
	for _, problem := range validator.ValidateWithRules(x.schema, doc, nil) {
		if !onlyTypesConflict(problem.Message) {
			message := unknownField.ReplaceAllString(problem.Message, "Field '$1' doesn't exist on type '$2'")
			message = unknownType.ReplaceAllString(message, "No such type $1, so it can't be a fragment condition")
			errs = append(errs, &queryError{Message: message})
		}
	}
	if errs != nil {
		return nil, errs
	}

	op := doc.Operations.ForName(text(x.input["operationName"]))
	if op == nil {
		return nil, []*queryError{errorf("", "No operation named %q", text(x.input["operationName"]))}
	}
	variables, _ := x.input["variables"].(fields)
	if x.variables, err = validator.VariableValues(x.schema, op, variables); err != nil {
		return nil, []*queryError{errorf("", "Variable was provided invalid value: %v", err)}
	}
	if nodes := x.audit(op.SelectionSet, 1); nodes > maxNodes {
		x.errors = append(x.errors, errorf("MAX_NODE_LIMIT_EXCEEDED",
			"This query requests up to %.0f possible nodes which exceeds the maximum limit of 500,000.", nodes))
	}
	return op, x.errors
}

// onlyTypesConflict recognises the one rule that GitHub does not apply: gh
// selects both Issue.state and PullRequest.state under one key.
func onlyTypesConflict(message string) bool {
	return strings.Contains(message, "they return conflicting types") &&
		!strings.Contains(message, "are different fields") && !strings.Contains(message, "differing arguments")
}

// audit checks scopes and page sizes, which GitHub does before it runs anything,
// and counts the nodes that set could return for so many parents.
func (x *execution) audit(set ast.SelectionSet, parents float64) (nodes float64) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			nodes += x.audit(selection.SelectionSet, parents)
		case *ast.FragmentSpread:
			nodes += x.audit(selection.Definition.SelectionSet, parents)
		case *ast.Field:
			if scope := x.token.missingScope(selection); scope != "" {
				x.errors = append(x.errors, errorf("INSUFFICIENT_SCOPES",
					"Your token has not been granted the required scopes to execute this query. "+
						"The '%s' field requires one of the following scopes: ['%s'], "+
						"but your token has only been granted the: ['%s'] scopes.",
					selection.Name, scope, strings.Join(x.token.scopes, "', '")))
			}
			each := parents
			if isConnection(selection.Definition) {
				each *= float64(x.pageSize(selection))
				nodes += each
			}
			nodes += x.audit(selection.SelectionSet, each)
		}
	}
	return nodes
}

func (x *execution) pageSize(field *ast.Field) int {
	args := field.ArgumentMap(x.variables)
	size := integer(args["first"]) + integer(args["last"])
	var err *queryError
	switch {
	case args["first"] != nil && args["last"] != nil:
		err = errorf("INVALID_PAGINATION",
			"Passing both `first` and `last` to paginate the `%s` connection is not supported.", field.Name)
	case args["first"] == nil && args["last"] == nil:
		if selectsRecords(field.SelectionSet) {
			err = errorf("MISSING_PAGINATION_BOUNDARIES",
				"You must provide a `first` or `last` value to properly paginate the `%s` connection.", field.Name)
		}
	case size == 0 && field.ObjectDefinition.Name == "ProjectV2":
		// gh's project commands ask for no items this way.
	case size < 1 || size > maxPage:
		err = errorf("EXCESSIVE_PAGINATION",
			"Requesting %d records on the `%s` connection is outside the limit of 1 to 100 records.", size, field.Name)
	}
	if err != nil {
		x.errors = append(x.errors, err)
	}
	return size
}

func selectsRecords(set ast.SelectionSet) bool {
	return slices.ContainsFunc(set, func(selection ast.Selection) bool {
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			return selectsRecords(selection.SelectionSet)
		case *ast.FragmentSpread:
			return selectsRecords(selection.Definition.SelectionSet)
		case *ast.Field:
			return selection.Name == "nodes" || selection.Name == "edges"
		}
		return false
	})
}
