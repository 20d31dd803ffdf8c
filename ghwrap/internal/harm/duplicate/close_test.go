package duplicate_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestARetriedCloseIsOfferedWithoutItsComment(t *testing.T) {
	scenario.Run(t, []scenario.Case{{
		Policy: `preset = "standard"`, Before: "safegh issue comment 1 --body 'Fixed in v2.'",
		Line: "safegh issue close 1 --comment 'Fixed in v2.'", Rule: "duplicate",
		Then: func(m *scenario.Machine, r scenario.Result) {
			m.Must(scenario.Hinted(m, r, "the rest of it"))
			m.Expect("safegh issue view 1 --json state", 0, "CLOSED")
		},
	}})
}
