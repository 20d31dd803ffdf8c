// Package graphql says what a GraphQL request does: which mutations it runs,
// and which IDs and texts they are given. It does no I/O.
//
// Begin with [Parse]. A request that Parse rejects cannot be checked, so a
// caller must not send it. Parse does not validate against the schema: GitHub
// does that, and its schema may be newer than the table here.
package graphql

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	maxQuerySize = 1 << 20 // bytes of query text
	maxDepth     = 64      // of brackets, in the query and in the variables
	maxValues    = 50_000  // given to the mutations of one request
)

// A Request is one GraphQL request.
type Request struct {
	// Mutations is empty for a read. It includes those under @skip or @include.
	Mutations []Mutation

	strings map[string]bool     // every string in the query and its variables
	fields  map[string][]string // the fields that stand behind each response key
}

// Parse reads the JSON body of a request.
func Parse(body []byte) (*Request, error) {
	r := &Request{strings: map[string]bool{}, fields: map[string][]string{}}
	envelope, err := r.decodeObject(body)
	if err != nil {
		return nil, fmt.Errorf("the request is not a JSON object: %w", err)
	}
	query, ok := envelope["query"].(string)
	if !ok {
		return nil, errors.New(`the request has no "query" text`)
	}
	variables, err := r.variables(envelope["variables"])
	if err != nil {
		return nil, fmt.Errorf("the variables are not a JSON object: %w", err)
	}
	if err := r.scan(query); err != nil {
		return nil, err
	}
	doc, err := parser.ParseQuery(&ast.Source{Name: "query", Input: query})
	if err != nil {
		return nil, fmt.Errorf("the GraphQL does not parse: %w", err)
	}
	w := walker{variables: variables, fragments: map[string]*ast.FragmentDefinition{}}
	for _, fragment := range doc.Fragments {
		if w.fragments[fragment.Name] != nil {
			return nil, fmt.Errorf("the fragment %s is defined twice", fragment.Name)
		}
		w.fragments[fragment.Name] = fragment
		r.noteFields(fragment.SelectionSet)
	}
	// If the name picks no operation, GitHub runs none; checking them all is the safe reading.
	name, _ := envelope["operationName"].(string)
	picked := name != "" && doc.Operations.ForName(name) != nil
	for _, op := range doc.Operations {
		r.noteFields(op.SelectionSet)
		if op.Operation == ast.Mutation && (!picked || op.Name == name) {
			w.operation(op)
		}
	}
	r.Mutations = w.mutations
	return r, w.err
}

// Names reports whether the request itself spells out value.
func (r *Request) Names(value string) bool { return r.strings[value] }

// Fields returns the schema fields that the response may hold under key, which can be an alias.
func (r *Request) Fields(key string) []string { return r.fields[key] }

// GitHub takes the variables as an object, or as a string that holds one.
func (r *Request) variables(value any) (map[string]any, error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case map[string]any:
		return v, nil
	case string:
		if v == "" {
			return nil, nil
		}
		return r.decodeObject([]byte(v))
	}
	return nil, fmt.Errorf("found %v", value)
}

// decodeObject rejects a repeated key, since GitHub might read the other one.
func (r *Request) decodeObject(text []byte) (map[string]any, error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return nil, err
		}
		if tokens.StackDepth() > maxDepth {
			return nil, fmt.Errorf("it nests deeper than the limit of %d levels", maxDepth)
		}
		if token.Kind() == '"' {
			r.strings[token.String()] = true
		}
		if tokens.StackDepth() == 0 {
			break
		}
	}
	if _, err := tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows its end")
	}
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return object, decoder.Decode(&object)
}

// scan enforces the limits before the parser, which recurses, sees the query.
func (r *Request) scan(query string) error {
	if len(query) > maxQuerySize {
		return fmt.Errorf("the GraphQL text is larger than the limit of %d MB", maxQuerySize>>20)
	}
	tokens := lexer.New(&ast.Source{Name: "query", Input: query})
	loneReturn := strings.Count(query, "\r") > strings.Count(query, "\r\n")
	var last lexer.Token
	for depth := 0; depth <= maxDepth; {
		token, err := tokens.ReadToken()
		if err != nil {
			return fmt.Errorf("the GraphQL does not parse: %w", err)
		}
		if err := ambiguity(last, token, loneReturn); err != nil {
			return err
		}
		switch last = token; token.Kind {
		case lexer.EOF:
			return nil
		case lexer.BraceL, lexer.BracketL, lexer.ParenL:
			depth++
		case lexer.BraceR, lexer.BracketR, lexer.ParenR:
			depth--
		case lexer.String, lexer.BlockString:
			r.strings[token.Value] = true
		}
	}
	return fmt.Errorf("the GraphQL nests deeper than the limit of %d levels", maxDepth)
}

// ambiguity finds a comment or a string that GitHub's lexer, graphql-ruby's, may
// end elsewhere than this one does. What lay between could be a mutation.
func ambiguity(last, token lexer.Token, loneReturn bool) error {
	isString := token.Kind == lexer.String || token.Kind == lexer.BlockString
	switch {
	case token.Kind == lexer.Comment && loneReturn:
		return errors.New("the GraphQL has a comment, and a carriage return with no line feed, " +
			"which GitHub may not take for its end")
	case isString && last.Kind == lexer.BlockString && token.Pos.Start <= last.Pos.End,
		token.Kind == lexer.BlockString && (strings.Contains(token.Value, `""""`) || strings.Contains(token.Value, `\"""`)):
		return errors.New("the GraphQL has a block string whose end is ambiguous; the same text passes in a variable")
	}
	return nil
}

func (r *Request) noteFields(selections ast.SelectionSet) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			if known := r.fields[s.Alias]; len(known) == 0 || known[len(known)-1] != s.Name {
				r.fields[s.Alias] = append(known, s.Name)
			}
			r.noteFields(s.SelectionSet)
		case *ast.InlineFragment:
			r.noteFields(s.SelectionSet)
		}
	}
}
