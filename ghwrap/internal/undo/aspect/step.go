package aspect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/record"
)

// How many characters of a text a step shows.
const shownLength = 100

type input = map[string]any

// mutation returns the step that calls one mutation. All of its input travels as a variable.
func mutation(name string, in input, says string) Step {
	return selecting("clientMutationId", name, in, says)
}

// selecting is [mutation] for a step whose answer has something to show, such as the link to what it opened.
func selecting(fields, name string, in input, says string) Step {
	inputType := strings.ToUpper(name[:1]) + name[1:] + "Input"
	return Step{
		Query:     fmt.Sprintf("mutation Undo($input:%s!){%s(input:$input){%s}}", inputType, name, fields),
		Variables: map[string]any{"input": in},
		Says:      says,
	}
}

// A call is a mutation, with the name of the input that takes its subject's ID.
type call struct{ name, subject string }

func (m call) step(c record.Change, in input, says string) Step {
	in[m.subject] = c.Subject
	return mutation(m.name, in, says)
}

// byType has the mutation that does one job for each type of subject.
type byType map[string]call

func (calls byType) step(n *node, c record.Change, in input, says string) (Step, error) {
	m, known := calls[n.Type]
	if !known {
		return Step{}, fmt.Errorf("%w: GitHub has no way to do so for a %s", ErrImpossible, n.Type)
	}
	return m.step(c, in, says), nil
}

// quoted shows the start of a text on one line, with no control characters.
func quoted(text string) string {
	if letters := []rune(text); len(letters) > shownLength {
		return strconv.Quote(string(letters[:shownLength])) + "…"
	}
	return strconv.Quote(text)
}

// inWords turns a value of one of GitHub's enums into words: NOT_PLANNED is "not planned".
func inWords(constant string) string { return strings.ToLower(strings.ReplaceAll(constant, "_", " ")) }
