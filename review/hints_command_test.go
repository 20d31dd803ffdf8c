package review_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// Each read that a refusal offers is run from outside the checkout.
func TestOfferedReadsWorkAsTyped(t *testing.T) {
	shows := func(marker, text string) func(*scenario.Machine, scenario.Result) {
		return func(m *scenario.Machine, r scenario.Result) {
			scenario.ExpectText(m.T, m.Must("cd / && "+scenario.Hinted(m, r, marker)), text)
		}
	}
	onlyResolved := func(m *scenario.Machine) {
		m.GitHub.AddThread("acme/widgets", 8, fakegithub.Thread{
			Path: "old.go", Line: 1, Resolved: true, Comments: []fakegithub.Comment{{Author: "hubot", Body: "Unused."}},
		})
	}
	scenario.Run(t, []scenario.Case{
		{Line: "safegh pr reply 7 --match 'nil deref' --body 'Fixed in 1a2b3c4d.'", Rule: "unknown-commit", Then: shows("pushed ones", fakegithub.HeadCommit)},
		{Line: "safegh pr inline 7 --path gone.go --line 1 --body Unused.", Rule: "not-in-diff", Then: shows("lists its files", "widget.go")},
		{Setup: onlyResolved, Line: "safegh pr reply 8 --match unused --body Removed.", Rule: "no-match", Then: shows("lists its threads", "old.go")},
	})
}
