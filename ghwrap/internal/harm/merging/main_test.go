package merging_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const (
	widgets = "acme/widgets"
	merge   = "safegh pr merge 7 -R acme/widgets --squash"
)

// standard puts the cases that have no policy under the standard preset, where one that passes meets no rule at all.
func standard(cases ...scenario.Case) []scenario.Case {
	for i, c := range cases {
		if c.Policy == "" {
			cases[i].Policy = "preset = 'standard'"
			cases[i].Omits = append(c.Omits, "warning")
		}
	}
	return cases
}

// mutate returns a line that reads an ID of acme/widgets by REST, and runs a mutation with it as $id.
func mutate(path, mutation string) string {
	return `safegh api graphql -f id="$(safegh api repos/acme/widgets` + path + ` --jq .node_id)" -f query='mutation($id:ID!){` +
		mutation + `{clientMutationId}}'`
}

// lookups checks how many queries the gate made of its own.
func lookups(want int) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, _ scenario.Result) {
		got := 0
		for _, r := range m.GitHub.Requests() {
			if strings.Contains(r.Query, "query Safegh") {
				got++
			}
		}
		if got != want {
			m.T.Errorf("%d lookups, want %d", got, want)
		}
	}
}

// follow runs the hinted commands that hold the markers, each of which must succeed.
func follow(markers ...string) func(*scenario.Machine, scenario.Result) {
	return func(m *scenario.Machine, r scenario.Result) {
		for _, marker := range markers {
			m.Must(scenario.Hinted(m, r, marker))
		}
	}
}
