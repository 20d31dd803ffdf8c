package gate_test

import (
	"strings"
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

func TestGrant(t *testing.T) {
	m := scenario.NewMachine(t)
	expect := func(line string, code int) {
		t.Helper()
		if r := m.Run(line); r.Code != code {
			t.Errorf("%s: want exit %d\n%s", line, code, r)
		}
	}
	grant := func(args, answer string, code int) {
		t.Helper()
		if r := m.AtTerminal("safegh grant "+args, answer); r.Code != code {
			t.Fatalf("grant %s: want exit %d\n%s", args, code, r)
		}
	}
	const foreign = scenario.Comment + " -R stranger/widgets"

	grant("stranger/widgets", "\n", 2)
	expect(foreign, 3)
	grant("stranger/widgets --for 1ns", "y\n", 0)
	expect(foreign, 3)
	grant("stranger/widgets", "y\n", 0)
	expect(foreign, 0)
	expect("safegh issue close 1 -R stranger/moved", 3)
	if out := m.Must("safegh grant"); strings.Count(out, "stranger/widgets") != 1 {
		t.Errorf("the grants are listed as %q", out)
	}

	grant("acme/gadgets --admin --for 1d", "yes\n", 0)
	expect("safegh repo archive acme/widgets --yes", 3)
	expect("safegh repo archive acme/gadgets --yes", 0)
	grant("--rule bad-body --account gists", "y\n", 0)
	expect("safegh pr comment 7 --body test && safegh gist create README.md", 0)

	expect("safegh revoke stranger", 0)
	expect(foreign, 3)
	expect("safegh pr comment 7 --body test", 0)
	expect("safegh revoke", 0)
	expect("safegh pr comment 7 --body test", 3)
}
