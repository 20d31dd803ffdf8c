package loss_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const widgets = "acme/widgets"

// standard puts cases under the standard preset, on a machine that stage sets up first.
func standard(stage func(*scenario.Machine), cases []scenario.Case) []scenario.Case {
	for i, c := range cases {
		cases[i].Policy = "preset = 'standard'\n" + c.Policy
		cases[i].Setup = func(m *scenario.Machine) {
			stage(m)
			if c.Setup != nil {
				c.Setup(m)
			}
		}
	}
	return cases
}

// mutate returns a line that runs a mutation on the node in a variable, whose ID the input calls $id.
func mutate(name, input, variable string) string {
	return `safegh api graphql -f query='mutation($id:ID!){` + name + `(input:{` + input + `}){clientMutationId}}' -f id=$` + variable
}

// anyID spares a case the reading of its IDs.
const anyID = "[rules]\nunseen-id = 'off'"

// follow runs the whole command of the hint that starts with says, and returns its output.
func follow(m *scenario.Machine, r scenario.Result, says string) string {
	m.T.Helper()
	_, rest, found := strings.Cut(r.Stderr, says+": ")
	if !found {
		m.T.Fatalf("no hint %q in\n%s", says, r)
	}
	command, _, _ := strings.Cut(rest, "\n")
	return m.Must(command)
}

// granted checks that the grant which a refusal offers lets the line through.
func granted(line string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, r scenario.Result) {
		if typed := m.TypeInto(m.Bash(scenario.Hinted(m, r, "The user can allow it")), "y\n"); typed.Code != 0 {
			m.T.Fatal(typed)
		}
		m.Must(line)
	}
}
