package ghwrap_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestPolicy(t *testing.T) {
	const standIn = "safegh pr comment 7 --body test"
	checkoutFile := func(text string) func(*scenario.Machine) {
		return func(m *scenario.Machine) { m.Write(".safegh.toml", text) }
	}
	scenario.RunEverywhere(t, []scenario.Case{
		{Name: "unknown key", Policy: "\nalow = []", Line: scenario.Comment, Rule: "bad-policy", Says: scenario.Says("policy.toml, line 2")},
		{Name: "reads under a broken policy", Policy: "[", Line: "safegh pr view 7"},
		{
			Name:   "warn",
			Policy: "[rules]\nbad-body = 'warn'",
			Line:   standIn,
			Says:   scenario.Says("safegh: warning (bad-body)"),
			Writes: "addComment",
			Then:   scenario.Logged("warned sent"),
		},
		{Name: "ask", Policy: "[rules]\nbad-body = 'ask'", Line: standIn, Rule: "bad-body"},
		{Name: "off", Policy: "[rules]\nbad-body = 'off'", Line: standIn, Omits: scenario.Says("safegh:"), Writes: "addComment"},
		{
			Name:  "a checkout cannot allow",
			Setup: checkoutFile(`allow = ["stranger"]`),
			Line:  scenario.Comment + " -R stranger/widgets",
			Code:  3,
			Says:  scenario.Says("refused (foreign-owner)", "line 1: allow: ignored"),
		},
		{
			Direct: true,
			Name:   "a checkout can tighten",
			Policy: "[rules]\nbad-body = 'off'",
			Setup:  checkoutFile("[rules]\nbad-body = 'deny'"),
			Line:   standIn,
			Rule:   "bad-body",
		},
		{
			Name:  "a relative XDG folder",
			Setup: func(m *scenario.Machine) { m.Write("x/safegh/policy.toml", `allow = ["stranger"]`) },
			Line:  "GH_CONFIG_DIR=~/.config/gh XDG_CONFIG_HOME=x " + scenario.Comment + " -R stranger/widgets",
			Rule:  "foreign-owner",
		},
		{
			Name:  "state that cannot be written",
			Setup: func(m *scenario.Machine) { m.Write("~/.local/state/safegh", "") },
			Line:  "safegh pr view 7 >out && " + scenario.Comment,
			Rule:  "bad-state",
		},
		{Line: "echo y | safegh grant stranger/widgets", Rule: "self-grant"},
		{Line: "safegh grant --rule foreign-owner", Code: 1, Says: scenario.Says("always deny")},
		{Line: "safegh grant --account gits", Code: 1, Says: scenario.Says("gists")},
		{Line: "safegh grant stranger --for -1h", Code: 1, Says: scenario.Says("--for")},
		{Line: "safegh grant --for 1h", Code: 1, Says: scenario.Says("something to grant")},
	})
}
