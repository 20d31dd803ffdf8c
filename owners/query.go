package owners

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A query looks up many places in one request. Every value goes in a variable.
type query struct {
	roots       []*root
	riders      []*rider
	fragments   []string
	definitions []string
	values      map[string]any
}

// A root is one root field of a query. It answers for one place, or for a list of nodes.
type root struct {
	field     string // the whole field, for one place
	selection string // what is asked of each node, for a list
	places    []*Place
}

func newQuery() *query { return &query{values: map[string]any{}} }

// variable adds a variable of a GraphQL type, and returns how the query refers to it.
func (q *query) variable(typeName string, value any) string {
	name := "v" + strconv.Itoa(len(q.values))
	q.values[name] = value
	q.definitions = append(q.definitions, "$"+name+":"+typeName)
	return "$" + name
}

// A rider is a question that goes along with a query, and then its answer.
type rider struct {
	question Question
	answer   Answer
}

func (q *query) with(riders []*rider) *query {
	q.riders = riders
	return q
}

// fragment adds a fragment on a type, and returns how the query spreads it.
func (q *query) fragment(typeName, fields string) string {
	name := "F" + strconv.Itoa(len(q.fragments))
	q.fragments = append(q.fragments, fmt.Sprintf(" fragment %s on %s{%s}", name, typeName, fields))
	return "..." + name
}

func (q *query) add(field string, p *Place) {
	q.roots = append(q.roots, &root{field: field, places: []*Place{p}})
}

// addNode puts p in the list of the nodes of which the same is asked.
func (q *query) addNode(selection string, p *Place) {
	for _, root := range q.roots {
		if root.selection == selection {
			root.places = append(root.places, p)
			return
		}
	}
	q.roots = append(q.roots, &root{selection: selection, places: []*Place{p}})
}

func alias(rootIndex int) string { return "f" + strconv.Itoa(rootIndex) }

// finish gives each list its variable, and returns the query's text.
func (q *query) finish() string {
	var fields []string
	for i, root := range q.roots {
		field := root.field
		if root.selection != "" {
			var ids []string
			for _, p := range root.places {
				ids = append(ids, p.Target.Key)
			}
			field = fmt.Sprintf("nodes(ids:%s){%s}", q.variable("[ID!]!", ids), root.selection)
		}
		fields = append(fields, alias(i)+":"+field)
	}
	for i, rider := range q.riders {
		fields = append(fields, alias(len(q.roots)+i)+":"+rider.question.field(q))
	}
	text := "query SafeghOwners"
	if len(q.definitions) > 0 {
		text += "(" + strings.Join(q.definitions, ",") + ")"
	}
	return text + "{" + strings.Join(fields, " ") + "}" + strings.Join(q.fragments, "")
}

// ask fills in the query's places. If the whole query failed, it also returns why.
func (r *Resolver) ask(ctx context.Context, q *query) error {
	if len(q.roots)+len(q.riders) == 0 {
		return nil
	}
	text := q.finish()
	answer, err := r.graphQL(ctx, text, q.values)
	for i, rider := range q.riders {
		rider.answer = Answer{Err: err}
		if err == nil {
			rider.answer = answer.answerAt(alias(len(q.roots) + i))
		}
	}
	for i, root := range q.roots {
		objects := root.objects(answer.Data[alias(i)])
		for index, p := range root.places {
			switch fieldErr := answer.errorAt(alias(i), index); {
			case err != nil:
				p.Err = err
			case fieldErr != nil:
				p.Err = fieldErr
			case index >= len(objects):
				p.Err = errNotFound
			default:
				p.Err = p.read(objects[index], r.site)
			}
		}
	}
	return err
}

// objects splits the root's value into one object for each place.
func (r *root) objects(value json.RawMessage) []json.RawMessage {
	if r.selection == "" && value != nil {
		return []json.RawMessage{value}
	}
	var list []json.RawMessage
	_ = json.Unmarshal(value, &list) // what is missing from the list is not found
	return list
}

// errorAt returns the error that concerns one root field, or one element of it.
// Without this a field that failed would pass for one that is null.
func (a graphQLAnswer) errorAt(alias string, index int) error {
	for _, e := range a.Errors {
		if e.concerns(alias, index) {
			return e.err()
		}
	}
	return nil
}

func (e graphQLError) concerns(alias string, index int) bool {
	switch {
	case len(e.Path) == 0: // the whole query
		return true
	case e.Path[0] != alias:
		return false
	case len(e.Path) == 1:
		return true
	}
	element, inList := e.Path[1].(float64)
	return !inList || int(element) == index
}
