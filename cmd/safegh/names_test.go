package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestAnAliasOrExtensionKeepsItsName(t *testing.T) {
	const alias = "gh alias set inbox 'api user --jq .login'"
	extension := func(m *scenario.Machine) {
		m.Write("~/.local/share/gh/extensions/gh-undo/gh-undo", "#!/bin/sh\necho the extension ran\n")
	}
	scenario.Run(t, []scenario.Case{
		{Name: "alias", Before: alias, Line: "safegh inbox", Says: scenario.Says("mona")},
		{Name: "extension", Setup: extension, Line: "safegh undo", Says: scenario.Says("the extension ran")},
		{Name: "doctor, alias", Before: alias, Line: "safegh doctor; true", Says: scenario.Says("gh alias delete inbox"), Omits: scenario.Says("safegh undo runs")},
		{Name: "doctor, extension", Setup: extension, Line: "safegh doctor; true", Says: scenario.Says("gh extension remove undo")},
		{Name: "an older command does not yield", Before: "gh alias set log 'api user --jq .login'", Line: "safegh log --json", Says: scenario.Says("[]")},
	})
}
