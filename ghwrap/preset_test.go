package ghwrap_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestAWarningSaysWhatThePresetWouldDo(t *testing.T) {
	const (
		line = `safegh pr edit 7 --body "This does not close #1."`
		note = "the standard preset would stop it"
	)
	scenario.Run(t, []scenario.Case{
		{Line: line, Writes: "updatePullRequest", Says: scenario.Says("warning (closing-keyword)", "was sent all the same; "+note)},
		{Line: `safegh --dry-run pr edit 7 --body "This does not close #1."`, Says: scenario.Says("would be sent all the same")},
		{
			Name: "a warning that the user chose", Policy: "[rules]\nclosing-keyword = 'warn'", Line: line,
			Writes: "updatePullRequest", Says: scenario.Says("warning (closing-keyword)"), Omits: scenario.Says(note),
		},
	})
}
