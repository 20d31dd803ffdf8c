package programs

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
)

// UnknownPart stands for [shell.Unknown] in a [Mutation], since GraphQL cannot hold that.
const UnknownPart = "safeghUnknownPart"

// A Mutation is what `gh api graphql` would run, as far as the line shows.
type Mutation struct {
	Host      string // "" for gh's default
	Query     string
	Variables map[string]string
	Fields    []route.Mutation
	IDs       []string        // those whose value is known, each once
	Typed     []route.TypedID // those in the query's text

	words []shell.Word // of the fields that are sent as they are typed
}

// ReadMutation reports false unless cmd gives a query as a field, and that runs a mutation.
func ReadMutation(cmd *shell.Command) (Mutation, bool) {
	args := GhFlags(cmd)
	if args.Operand(0) != "api" || args.Operand(1) != "graphql" || args.Has("--input") {
		return Mutation{}, false
	}
	m := Mutation{Variables: map[string]string{}}
	m.Host, _ = cmd.Env("GH_HOST")
	for _, flag := range args.Flags {
		key, value, _ := strings.Cut(flag.Value.Text, "=")
		switch flag.Name {
		case "--hostname":
			m.Host = flag.Value.Text
		case "-f", "--raw-field":
			m.Variables[key], m.words = value, append(m.words, flag.Value)
		case "-F", "--field":
			if file, isFile := strings.CutPrefix(value, "@"); isFile {
				value = cmd.File(file).Text
			}
			m.Variables[key] = value
		}
	}
	m.Query = m.Variables["query"]
	delete(m.Variables, "query")

	variables := map[string]string{}
	for key, value := range m.Variables {
		variables[key] = marked(value)
	}
	body, _ := json.Marshal(map[string]any{"query": marked(m.Query), "variables": variables}) // strings always encode
	request, err := graphql.Parse(body)
	if err != nil {
		return Mutation{}, false
	}
	for _, field := range request.Mutations {
		m.add(field)
	}
	slices.Sort(m.IDs)
	m.IDs = slices.Compact(m.IDs)
	return m, len(m.Fields) > 0
}

func marked(text string) string { return strings.ReplaceAll(text, shell.Unknown, UnknownPart) }

func (m *Mutation) add(field graphql.Mutation) {
	inputs := map[string]string{}
	for _, in := range field.Inputs {
		inputs[in.Name] = in.Value
		if in.ID && in.Literal {
			m.Typed = append(m.Typed, route.TypedID{Input: in.Name, Value: in.Value})
		}
		if in.ID && !strings.Contains(in.Value, UnknownPart) {
			m.IDs = append(m.IDs, in.Value)
		}
	}
	m.Fields = append(m.Fields, route.Mutation{Name: field.Name, Inputs: inputs})
}

// Spell returns a shell word for the value of an input, or "" if the line does not show where it comes from.
func (m Mutation) Spell(value string) string {
	if !strings.Contains(value, UnknownPart) {
		return printable.Command(value)
	}
	// Unknown parts all look alike, so there must be only one place that it can come from.
	sources := strings.Count(m.Query, shell.Unknown)
	for _, given := range m.Variables {
		if marked(given) == value {
			sources++
		}
	}
	for _, word := range m.words {
		key, given, _ := strings.Cut(word.Text, "=")
		spelled, isPlain := strings.CutPrefix(word.At.Text(), key+"=")
		if sources == 1 && isPlain && marked(given) == value {
			return spelled
		}
	}
	return ""
}
