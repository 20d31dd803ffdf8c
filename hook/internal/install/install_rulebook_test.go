package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func checkoutFile(m *scenario.Machine, name string) string {
	m.T.Helper()
	text, err := os.ReadFile(filepath.Join(m.Checkout, name))
	scenario.Check(m.T, err)
	return string(text)
}

func TestRulebookIsWrittenOnceAndTakenBack(t *testing.T) {
	t.Parallel()
	const block, skill, claudeSkill = "## Working with safegh", ".agents/skills/fact-check/SKILL.md", ".claude/skills/fact-check/SKILL.md"
	type files map[string][]string // see scenario.ExpectText
	for _, c := range []struct {
		name, before, agent string
		holds               files
		absent              string
	}{
		{name: "nothing there", holds: files{
			"AGENTS.md": {block, "Outcome", "Verification", "Constraints", "Boundaries", "Stop when", "- Next action:"}, "CLAUDE.md": {"\n@AGENTS.md\n"},
			skill:       {"---\n# safegh: begin", "\nname: fact-check\n", "| Claim | Verdict | Source | Correction |", "safegh pr claims"},
			claudeSkill: {"context: fork\nagent: fact-check\n"}, ".claude/agents/fact-check.md": {"tools: Read, ", "!Bash"},
		}},
		{name: "the user's text", before: `printf 'ours\r\n' >AGENTS.md; printf mine >CLAUDE.md`,
			holds: files{"AGENTS.md": {"ours\r\n<!--", block + "\r\n"}, "CLAUDE.md": {"mine\n<!--", "@AGENTS.md"}}},
		{name: "imported already", before: "echo 'See @./AGENTS.md first' >CLAUDE.md", holds: files{"CLAUDE.md": {"!safegh"}}},
		{name: "only mentioned", before: "printf '`@AGENTS.md` a@AGENTS.md @docs/AGENTS.md\n\n```\n@AGENTS.md\n```\n<!-- @AGENTS.md -->\n' >CLAUDE.md",
			holds: files{"CLAUDE.md": {"-->\n@AGENTS.md\n"}}},
		{name: "in .claude", before: "mkdir .claude; echo mine >.claude/CLAUDE.md", holds: files{".claude/CLAUDE.md": {"mine", "\n@../AGENTS.md\n"}},
			absent: "CLAUDE.md"},
		{name: "imported in .claude", before: "mkdir .claude; echo @../AGENTS.md >.claude/CLAUDE.md; echo mine >CLAUDE.md", holds: files{"CLAUDE.md": {"!safegh"}}},
		{name: "a link to AGENTS.md", before: "echo ours >AGENTS.md; ln -s AGENTS.md CLAUDE.md", holds: files{"CLAUDE.md": {"ours", block, "!@AGENTS"}}},
		{name: "a link to CLAUDE.md", before: "echo ours >CLAUDE.md; ln -s CLAUDE.md AGENTS.md", holds: files{"CLAUDE.md": {"ours", block, "!@AGENTS"}}},
		{name: "a link to nothing yet", before: "ln -s AGENTS.md CLAUDE.md", holds: files{"CLAUDE.md": {block, "!@AGENTS"}}},
		{name: "linked skills", before: "mkdir .claude; ln -s ../.agents/skills .claude/skills", holds: files{claudeSkill: {"# Fact check"}}},
		{name: "the user's skill", before: "mkdir -p .agents/skills/fact-check; echo mine >" + skill, holds: files{skill: {"!safegh"}}, absent: claudeSkill},
		{name: "Gemini", agent: "gemini", holds: files{".gemini/settings.json": {`"GEMINI.md"`, `"AGENTS.md"`}}},
		{name: "Gemini's user names a file", agent: "gemini", before: `mkdir ~/.gemini; echo '{"context":{"fileName":"MY.md"}}' >~/.gemini/settings.json`,
			holds: files{".gemini/settings.json": {`"GEMINI.md"`, `"AGENTS.md"`, "!MY.md"}}},
		{name: "Gemini's project names a file", agent: "gemini", before: `mkdir .gemini; echo '{"context":{"fileName":"MY.md"}}' >.gemini/settings.json`,
			holds: files{".gemini/settings.json": {`["MY.md", "AGENTS.md"]`}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Must(c.before)
			original := settingsTree(m, false)
			scenario.ExpectText(t, m.Must("safegh install --project --dry-run "+c.agent), "Rulebook", "+"+block)
			treeIs(m, original, false, "after a dry run")

			m.Must("safegh install --project " + c.agent)
			for name, parts := range c.holds {
				scenario.ExpectText(t, checkoutFile(m, name), parts...)
			}
			m.Must("[ ! -e '" + c.absent + "' ]")
			scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "ok    rulebook", "!FAIL  rulebook", "!edited")
			scenario.ExpectText(t, m.Run("safegh handoff").String(), "no Resume block")
			installed := settingsTree(m, true)
			m.Must("safegh install --project " + c.agent)
			treeIs(m, installed, true, "after a second install")

			m.Must("safegh uninstall --project " + c.agent)
			treeIs(m, original, false, "after uninstall")
		})
	}
}

func TestRulebookKeepsLaterEdits(t *testing.T) {
	m := scenario.WithoutAgents(t)
	const gemini = `{"context":{"fileName":"MY.md"}}`
	m.Write(".gemini/settings.json", gemini)
	m.Must("safegh install --project gemini codex && echo >>.gemini/settings.json")
	written := checkoutFile(m, "AGENTS.md")
	m.Write("AGENTS.md", "above\n"+strings.Replace(written, "Outcome", "Result", 1)+"below\n")
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "has been edited")
	m.Must("safegh install --project gemini && safegh uninstall --project codex")
	if got := checkoutFile(m, "AGENTS.md"); got != "above\n"+written+"below\n" {
		t.Errorf("while Gemini is installed, AGENTS.md holds\n%s", got)
	}
	m.Must("safegh uninstall --project gemini && [ ! -e CLAUDE.md ]")
	if got := checkoutFile(m, "AGENTS.md") + checkoutFile(m, ".gemini/settings.json"); got != "above\nbelow\n"+gemini+"\n" {
		t.Errorf("uninstall left\n%s", got)
	}
}

func TestRulebookCases(t *testing.T) {
	t.Parallel()
	const install, doctor = "safegh install --project >~/out; ", "; safegh doctor"
	for _, c := range []struct {
		name, line string
		says       []string // see scenario.ExpectText
	}{
		{"no agent", "safegh install --project", scenario.Says("exit 0", "AGENTS.md", "No hook is registered")},
		{"not for the user", "safegh install claude && [ ! -e AGENTS.md ]", scenario.Says("exit 0", "!AGENTS.md")},
		{"in a clone", install + "rm -r ~/.local/share; safegh uninstall --project && [ ! -e AGENTS.md -a ! -e .claude/skills/fact-check/SKILL.md ]",
			scenario.Says("exit 0")},
		{"a link out of the checkout", `echo mine >~/rc; ln -s ~/rc AGENTS.md; safegh install --project; echo "$? $(cat ~/rc)."`,
			scenario.Says("outside the checkout", "1 mine.")},
		{"a loop of links", "ln -s CLAUDE.md AGENTS.md; ln -s AGENTS.md CLAUDE.md; safegh install --project", scenario.Says("exit 1", "AGENTS.md: too many levels")},
		{"an open block", install + "sed '/safegh: end/d' AGENTS.md >a; mv a AGENTS.md; safegh install --project", scenario.Says("exit 1", "is missing")},

		{"no rulebook", "echo a >CLAUDE.md" + doctor, scenario.Says("exit 0", "!rulebook ")},
		{"only AGENTS.md", "echo a >AGENTS.md" + doctor, scenario.Says("exit 0", "!rulebook ")},
		{"two rulebooks", "echo a >AGENTS.md; echo b >CLAUDE.md" + doctor, scenario.Says("exit 0", "note  rulebook  CLAUDE.md has drifted")},
		{"a copy", "echo a >AGENTS.md; echo a >CLAUDE.md" + doctor, scenario.Says("exit 0", "is a copy")},
		{"the import is gone", install + "echo b >CLAUDE.md" + doctor, scenario.Says("exit 1", "FAIL  rulebook  CLAUDE.md has drifted", "install --project")},
		{"CLAUDE.md is gone", install + "rm CLAUDE.md" + doctor, scenario.Says("FAIL  rulebook  there is no CLAUDE.md")},
		{"AGENTS.md is gone", install + "rm AGENTS.md" + doctor, scenario.Says("FAIL  rulebook", "missing or empty")},
		{"in step", install + "echo a >>AGENTS.md" + doctor, scenario.Says("ok    rulebook", "!note  rulebook")},
		{"rules of its own", install + "echo b >>CLAUDE.md" + doctor, scenario.Says("ok    rulebook", "lines that AGENTS.md lacks (1)")},
	} {
		t.Run(c.name, func(t *testing.T) { scenario.ExpectText(t, scenario.WithoutAgents(t).Run(c.line).String(), c.says...) })
	}
}
